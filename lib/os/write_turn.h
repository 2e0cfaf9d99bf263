/*
 * Threads take turns at pipes, terminals and stream sockets, where the system may split a long
 * write. It is no plain lock: signals stay open while it is held, so that a program whose reader
 * has stopped can still be ended, and a handler may then print, or jump away for good.
 */
#ifndef WAKE_OS_WRITE_TURN_H
#define WAKE_OS_WRITE_TURN_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* All zero is free. A forked child must find it so. */
struct wake_write_turn {
    _Atomic uint32_t owner, waiters, turns_taken;
    atomic_int fd; /* that the owner writes to */
};

/* False, and nothing to end, if `turn` is NULL or the thread `tid` has it already. */
bool wake_write_turn_take(struct wake_write_turn *turn, uint32_t tid, int fd);
void wake_write_turn_end(struct wake_write_turn *turn, uint32_t tid);

#endif
