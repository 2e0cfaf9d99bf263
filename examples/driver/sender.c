/* Sends each argument to the driver as a packet. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "packet.h"

static int send_text(int device, const char *text, int is_last)
{
    struct packet packet = {.type = PACKET_DATA, .flags = is_last ? PACKET_LAST : 0};
    packet.length = (__u8)strnlen(text, sizeof packet.body);
    memcpy(packet.body, text, packet.length);
    packet.checksum = packet_checksum(&packet);
    if (packet_check(&packet) != 0)
        return -1;

    /* A trace in persistent memory outlives a panic, once the file system has stored its file. */
    if (is_last)
        sync();
    WAKE_INFO("sending \"%s\"", text);
    if (write(device, &packet, sizeof packet) < 0) {
        WAKE_ERROR("the driver refused \"%s\": %m", text);
        return -1;
    }
    WAKE_INFO("sent \"%s\"", text);
    return 0;
}

int main(int count, char **arguments)
{
    int device = open("/dev/demo", O_WRONLY | O_CLOEXEC);
    if (device < 0) {
        WAKE_ERROR("cannot open /dev/demo: %m");
        return 1;
    }
    int failed = 0;
    for (int i = 1; i < count && !failed; i++)
        failed = send_text(device, arguments[i], i == count - 1) != 0;
    close(device);
    return failed;
}
