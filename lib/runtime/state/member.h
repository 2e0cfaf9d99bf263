/* Keeping this process's entry among the members of its run: see lib/format/members.h. */
#ifndef WAKE_RUNTIME_STATE_MEMBER_H
#define WAKE_RUNTIME_STATE_MEMBER_H

#include "lib/runtime/state/runtime.h"

/* The image is new, and its `run_id` says whether the run is too. */
void wake_member_begin_trace(struct wake_runtime *runtime);
/* In a child of fork, while the image is still its parent's. */
void wake_member_forked(struct wake_runtime *runtime);

/* A sign of life, at a thread's first record and now and then after it. Returns the process's
 * entry, or NULL. */
struct wake_member *wake_member_note_activity(struct wake_runtime *runtime);

/* The same for a process that has already found its entry. */
static inline void wake_member_was_active(struct wake_header_extra *extra,
                                          struct wake_member *member, uint64_t uptime)
{
    if (member)
        atomic_store_explicit(&member->active_uptime, uptime, memory_order_relaxed);
    atomic_store_explicit(&extra->active_uptime, uptime, memory_order_relaxed);
}

/* By `signal`, or by an exit if that is 0. Takes no lock. */
void wake_member_mark_end(struct wake_runtime *runtime, int signal);
void wake_member_unmark_end(struct wake_runtime *runtime);

#endif
