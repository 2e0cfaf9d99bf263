#include "lib/format/recorder.h"

#include "lib/format/clock.h"
#include "lib/os/lock.h"

enum { PATIENCE_MS = 1000, NAP_MS = 50 };

bool wake_recorder_holds_chunks(struct wake_recorder_link *link)
{
    return link->attached == WAKE_RECORDER_ATTACHED && link->stalled_at != link->progress + 1;
}

void wake_recorder_call(struct wake_recorder_link *link)
{
    if (!atomic_exchange(&link->wanted, 1))
        wake_word_notify(&link->wanted);
}

void wake_recorder_await(struct wake_recorder_link *link, uint32_t seen_progress)
{
    /* Naps are counted as well as timed, so that freezing the whole group is not a stall. */
    uint64_t waited_ns = 0;
    wake_recorder_call(link);
    while (link->progress == seen_progress && wake_recorder_holds_chunks(link)) {
        if (waited_ns >= PATIENCE_MS * WAKE_NS_PER_MS) {
            wake_recorder_give_up(link, seen_progress);
            return;
        }
        uint64_t start = wake_monotonic_ns();
        link->waiting = 1;
        wake_word_wait(&link->progress, seen_progress, NAP_MS);
        uint64_t nap_ns = wake_monotonic_ns() - start;
        waited_ns += nap_ns < WAKE_NS_PER_MS * NAP_MS * 4 ? nap_ns : WAKE_NS_PER_MS * NAP_MS * 4;
    }
}

void wake_recorder_give_up(struct wake_recorder_link *link, uint32_t seen_progress)
{
    link->stalled_at = seen_progress + 1;
}

void wake_recorder_attach(struct wake_recorder_link *link, bool wait)
{
    wake_recorder_report_progress(link);
    link->attached = wait ? WAKE_RECORDER_ATTACHED : WAKE_RECORDER_LISTENS;
}

void wake_recorder_detach(struct wake_recorder_link *link)
{
    link->attached = 0;
    wake_recorder_report_progress(link);
}

void wake_recorder_report_progress(struct wake_recorder_link *link)
{
    link->progress++;
    if (atomic_exchange(&link->waiting, 0))
        wake_word_notify(&link->progress);
}

void wake_recorder_sleep(struct wake_recorder_link *link, unsigned milliseconds)
{
    if (!link->wanted)
        wake_word_wait(&link->wanted, 0, milliseconds);
    link->wanted = 0;
}
