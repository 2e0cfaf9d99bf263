#include "tool/archive/overlap.h"

#include <stdlib.h>
#include <string.h>

#include "tool/archive/thread_records.h"
#include "tool/base/tree.h"

/* How far a run stays within a counter. */
struct reach {
    size_t words;
    uint64_t records, last_counter;
    struct wake_context context;
    struct wake_record thread_record; /* in force there; its length is 0 if there is none */
};

static struct reach measure(const struct batch *batch, const struct run *run, uint64_t counter)
{
    struct wake_record_walk walk = batch_walk(batch, run);
    struct reach reach = {0};
    uint32_t named_tid = 0;
    for (struct wake_record record; wake_walk_peek(&walk, &record);
         wake_walk_pass(&walk, &record)) {
        if (record.kind == WAKE_RECORD_RESERVED && record.id == WAKE_ID_TAGS) {
            reach.thread_record = record;
            named_tid = walk.context.tid;
        }
        if (record.kind != WAKE_RECORD_SITE)
            continue;
        if (record.counter > counter)
            break;
        reach.records++;
        reach.last_counter = record.counter;
    }
    reach.words = run->words - (size_t)(walk.end - walk.next);
    reach.context = walk.context;
    if (named_tid != walk.context.tid)
        reach.thread_record.length = 0;
    return reach;
}

/* A spare word goes before each run, so that even empty ones can be sorted by `first`. */
static void copy_run(struct batch *to, const struct batch *from, struct run run,
                     const struct wake_record *opening)
{
    size_t extra = opening ? opening->length : 0;
    uint64_t *words = batch_reserve_words(to, 1 + extra + run.words);
    if (extra)
        memcpy(words + 1, opening->words, extra * sizeof *words);
    if (run.words)
        memcpy(words + 1 + extra, from->words + run.first, run.words * sizeof *words);
    run.words += extra;
    run.first = to->word_count + 1;
    to->word_count += 1 + run.words;
    *batch_add_run(to) = run;
}

static struct run cut_run(struct run *run, const struct reach *reach)
{
    struct run rest = {.stream = run->stream,
                       .context = reach->context,
                       .first = run->first + reach->words,
                       .words = run->words - reach->words,
                       .records =
                           run->records > reach->records ? run->records - reach->records : 0};
    run->words = reach->words;
    run->records = reach->records;
    return rest;
}

/* UINT64_MAX if it has no record. */
static uint64_t first_counter_of(const struct batch *batch, const struct run *run)
{
    struct wake_record_walk walk = batch_walk(batch, run);
    for (struct wake_record record; wake_walk_next(&walk, &record);)
        if (record.kind == WAKE_RECORD_SITE)
            return record.counter;
    return UINT64_MAX;
}

/*
 * A stream's counter never falls, so the start of its next run can spare a walk through this one.
 */
static bool next_run_starts_by(const struct batch *batch, size_t index, uint64_t counter)
{
    const struct run *next = &batch->runs[index + 1];
    return index + 1 < batch->run_count && next->stream == batch->runs[index].stream &&
           first_counter_of(batch, next) <= counter;
}

static void split_runs(struct batch *batch, uint64_t counter, struct batch *later)
{
    size_t kept = 0;
    for (size_t i = 0; i < batch->run_count; i++) {
        struct run run = batch->runs[i];
        bool stream_was_cut =
            later->run_count && later->runs[later->run_count - 1].stream == run.stream;
        if (!stream_was_cut && next_run_starts_by(batch, i, counter)) {
            batch->runs[kept++] = run;
            continue;
        }
        struct reach reach = stream_was_cut ? (struct reach){0} : measure(batch, &run, counter);
        if (stream_was_cut || (reach.words < run.words && !reach.records)) {
            copy_run(later, batch, run, NULL);
            continue;
        }
        if (reach.words < run.words)
            copy_run(later, batch, cut_run(&run, &reach), &reach.thread_record);
        batch->runs[kept++] = run;
    }
    batch->run_count = kept;
}

void batch_split(struct batch *batch, uint64_t counter, struct batch *later)
{
    batch_clear(later);
    if (counter == UINT64_MAX)
        return;
    split_runs(batch, counter, later);
    size_t kept = 0;
    while (kept < batch->notice_count && batch->notices[kept].counter <= counter)
        kept++;
    for (size_t i = kept; i < batch->notice_count; i++)
        *batch_add_notice(later) = batch->notices[i];
    batch->notice_count = kept;
}

uint64_t batch_first_counter(const struct batch *batch)
{
    uint64_t first = UINT64_MAX;
    for (size_t i = 0; i < batch->run_count; i++) {
        uint64_t counter = first_counter_of(batch, &batch->runs[i]);
        first = counter < first ? counter : first;
    }
    return first;
}

uint64_t batch_last_counter(const struct batch *batch)
{
    uint64_t last = 0;
    for (size_t i = 0; i < batch->run_count; i++) {
        uint64_t counter = measure(batch, &batch->runs[i], UINT64_MAX).last_counter;
        last = counter > last ? counter : last;
    }
    return last;
}

static int by_stream(const void *left, const void *right)
{
    const struct run *a = left, *b = right;
    return a->stream != b->stream ? compare_numbers(a->stream, b->stream)
                                  : compare_numbers(a->first, b->first);
}

void batch_sort_runs(struct batch *batch)
{
    if (batch->run_count)
        qsort(batch->runs, batch->run_count, sizeof *batch->runs, by_stream);
}
