#include "tool/recorder/rebase.h"

#include <string.h>

#include "lib/format/clock.h"
#include "tool/archive/overlap.h"

/* The line from the wall clock to the counter, through the present. */
struct slope {
    uint64_t counter, ns;
    double ticks_per_ns;
};

struct time_base time_base_read(uint32_t counter_kind)
{
    return (struct time_base){counter_kind, wake_counter(counter_kind), wake_monotonic_ns()};
}

static struct slope measure_slope(const struct time_base *base)
{
    struct time_base now = time_base_read(base->counter_kind);
    return (struct slope){now.counter, wake_wall_ns(),
                          (double)(now.counter - base->counter) /
                              (double)(now.monotonic_ns - base->monotonic_ns + 1)};
}

uint64_t time_base_ticks(const struct time_base *base, uint64_t ns)
{
    double ticks = (double)ns * measure_slope(base).ticks_per_ns;
    return ticks < 0x1p62 ? (uint64_t)ticks : UINT64_C(1) << 62;
}

static uint64_t counter_at(const struct slope *slope, uint64_t ns)
{
    double ago = ns < slope->ns ? (double)(slope->ns - ns) * slope->ticks_per_ns : 0;
    return ago < (double)slope->counter ? slope->counter - (uint64_t)ago : 0;
}

static struct wake_context context_at(const struct slope *slope, struct wake_context context,
                                      uint64_t ticks)
{
    context.ns = wake_context_ns(&context, ticks);
    context.counter = counter_at(slope, context.ns);
    return context;
}

static void add_record(struct batch *to, const struct wake_context *context,
                       const struct wake_record *record)
{
    uint64_t *out = batch_reserve_words(to, WAKE_CONTEXT_WORDS + record->length);
    out[0] = wake_head(WAKE_ID_CONTEXT, WAKE_CONTEXT_WORDS, 0);
    memcpy(out + 1, context, sizeof *context);
    memcpy(out + WAKE_CONTEXT_WORDS, record->words, record->length * sizeof *out);
    out[WAKE_CONTEXT_WORDS] = wake_head(record->id, record->length, 0);
    to->word_count += WAKE_CONTEXT_WORDS + record->length;
}

static void add_run(struct batch *to, const struct slope *slope, const struct batch *from,
                    struct run run)
{
    struct wake_record_walk walk = batch_walk(from, &run);
    size_t first = to->word_count;
    for (struct wake_record record; wake_walk_next(&walk, &record);) {
        if (record.kind == WAKE_RECORD_CONTEXT || record.kind == WAKE_RECORD_TORN)
            continue;
        uint64_t ticks = record.kind == WAKE_RECORD_RESERVED ? 0 : record.ticks;
        struct wake_context own = context_at(slope, walk.context, ticks);
        add_record(to, &own, &record);
    }
    run.context = context_at(slope, run.context, 0);
    run.first = first;
    run.words = to->word_count - first;
    *batch_add_run(to) = run;
}

void batch_rebase(const struct batch *batch, const struct time_base *base, struct batch *rebased)
{
    struct slope slope = measure_slope(base);
    batch_clear(rebased);
    for (size_t i = 0; i < batch->run_count; i++)
        add_run(rebased, &slope, batch, batch->runs[i]);
    for (size_t i = 0; i < batch->notice_count; i++) {
        struct notice *notice = batch_add_notice(rebased);
        *notice = batch->notices[i];
        if (notice->counter != UINT64_MAX)
            notice->counter = counter_at(&slope, notice->ns);
    }
}

void batch_place_notices(struct batch *batch, const struct time_base *base, uint64_t last_counter)
{
    if (!batch->notice_count)
        return;
    struct slope slope = measure_slope(base);
    uint64_t last = batch_last_counter(batch);
    last = last > last_counter ? last : last_counter;
    for (size_t i = 0; i < batch->notice_count; i++) {
        struct notice *notice = &batch->notices[i];
        uint64_t counter = counter_at(&slope, notice->ns);
        if (notice->counter == UINT64_MAX)
            notice->counter = counter > last ? counter : last;
        else if (!notice->counter)
            notice->counter = counter;
        last = last > notice->counter ? last : notice->counter;
    }
    batch_sort_notices(batch);
}
