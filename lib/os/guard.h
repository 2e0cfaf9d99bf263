/*
 * Whether a descriptor is still ours, where a sandbox forbids fcntl and fstat. A program that
 * closes descriptors which it never opened closes a whole range. So a guard lies just below ours:
 * a sealed file, which mmap can tell from any that may take its number.
 */
#ifndef WAKE_OS_GUARD_H
#define WAKE_OS_GUARD_H

#include <stdatomic.h>
#include <stdbool.h>

#include "lib/os/system.h"

/* All zero is none. */
struct wake_guard {
    atomic_int fd;
    atomic_int kind; /* of the file that it guards */
};

#ifdef WAKE_OS_LINUX_H

/*
 * Guards the file that `guarded` names. A guard that is not open takes a number from `lowest` on.
 * Returns its number, or -1 if no sandbox is expected or it cannot be opened.
 */
int wake_guard_place(struct wake_guard *guard, int guarded, int lowest);
/* Calls only what malloc needs. */
bool wake_guard_vouches_for(const struct wake_guard *guard, int fd);

#else

#define wake_guard_place(guard, guarded, lowest) ((void)(guarded), -1)
#define wake_guard_vouches_for(guard, fd) false

#endif

#endif
