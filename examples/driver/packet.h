/* What the driver and its program have in common. */
#ifndef PACKET_H
#define PACKET_H

#define WAKE_MODULE "demo"
#include <wakelog.h>

#include <linux/types.h>

enum packet_type { PACKET_HELLO = 1, PACKET_DATA, PACKET_BYE };
WAKE_ENUM(packet_type, PACKET_HELLO, PACKET_DATA, PACKET_BYE);

#define PACKET_URGENT 0x1
#define PACKET_LAST 0x2
WAKE_FLAGS(packet_flags, PACKET_URGENT, PACKET_LAST);

WAKE_CLASS(WIRE, 1);

struct packet {
    __u8 type, flags, length, checksum;
    __u8 body[20];
};

__u8 packet_checksum(const struct packet *packet);
/* Returns 0 if the packet is sound. */
int packet_check(const struct packet *packet);

#endif
