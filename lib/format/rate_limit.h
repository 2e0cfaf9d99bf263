/* The test of a site's limit, which takes no lock. */
#ifndef WAKE_FORMAT_RATE_LIMIT_H
#define WAKE_FORMAT_RATE_LIMIT_H

#include "lib/format/layout.h"
#include "lib/os/clock.h"

enum { WAKE_WINDOW_CALL_BITS = 26, WAKE_WINDOW_CALLS_MAX = (1 << WAKE_WINDOW_CALL_BITS) - 1 };

/* A window opens with the first call after the last one has closed. A limit of 0 is none. */
static inline bool wake_rate_limit_admits(struct wake_rate_limit *rate_limit, uint32_t limit,
                                          uint32_t period_ms)
{
    if (!limit || !rate_limit)
        return true;
    uint64_t now = wake_boot_ns() / WAKE_NS_PER_MS << WAKE_WINDOW_CALL_BITS;
    uint64_t window = rate_limit->window;
    uint64_t next = 0;
    do {
        uint64_t calls = window & WAKE_WINDOW_CALLS_MAX;
        int64_t age_ms = (int64_t)(now - (window - calls)) >> WAKE_WINDOW_CALL_BITS;
        if (!window || age_ms >= period_ms) {
            next = now | 1;
        } else if (calls < limit) {
            next = window + (calls < WAKE_WINDOW_CALLS_MAX);
        } else {
            rate_limit->held++;
            return false;
        }
    } while (!atomic_compare_exchange_weak(&rate_limit->window, &window, next));
    return true;
}

#endif
