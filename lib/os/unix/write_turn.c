#include "lib/os/write_turn.h"

#include "lib/os/clock.h"
#include "lib/os/lock.h"
#include "lib/os/unix/calls.h"

enum { TURN_POLL_MS = 50, TURN_ABANDONED_MS = 1000 };

static bool write_would_wait(int fd)
{
    return wake_call_await_room(fd, &(long){0}) == 0;
}

/* An owner that could write, and for a second has not finished, was taken away by a handler. */
static void wait_for_turn(struct wake_write_turn *turn, uint32_t owner)
{
    uint32_t taken = turn->turns_taken;
    for (uint64_t since = wake_monotonic_ns();;) {
        turn->waiters++;
        wake_word_wait(&turn->owner, owner, TURN_POLL_MS);
        turn->waiters--;
        if (turn->owner != owner || turn->turns_taken != taken)
            return;
        uint64_t waited_ms = (wake_monotonic_ns() - since) / WAKE_NS_PER_MS;
        /* Not at once, since a sandbox may forbid asking. */
        if (waited_ms > TURN_ABANDONED_MS && write_would_wait(turn->fd))
            since = wake_monotonic_ns();
        else if (waited_ms > 2 * TURN_ABANDONED_MS)
            wake_write_turn_end(turn, owner);
    }
}

bool wake_write_turn_take(struct wake_write_turn *turn, uint32_t tid, int fd)
{
    if (!turn)
        return false;
    for (uint32_t owner = 0; !atomic_compare_exchange_strong(&turn->owner, &owner, tid);
         owner = 0) {
        if (owner == tid)
            return false;
        wait_for_turn(turn, owner);
    }
    turn->fd = fd;
    turn->turns_taken++;
    return true;
}

void wake_write_turn_end(struct wake_write_turn *turn, uint32_t tid)
{
    if (atomic_compare_exchange_strong(&turn->owner, &tid, 0) && turn->waiters)
        wake_word_notify(&turn->owner);
}
