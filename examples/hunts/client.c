/*
 * Usage: client PORT load | client PORT evict
 * Loads the server through 1,000 connections for at most five minutes, or sends it one eviction.
 */
#include <netinet/in.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol.h"

enum { CONNECTIONS = 1000, PAUSE_US = 50000, SECONDS_MAX = 300 };

static int connect_to(const char *port)
{
    struct sockaddr_in address = {
        AF_INET, htons((uint16_t)strtol(port, NULL, 10)), {htonl(INADDR_LOOPBACK)}, {0}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address) != 0)
        exit(1);
    return fd;
}

static void ask(int fd, bool evicts)
{
    static uint32_t key;
    struct request requests[BATCH];
    for (int i = 0; i < BATCH; i++) {
        key = key * 1664525 + 1013904223;
        requests[i] = (struct request){i % 10 ? COMMAND_GET : COMMAND_SET, key >> 12};
    }
    if (evicts)
        requests[BATCH - 1].command = COMMAND_EVICT;
    send(fd, requests, sizeof requests, MSG_NOSIGNAL);
}

static bool hear(int fd)
{
    uint64_t answers[BATCH];
    return recv(fd, answers, sizeof answers, MSG_WAITALL) == sizeof answers;
}

int main(int argc, char **argv)
{
    static int fds[CONNECTIONS];
    if (argc != 3)
        return 2;
    alarm(SECONDS_MAX);
    bool evicts = strcmp(argv[2], "evict") == 0;
    int count = evicts ? 1 : CONNECTIONS;
    for (int i = 0; i < count; i++)
        fds[i] = connect_to(argv[1]);
    for (;; usleep(PAUSE_US)) {
        for (int i = 0; i < count; i++)
            ask(fds[i], evicts);
        for (int i = 0; i < count; i++) {
            if (!hear(fds[i]))
                return 0;
        }
    }
}
