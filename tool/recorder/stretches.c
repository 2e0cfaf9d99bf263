#include "tool/recorder/stretches.h"

#include <stdlib.h>
#include <string.h>

struct stretch {
    uint64_t from, to;
    /* Only while a batch is sifted. */
    struct omission before;
    bool has_kept;
};

/* The first that does not end before `counter`; `count` if there is none. */
static size_t find_stretch(const struct stretches *stretches, uint64_t counter)
{
    size_t low = 0;
    for (size_t high = stretches->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (stretches->items[middle].to < counter)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void stretches_add(struct stretches *stretches, uint64_t from, uint64_t to)
{
    stretches->items = must_grow(stretches->items, &stretches->capacity, stretches->count + 1,
                                 sizeof *stretches->items);
    struct stretch *items = stretches->items;
    size_t first = find_stretch(stretches, from), end = first;
    for (; end < stretches->count && items[end].from <= to; end++) {
        from = items[end].from < from ? items[end].from : from;
        to = items[end].to > to ? items[end].to : to;
    }
    memmove(items + first + 1, items + end, (stretches->count - end) * sizeof *items);
    items[first] = (struct stretch){.from = from, .to = to};
    stretches->count += first + 1 - end;
}

void stretches_expire(struct stretches *stretches, uint64_t counter)
{
    size_t gone = find_stretch(stretches, counter);
    stretches->count -= gone;
    if (gone)
        memmove(stretches->items, stretches->items + gone,
                stretches->count * sizeof *stretches->items);
}

bool stretches_touch(const struct stretches *stretches, uint64_t from, uint64_t to)
{
    size_t index = find_stretch(stretches, from);
    return index < stretches->count && stretches->items[index].from <= to;
}

uint64_t stretches_end(const struct stretches *stretches)
{
    return stretches->items[stretches->count - 1].to;
}

void stretches_free(struct stretches *stretches)
{
    free(stretches->items);
}

static void add_omission(struct omission *sum, const struct omission *more)
{
    if (!more->skipped && !more->lost)
        return;
    if (!sum->from_ns || more->from_ns < sum->from_ns)
        sum->from_ns = more->from_ns;
    if (more->last_counter >= sum->last_counter) {
        sum->last_counter = more->last_counter;
        sum->to_ns = more->to_ns;
    }
    sum->skipped += more->skipped;
    sum->lost += more->lost;
}

void stretches_omit(struct stretches *stretches, const struct block_totals *totals)
{
    add_omission(&stretches->untold,
                 &(struct omission){totals->records + totals->left_out, totals->lost,
                                    totals->earliest_ns, totals->latest_ns, totals->last_counter});
}

/* What was lost stays apart from what was skipped: a match may have been among it. */
void stretches_tell(struct stretches *stretches, struct batch *batch)
{
    const struct omission *untold = &stretches->untold;
    const uint64_t counts[] = {untold->lost, untold->skipped};
    for (size_t i = 0; i < 2; i++)
        if (counts[i])
            *batch_add_notice(batch) = (struct notice){.kind = i ? EVENT_SKIPPED : EVENT_LOST,
                                                       .counter = untold->last_counter,
                                                       .ns = untold->to_ns,
                                                       .from_ns = untold->from_ns,
                                                       .count = counts[i]};
    stretches->untold = (struct omission){0};
}

struct sieve {
    struct stretches *stretches;
    uint64_t from, to;
    struct batch *kept;
    struct omission after; /* the last stretch */
};

/* Whether an event is kept. If it is left out, its calls are counted. */
static bool keeps(struct sieve *sieve, uint64_t counter, uint64_t ns, uint64_t calls, uint64_t lost)
{
    if (counter < sieve->from || counter > sieve->to)
        return false;
    size_t index = find_stretch(sieve->stretches, counter);
    struct stretch *next = index < sieve->stretches->count ? &sieve->stretches->items[index] : NULL;
    if (next && next->from <= counter) {
        next->has_kept = true;
        return true;
    }
    add_omission(next ? &next->before : &sieve->after,
                 &(struct omission){calls, lost, ns, ns, counter});
    return false;
}

/* Leaves the record's length 0, so that it is copied once. */
static void copy_record(struct batch *to, struct wake_record *record)
{
    if (record->length)
        memcpy(batch_reserve_words(to, record->length), record->words,
               record->length * sizeof *record->words);
    to->word_count += record->length;
    record->length = 0;
}

/* A context or a meta record is copied only once a record needs it. */
static void sift_run(struct sieve *sieve, const struct batch *batch, const struct run *run)
{
    struct run out = {
        .stream = run->stream, .context = run->context, .first = sieve->kept->word_count};
    struct wake_record in_force[WAKE_ID_FIRST_SITE] = {0};
    struct wake_record_walk walk = batch_walk(batch, run);
    uint64_t lost = run->lost;
    for (struct wake_record record; wake_walk_next(&walk, &record);) {
        if (record.kind != WAKE_RECORD_SITE) {
            if (record.kind == WAKE_RECORD_CONTEXT || record.kind == WAKE_RECORD_RESERVED)
                in_force[record.id] = record;
            continue;
        }
        if (keeps(sieve, record.counter, wake_context_ns(&walk.context, record.ticks), 1, lost)) {
            for (size_t id = 0; id < WAKE_ID_FIRST_SITE; id++)
                copy_record(sieve->kept, &in_force[id]);
            copy_record(sieve->kept, &record);
            out.lost += lost;
            out.records++;
        }
        lost = 0;
    }
    if (lost && keeps(sieve, run->context.counter, run->context.ns, 0, lost))
        out.lost = lost;
    out.words = sieve->kept->word_count - out.first;
    if (out.words || out.lost)
        *batch_add_run(sieve->kept) = out;
}

static void sift_notice(struct sieve *sieve, const struct notice *notice)
{
    bool is_loss = notice->kind == EVENT_LOST;
    if (keeps(sieve, notice->counter, notice->ns, is_loss ? 0 : notice->count,
              is_loss ? notice->count : 0))
        *batch_add_notice(sieve->kept) = *notice;
}

void stretches_sift(struct stretches *stretches, const struct batch *batch, uint64_t from,
                    uint64_t to, struct batch *kept)
{
    struct sieve sieve = {.stretches = stretches, .from = from, .to = to, .kept = kept};
    batch_clear(kept);
    for (size_t i = 0; i < batch->run_count; i++)
        sift_run(&sieve, batch, &batch->runs[i]);
    for (size_t i = 0; i < batch->notice_count; i++)
        sift_notice(&sieve, &batch->notices[i]);
    for (size_t i = 0; i < stretches->count; i++) {
        struct stretch *stretch = &stretches->items[i];
        add_omission(&stretches->untold, &stretch->before);
        if (stretch->has_kept)
            stretches_tell(stretches, kept);
        *stretch = (struct stretch){.from = stretch->from, .to = stretch->to};
    }
    add_omission(&stretches->untold, &sieve.after);
    batch_sort_notices(kept);
}
