#include "lib/runtime/write/gate.h"

#include "lib/format/clock.h"
#include "lib/rules/apply_rules.h"
#include "lib/runtime/start/objects.h"
#include "lib/runtime/state/lock.h"

enum { WINDOW_CALL_BITS = 26, WINDOW_CALLS_MAX = (1 << WINDOW_CALL_BITS) - 1 };

static void expire_rules(struct wake_runtime *runtime)
{
    WAKE_SCOPED_LOCK lock = {0};
    if (wake_lock(runtime, &lock) && wake_apply_deadlines(&runtime->image))
        wake_objects_switch_private(runtime);
}

/* A window opens with the first call after the last one has closed. */
static bool rate_limit_admits(struct wake_rate_limit *rate_limit, uint64_t now_ms)
{
    uint32_t limit = rate_limit->limit;
    uint64_t window = rate_limit->window;
    uint64_t next = 0;
    if (!limit)
        return true;
    do {
        uint64_t calls = window & WINDOW_CALLS_MAX;
        int64_t age_ms =
            (int64_t)((now_ms << WINDOW_CALL_BITS) - (window - calls)) >> WINDOW_CALL_BITS;
        if (!window || age_ms >= rate_limit->period_ms) {
            next = now_ms << WINDOW_CALL_BITS | 1;
        } else if (calls < limit) {
            next = window + (calls < WINDOW_CALLS_MAX);
        } else {
            rate_limit->held++;
            return false;
        }
    } while (!atomic_compare_exchange_weak(&rate_limit->window, &window, next));
    return true;
}

bool wake_gate_opens(struct wake_runtime *runtime, const _Atomic uint8_t *its_switch,
                     struct wake_place place)
{
    WAKE_KEEP_ERRNO;
    uint64_t now = wake_boot_ns();
    uint64_t deadline = runtime->image.header->next_deadline;
    if (deadline && now >= deadline)
        expire_rules(runtime);
    if (!(*its_switch & WAKE_FLAGS_ON))
        return false;
    struct wake_rate_limit *rate_limits =
        place.block ? wake_site_rate_limits(&runtime->image, place.block, false) : NULL;
    return !rate_limits || rate_limit_admits(&rate_limits[place.index], now / WAKE_NS_PER_MS);
}
