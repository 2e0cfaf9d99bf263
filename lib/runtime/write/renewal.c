#include "lib/runtime/write/renewal.h"

#include "lib/runtime/state/member.h"
#include "lib/runtime/write/context.h"
#include "lib/runtime/write/site_rate.h"

/*
 * As wake_context_renew, if nothing but the time has changed. After a pause each page that a call
 * touches is a miss in the TLB, so this touches only the lane and the trace's header.
 */
WAKE_HOT bool renew_on_same_line(struct wake_lane *lane)
{
    const struct wake_renewal *renewal = &lane->renewal;
    struct wake_header *header = renewal->header;
    struct wake_header_extra *extra = (void *)(header + 1);
    struct wake_member *member = renewal->member;
    uint64_t current = header->clock_current, start = 0;
    if (WAKE_UNLIKELY(
            extra->committed_changes != renewal->committed_changes ||
            (member && member->pid != lane->context.pid) ||
            !wake_clock_follow(header, renewal->counter_kind, current, &renewal->line, &start)))
        return false;
    wake_context_enter_segment(lane, start);
    wake_member_was_active(extra, member, lane->context.ns + renewal->uptime_lead);
    return true;
}

__attribute__((noinline)) static void renew_keeping_errno(const struct wake_thread *thread,
                                                          struct wake_lane *lane)
{
    WAKE_KEEP_ERRNO;
    wake_context_renew(wake_the_runtime, thread, lane);
}

WAKE_TOGETHER bool wake_renew_main_lane(size_t words)
{
    struct wake_thread *thread = wake_this_thread;
    struct wake_lane *lane = &thread->lanes[WAKE_LANE_MAIN];
    uint32_t serial = thread->tags_serial;
    if (!wake_lane_enter(lane, wake_stack_pointer()))
        return false;
    if (WAKE_UNLIKELY(!lane->window || !lane->chunk || lane->fill == lane->fill_after_context ||
                      !wake_lane_fits(lane, WAKE_CONTEXT_WORDS + words))) {
        wake_lane_leave(lane);
        return false;
    }
    bool is_on_new_line = !renew_on_same_line(lane);
    if (WAKE_UNLIKELY(is_on_new_line))
        renew_keeping_errno(thread, lane);
    wake_lane_write_context(lane);
    lane->fill_after_context = lane->fill;
    /* A signal handler has changed the tags, and its closing of the lane may have been undone. */
    if (thread->tags_serial != serial)
        lane->window = 0;
    uint64_t ns = lane->context.ns;
    wake_lane_leave(lane);
    if (WAKE_UNLIKELY(is_on_new_line))
        wake_site_rates_review(wake_the_runtime, ns);
    return true;
}
