/* The clock that events are stamped by. */
#ifndef WAKE_TARGET_CLOCK_H
#define WAKE_TARGET_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t wall_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

#endif
