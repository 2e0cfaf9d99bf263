#include "tool/commands/show/losses.h"

/* After a burst of so many lines, each further one needs so many records. */
enum { BURST_LINES = 16, RECORDS_PER_LINE = 20 };

void losses_add(struct losses *losses, const struct event *loss)
{
    struct event *sum = &losses->sum;
    if (!sum->count) {
        *sum = *loss;
        return;
    }
    sum->from_ns = loss->from_ns < sum->from_ns ? loss->from_ns : sum->from_ns;
    sum->entry.ns = loss->entry.ns > sum->entry.ns ? loss->entry.ns : sum->entry.ns;
    sum->entry.tid = sum->entry.tid == loss->entry.tid ? sum->entry.tid : 0;
    sum->entry.pid = sum->entry.pid == loss->entry.pid ? sum->entry.pid : 0;
    sum->count += loss->count;
}

bool losses_are_due(const struct losses *losses)
{
    return losses->paid_until < losses->records + (uint64_t)BURST_LINES * RECORDS_PER_LINE;
}

struct event losses_take(struct losses *losses)
{
    struct event sum = losses->sum;
    losses->sum.count = 0;
    if (losses->paid_until < losses->records)
        losses->paid_until = losses->records;
    losses->paid_until += RECORDS_PER_LINE;
    return sum;
}
