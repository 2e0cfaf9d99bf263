#include "tool/model/batch.h"
#include "tool/base/tree.h"

#include <stdio.h>
#include <stdlib.h>

void notice_describe_death(struct notice *notice, uint32_t pid, bool dumped_core)
{
    const char *name = sigabbrev_np(notice->signal);
    if (name)
        snprintf(notice->text, sizeof notice->text, "process %u died of SIG%s%s", pid, name,
                 dumped_core ? " (core dumped)" : "");
    else
        snprintf(notice->text, sizeof notice->text, "process %u died of signal %d", pid,
                 notice->signal);
}

void batch_clear(struct batch *batch)
{
    batch->word_count = 0;
    batch->run_count = 0;
    batch->notice_count = 0;
}

void batch_free(struct batch *batch)
{
    free(batch->words);
    free(batch->runs);
    free(batch->notices);
    *batch = (struct batch){0};
}

uint64_t *batch_reserve_words(struct batch *batch, size_t count)
{
    batch->words = must_grow(batch->words, &batch->word_capacity, batch->word_count + count,
                             sizeof *batch->words);
    return batch->words + batch->word_count;
}

struct run *batch_add_run(struct batch *batch)
{
    batch->runs =
        must_grow(batch->runs, &batch->run_capacity, batch->run_count + 1, sizeof *batch->runs);
    return memset(&batch->runs[batch->run_count++], 0, sizeof *batch->runs);
}

struct notice *batch_add_notice(struct batch *batch)
{
    batch->notices = must_grow(batch->notices, &batch->notice_capacity, batch->notice_count + 1,
                               sizeof *batch->notices);
    return memset(&batch->notices[batch->notice_count++], 0, sizeof *batch->notices);
}

static int compare_notices(const void *left, const void *right)
{
    const struct notice *a = left, *b = right;
    if (a->counter != b->counter)
        return compare_numbers(a->counter, b->counter);
    if ((a->kind == EVENT_END) != (b->kind == EVENT_END))
        return a->kind == EVENT_END ? 1 : -1;
    return compare_numbers(a->arrival, b->arrival);
}

void batch_sort_notices(struct batch *batch)
{
    for (size_t i = 0; i < batch->notice_count; i++)
        batch->notices[i].arrival = i;
    if (batch->notice_count)
        qsort(batch->notices, batch->notice_count, sizeof *batch->notices, compare_notices);
}
