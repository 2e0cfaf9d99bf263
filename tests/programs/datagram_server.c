/* Stands in for a log daemon: binds PATH, and copies each datagram and a newline to FILE. */
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", argv[1]);
    int fd = socket(AF_UNIX, SOCK_DGRAM, 0);
    if (bind(fd, (struct sockaddr *)&address, sizeof address) != 0 ||
        !freopen(argv[2], "w", stdout))
        return 1;
    static char datagram[1 << 18];
    for (ssize_t length; (length = recv(fd, datagram, sizeof datagram, 0)) >= 0;) {
        fwrite(datagram, 1, (size_t)length, stdout);
        putchar('\n');
        fflush(stdout);
    }
    return 1;
}
