/* Describing a thread that has just crashed, with no lock and no trust in the process's memory. */
#ifndef WAKE_RUNTIME_CRASH_SNAPSHOT_H
#define WAKE_RUNTIME_CRASH_SNAPSHOT_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <ucontext.h>

#include "lib/format/crash.h"

/* `info` and `context` are both NULL if whoever called the handler did not pass them on. */
struct wake_signal {
    int number;
    siginfo_t *info;
    ucontext_t *context;
};

/* Asks the kernel, so it never faults. May change errno. */
bool wake_crash_can_read(uintptr_t address, size_t size);

/* Whether the interrupted stack has no room for a signal frame. */
bool wake_crash_is_overflow(const struct wake_signal *caught);

/* Fills `body`, which has room for WAKE_CRASH_BODY_MAX bytes, and returns its size. */
size_t wake_crash_snapshot(struct wake_crash *body, const struct wake_signal *caught,
                           uint32_t flags);

#endif
