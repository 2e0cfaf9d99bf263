/* A small threaded cache on loopback, with two planted bugs. It prints its port. */
#include <netinet/in.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <unistd.h>
#include <wakelog.h>

#include "protocol.h"

WAKE_ENUM(command, COMMAND_GET, COMMAND_SET, COMMAND_EVICT);

enum { WORKERS = 4, SLOTS = 4096 };

static _Atomic uint64_t values[SLOTS];
static uint64_t *volatile eviction_counts[SLOTS];
static atomic_long served;

/* The second bug: nobody has allocated the count. */
__attribute__((noinline)) static uint64_t evict(uint32_t slot)
{
    WAKE_INFO("evicting slot %u", slot);
    values[slot] = 0;
    return ++*eviction_counts[slot];
}

static uint64_t answer(const struct request *request)
{
    uint32_t slot = request->key % SLOTS;
    WAKE_DEBUG("%s %u", WAKE_NAME(command, request->command), request->key);
    WAKE_TRACE("key %u is in slot %u", request->key, slot);
    /* The first bug: one request in a million fails. */
    if (++served % 1000000 == 0)
        WAKE_ERROR("slot %u is stale", slot);
    if (request->command == COMMAND_SET)
        values[slot] = request->key;
    return request->command == COMMAND_EVICT ? evict(slot) : values[slot];
}

static void serve(int fd, uint32_t connection)
{
    WAKE_TAG("conn", connection);
    struct request requests[BATCH];
    uint64_t answers[BATCH];
    if (recv(fd, requests, sizeof requests, MSG_WAITALL) != sizeof requests) {
        close(fd);
        return;
    }
    for (int i = 0; i < BATCH; i++)
        answers[i] = answer(&requests[i]);
    send(fd, answers, sizeof answers, MSG_NOSIGNAL);
}

static void *work(void *poller)
{
    pthread_setname_np(pthread_self(), "worker");
    for (struct epoll_event ready;;) {
        if (epoll_wait(*(int *)poller, &ready, 1, -1) == 1)
            serve((int)(uint32_t)ready.data.u64, (uint32_t)(ready.data.u64 >> 32));
    }
    return NULL;
}

int main(void)
{
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {0}};
    socklen_t length = sizeof address;
    static int pollers[WORKERS];
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, length) != 0 ||
        listen(listener, 1024) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &length) != 0) {
        WAKE_ERROR("cannot listen: %m");
        return 1;
    }
    wake_catch_crashes();
    for (int i = 0; i < WORKERS; i++) {
        pthread_t thread;
        pollers[i] = epoll_create1(0);
        pthread_create(&thread, NULL, work, &pollers[i]);
    }
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);
    for (uint64_t connection = 1;; connection++) {
        int fd = accept(listener, NULL, NULL);
        struct epoll_event watch = {EPOLLIN, {.u64 = connection << 32 | (uint32_t)fd}};
        if (fd < 0 || epoll_ctl(pollers[connection % WORKERS], EPOLL_CTL_ADD, fd, &watch) != 0) {
            WAKE_ERROR("cannot accept: %m");
            return 1;
        }
    }
}
