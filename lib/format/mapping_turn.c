#include "lib/format/mapping_turn.h"

#include "lib/os/lock.h"
#include "lib/os/process.h"

enum { TURN_WAIT_MS = 250 };

static uint64_t turn_own_mark(void)
{
    return (uint64_t)wake_own_pid() << 32 | wake_own_tid();
}

static bool turn_take(struct wake_image *image, uint64_t mark)
{
    _Atomic uint32_t never = 0;
    for (int waited = 0; waited < TURN_WAIT_MS; waited++) {
        uint64_t holder = image->turn;
        /* A holder in another process is what a fork has left. */
        if (holder >> 32 != mark >> 32 &&
            atomic_compare_exchange_strong(&image->turn, &holder, mark))
            return true;
        wake_word_wait(&never, 0, 1);
    }
    return false;
}

bool wake_turn_begin(struct wake_image *image, struct wake_mapping_turn *turn)
{
    uint64_t mark = turn_own_mark();
    wake_interruptions_hold(&turn->before);
    turn->is_uninterrupted = true;
    if (image->turn == mark)
        return true;
    turn->held = turn_take(image, mark) ? image : NULL;
    return turn->held != NULL;
}

void wake_turn_end(struct wake_mapping_turn *turn)
{
    if (turn->held)
        turn->held->turn = 0;
    if (turn->is_uninterrupted)
        wake_interruptions_restore(&turn->before);
}

void wake_turn_before_fork(struct wake_image *image)
{
    uint64_t mark = turn_own_mark();
    if (image->turn != mark)
        turn_take(image, mark);
}

void wake_turn_after_fork(struct wake_image *image)
{
    uint64_t mark = turn_own_mark();
    atomic_compare_exchange_strong(&image->turn, &mark, 0);
}
