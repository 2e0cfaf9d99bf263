#include "tool/archive/summary.h"

#include <stdlib.h>

#include "tool/archive/block.h"
#include "tool/base/allocate.h"
#include "tool/base/tree.h"

enum { HAS_NOTICES = 1 };

void summary_add_site(struct summary *summary, uint32_t id)
{
    summary->sites = must_grow(summary->sites, &summary->site_capacity, summary->site_count + 1,
                               sizeof *summary->sites);
    summary->sites[summary->site_count++] = id;
}

void summary_add_thread(struct summary *summary, uint64_t thread, uint64_t records)
{
    size_t count = summary->thread_count;
    if (count && summary->threads[count - 1].thread == thread) {
        summary->threads[count - 1].records += records;
        return;
    }
    summary->threads =
        must_grow(summary->threads, &summary->thread_capacity, count + 1, sizeof *summary->threads);
    summary->threads[summary->thread_count++] = (struct thread_count){thread, records};
}

static int by_thread(const void *left, const void *right)
{
    const struct thread_count *a = left, *b = right;
    return compare_numbers(a->thread, b->thread);
}

void summary_join_threads(struct summary *summary)
{
    size_t count = summary->thread_count;
    if (count)
        qsort(summary->threads, count, sizeof *summary->threads, by_thread);
    summary->thread_count = 0;
    for (size_t i = 0; i < count; i++)
        summary_add_thread(summary, summary->threads[i].thread, summary->threads[i].records);
}

struct thread_count *summary_find_thread(const struct summary *summary, uint64_t thread)
{
    if (!summary->thread_count)
        return NULL;
    return bsearch(&(struct thread_count){.thread = thread}, summary->threads,
                   summary->thread_count, sizeof *summary->threads, by_thread);
}

void summary_clear(struct summary *summary)
{
    summary->has_notices = false;
    summary->from_ns = UINT64_MAX;
    summary->site_count = summary->thread_count = 0;
}

void summary_free(struct summary *summary)
{
    free(summary->sites);
    free(summary->threads);
    *summary = (struct summary){0};
}

void summary_write(struct summary *summary, struct wake_buffer *out)
{
    out->length = 0;
    put_number(out, summary->has_notices ? HAS_NOTICES : 0);
    put_number(out, summary->site_count);
    for (size_t i = 0; i < summary->site_count; i++)
        put_signed(out, (uint64_t)summary->sites[i] - (i ? summary->sites[i - 1] : 0));
    summary_join_threads(summary);
    put_number(out, summary->thread_count);
    for (size_t i = 0; i < summary->thread_count; i++) {
        put_number(out, summary->threads[i].thread - (i ? summary->threads[i - 1].thread : 0));
        put_number(out, summary->threads[i].records);
    }
    put_number(out, summary->from_ns);
    put_number(out, summary->counter_span);
    uint32_t check = block_summary_check(out->data, out->length);
    put_bytes(out, &check, sizeof check);
    if (out->length > UINT16_MAX)
        out->length = 0;
}

/* An unknown flag counts as notices do, so that a newer writer can have a block read. */
bool summary_read(struct summary *summary, struct byte_cursor in)
{
    summary_clear(summary);
    summary->has_notices = take_number(&in) != 0;
    for (uint64_t left = take_at_most(&in, in.left), id = 0; left--;) {
        id += take_signed(&in);
        summary_add_site(summary, (uint32_t)id);
    }
    for (uint64_t left = take_at_most(&in, in.left), thread = 0; left--;) {
        thread += take_number(&in);
        summary_add_thread(summary, thread, take_at_most(&in, BLOCK_WORDS_MAX));
    }
    summary->from_ns = take_number(&in);
    summary->counter_span = in.left ? take_number(&in) : UINT64_MAX;
    return !in.failed;
}
