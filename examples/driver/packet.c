/* Compiled into the driver and into its program, and says the same in both. */
#include "packet.h"

__u8 packet_checksum(const struct packet *packet)
{
    __u8 sum = 0;
    size_t i;

    for (i = 0; i < packet->length; i++)
        sum += packet->body[i];
    WAKE_AT(WAKE_LEVEL_TRACE, 5, WIRE, "summed %u bytes to %#x", packet->length, sum);
    return sum;
}

int packet_check(const struct packet *packet)
{
    WAKE_SCOPE();

    WAKE_DEBUG("%s, flags %s", WAKE_NAME(packet_type, packet->type),
               WAKE_NAME(packet_flags, packet->flags));
    if (packet->length > sizeof packet->body) {
        WAKE_ERROR("a body of %u bytes is too long", packet->length);
        return -1;
    }
    WAKE_HEX(WAKE_LEVEL_DEBUG, "body", packet->body, packet->length);
    WAKE_AT(WAKE_LEVEL_TRACE, 2, WIRE, "claims checksum %#x", packet->checksum);
    return packet->checksum == packet_checksum(packet) ? 0 : -1;
}
