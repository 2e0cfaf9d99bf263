/* Pairs the markers that a thread prints, as a reader will, so that an exit has its duration. */
#ifndef WAKE_RUNTIME_PRINT_PRINTED_CALLS_H
#define WAKE_RUNTIME_PRINT_PRINTED_CALLS_H

#include "lib/printf/line.h"
#include "lib/runtime/state/thread.h"

struct wake_call_time {
    bool is_known;
    uint64_t ns;
};

/* Takes each printed record of the thread, in turn. */
struct wake_call_time wake_time_printed_call(struct wake_thread *thread,
                                             const struct wake_entry *entry);

#endif
