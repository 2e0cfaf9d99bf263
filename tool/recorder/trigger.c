#include "tool/recorder/trigger.h"

#include <errno.h>
#include <stdlib.h>

#include "lib/format/clock.h"
#include "tool/archive/decoder.h"
#include "tool/archive/overlap.h"
#include "tool/recorder/spool.h"
#include "tool/recorder/stretches.h"
#include "tool/system/scratch.h"

struct trigger {
    struct trigger_options options;
    struct time_base time_base;
    uint64_t progress; /* a counter: no match can come any more from before it */
    struct stretches stretches;
    bool has_matched, failed;

    /* Into the spool. */
    struct catalog catalog;
    struct encoder encoder;
    struct packed_block packed;
    struct spool spool;

    /* Out of it, as from an archive whose sites outlast the traces. */
    struct site_table sites;
    struct process_names names;
    struct decoder decoder;
    struct batch batch, kept;
    struct batch_reader events;
    struct target target;
    struct source_trace source;
    struct archive_writer *writer;
};

struct trigger *trigger_open(const struct trigger_options *options, struct archive_writer *writer)
{
    struct trigger *trigger = must_allocate(1, sizeof *trigger);
    trigger->options = *options;
    trigger->writer = writer;
    trigger->target = (struct target){.path = "a trace", .program = {.name = "", .host = ""}};
    trigger->source = (struct source_trace){.sites = &trigger->sites, .names = &trigger->names};
    encoder_open(&trigger->encoder, &trigger->catalog,
                 2 * archive_batch_size(writer) / sizeof(uint64_t));
    if (spool_open(&trigger->spool))
        return trigger;
    report(STATUS_REFUSED, "--on cannot make a temporary file in %s: %s", scratch_folder(),
           strerror(errno));
    trigger_close(trigger);
    return NULL;
}

bool trigger_close(struct trigger *trigger)
{
    bool failed = trigger->failed;
    stretches_free(&trigger->stretches);
    encoder_close(&trigger->encoder);
    catalog_free(&trigger->catalog);
    packed_block_free(&trigger->packed);
    spool_close(&trigger->spool);
    site_table_free(&trigger->sites);
    process_names_free(&trigger->names);
    decoder_free(&trigger->decoder);
    batch_free(&trigger->batch);
    batch_free(&trigger->kept);
    batch_reader_free(&trigger->events);
    source_trace_free(&trigger->source);
    free(trigger);
    return !failed;
}

void trigger_set_time_base(struct trigger *trigger, const struct time_base *base)
{
    trigger->time_base = *base;
}

/* `--before` and `--after`, in ticks. */
struct margins {
    uint64_t before, after;
};

static struct margins margins_of(const struct trigger *trigger)
{
    return (struct margins){time_base_ticks(&trigger->time_base, trigger->options.before_ns),
                            time_base_ticks(&trigger->time_base, trigger->options.after_ns)};
}

static void keep_around(struct trigger *trigger, struct margins margins, uint64_t from, uint64_t to)
{
    trigger->has_matched = true;
    stretches_add(&trigger->stretches, from > margins.before ? from - margins.before : 0,
                  to + margins.after);
}

static void lose_block(struct trigger *trigger, struct block_totals totals, int error)
{
    if (!trigger->failed)
        report(STATUS_REFUSED, "--on cannot hold records back in %s: %s", scratch_folder(),
               strerror(error));
    trigger->failed = true;
    totals.lost += totals.records;
    totals.records = 0;
    stretches_omit(&trigger->stretches, &totals);
}

static bool load_block(struct trigger *trigger, struct spooled_block *spooled)
{
    struct byte_cursor body;
    batch_clear(&trigger->batch);
    if (!spool_read(&trigger->spool, spooled, &body) ||
        !decoder_read(&trigger->decoder, &body, &trigger->batch)) {
        lose_block(trigger, spooled->totals, EIO);
        spooled->is_done = true;
        return false;
    }
    process_names_free(&trigger->names);
    process_names_read(&trigger->names, body);
    batch_sort_runs(&trigger->batch);
    batch_sort_notices(&trigger->batch);
    return true;
}

static void learn_sites(struct trigger *trigger)
{
    while (trigger->catalog.queued) {
        WAKE_SCOPED_BUFFER body = {0};
        uint64_t allowance = UINT64_MAX;
        catalog_dequeue(&trigger->catalog, catalog_describe(&trigger->catalog, &body));
        sites_read(&trigger->sites, (struct byte_cursor){(uint8_t *)body.data, body.length, false},
                   &allowance, true);
    }
}

static bool may_hold_a_match(const struct trigger *trigger)
{
    const struct encoder *encoder = &trigger->encoder;
    for (size_t i = 0; i < encoder->schema_count; i++) {
        const struct site *site = site_table_find(&trigger->sites, encoder->schemas[i]->id);
        if (site && trigger->options.wants_site(trigger->options.context, site))
            return true;
    }
    return false;
}

static void find_matches(struct trigger *trigger)
{
    struct margins margins = margins_of(trigger);
    batch_reader_start(&trigger->events, &trigger->batch, &trigger->sites, &trigger->target);
    for (struct event event; batch_reader_next(&trigger->events, &event);)
        if (event_is_record(&event) && trigger->options.matches(trigger->options.context, &event))
            keep_around(trigger, margins, event.counter, event.counter);
}

/* Keeps or skips what the block holds up to the counter `to`. */
static void settle_block(struct trigger *trigger, struct spooled_block *spooled, uint64_t to)
{
    const struct block_totals *totals = &spooled->totals;
    if (spooled->is_done || totals->first_counter > to || spooled->next_counter > to)
        return;
    bool is_whole = totals->last_counter <= to;
    if (is_whole && !spooled->next_counter &&
        !stretches_touch(&trigger->stretches, totals->first_counter, totals->last_counter)) {
        stretches_omit(&trigger->stretches, totals);
    } else if (load_block(trigger, spooled)) {
        stretches_sift(&trigger->stretches, &trigger->batch, spooled->next_counter,
                       is_whole ? UINT64_MAX : to, &trigger->kept);
        archive_add_batch(trigger->writer, &trigger->source, &trigger->kept);
    }
    spooled->next_counter = to + 1;
    spooled->is_done |= is_whole;
}

/* Up to the end of the last stretch nothing is in doubt: a later match reaches less far back. */
static void settle_stretches(struct trigger *trigger)
{
    struct spool *spool = &trigger->spool;
    for (size_t i = spool->first; trigger->stretches.count && i < spool->end; i++)
        settle_block(trigger, &spool->blocks[i], stretches_end(&trigger->stretches));
}

/* Skips the blocks that no match can reach back to any more. */
static void settle_old(struct trigger *trigger, uint64_t now)
{
    struct spool *spool = &trigger->spool;
    uint64_t before = margins_of(trigger).before;
    for (size_t i = spool->first; i < spool->end; i++) {
        struct spooled_block *spooled = &spool->blocks[i];
        if (now < before || spooled->totals.last_counter >= now - before)
            break;
        settle_block(trigger, spooled, spooled->totals.last_counter);
    }
    spool_trim(spool);
}

/* A stretch outlasts its end by a block, for a writer that was held up in mid-call. */
static void seal_block(struct trigger *trigger)
{
    learn_sites(trigger);
    bool may_match = may_hold_a_match(trigger);
    struct block_totals totals = encoder_seal(&trigger->encoder, &trigger->packed, true);
    struct spooled_block *spooled = spool_add(&trigger->spool, &trigger->packed, &totals);
    if (!spooled)
        lose_block(trigger, totals, errno);
    else if (may_match && load_block(trigger, spooled))
        find_matches(trigger);
    settle_stretches(trigger);
    stretches_expire(&trigger->stretches, totals.first_counter);
    settle_old(trigger, totals.first_counter);
}

static struct encoder *encoder_with_room(struct trigger *trigger)
{
    if (encoder_is_full(&trigger->encoder))
        seal_block(trigger);
    return &trigger->encoder;
}

void trigger_add_batch(struct trigger *trigger, struct source_trace *source,
                       const struct batch *batch)
{
    for (size_t i = 0; i < batch->run_count; i++)
        for (struct run run = batch->runs[i]; run.words || run.lost;)
            encoder_add_run(encoder_with_room(trigger), source, batch, &run);
    for (size_t i = 0; i < batch->notice_count; i++) {
        const struct notice *notice = &batch->notices[i];
        encoder_add_notice(encoder_with_room(trigger), source, notice);
        if (notice->kind == EVENT_END && notice->signal)
            keep_around(trigger, margins_of(trigger), notice->counter, notice->counter);
    }
    if (trigger->encoder.words >= trigger->encoder.word_limit / 2)
        seal_block(trigger);
}

void trigger_note_progress(struct trigger *trigger, uint64_t counter)
{
    trigger->progress = counter;
}

void trigger_note_death(struct trigger *trigger, uint64_t counter)
{
    uint64_t now = wake_counter(trigger->time_base.counter_kind);
    uint64_t from = counter > trigger->progress ? counter : trigger->progress;
    keep_around(trigger, margins_of(trigger), from < now ? from : now, now);
}

void trigger_flush(struct trigger *trigger)
{
    if (trigger->encoder.row_count)
        seal_block(trigger);
    settle_stretches(trigger);
    settle_old(trigger, trigger->progress);
}

void trigger_finish(struct trigger *trigger)
{
    trigger_flush(trigger);
    settle_old(trigger, UINT64_MAX);
    batch_clear(&trigger->kept);
    stretches_tell(&trigger->stretches, &trigger->kept);
    archive_add_batch(trigger->writer, &trigger->source, &trigger->kept);
    if (!trigger->has_matched)
        report(STATUS_DONE, "nothing matched --on, so all records were skipped");
}
