#include "tool/archive/writer.h"
#include "lib/os/clock.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tool/archive/overlap.h"

/* No word of a row takes up more in a file. */
enum {
    BYTES_FOR_A_WORD = 12,
    BATCH_SIZE_MAX = 256 * 1024,
    HURRIED_BLOCK_WORDS = ENCODER_WORDS_MAX / 4
};

struct archive_writer {
    struct archive_output output;
    struct catalog catalog;
    struct encoder encoder;
    struct packed_block records, other;
    struct wake_buffer program, scratch;
    bool program_is_stored, failed, hurried;
    uint64_t last_counter;
    uint64_t lost;    /* calls that the stored blocks count so */
    uint64_t dropped; /* records in blocks that could not be written */
};

static void tell_of_cut(struct archive_writer *writer)
{
    struct notice notice = {
        .kind = EVENT_CONTROL,
        .ns = wake_wall_ns(),
        .text = "the last recorder did not finish, so its last records may be missing"};
    encoder_add_notice(&writer->encoder, NULL, &notice);
}

enum status archive_create(const struct archive_options *options, struct archive_writer **writer)
{
    struct archive_output output;
    struct site_table stored = {0};
    if (archive_output_open(&output, options, &stored) != STATUS_DONE) {
        site_table_free(&stored);
        return STATUS_REFUSED;
    }
    uint64_t words = options->rotate_size / BYTES_FOR_A_WORD;
    *writer = must_allocate(1, sizeof **writer);
    (*writer)->output = output;
    (*writer)->program_is_stored = true;
    catalog_resume(&(*writer)->catalog, &stored);
    site_table_free(&stored);
    encoder_open(&(*writer)->encoder, &(*writer)->catalog,
                 words && words < ENCODER_WORDS_MAX ? words : ENCODER_WORDS_MAX);
    if (output.was_cut)
        tell_of_cut(*writer);
    return STATUS_DONE;
}

static bool succeeded(struct archive_writer *writer, int error)
{
    if (error && !writer->failed)
        report(STATUS_REFUSED, "cannot write %s: %s", writer->output.options.path, strerror(error));
    writer->failed |= error != 0;
    return !error;
}

enum status archive_close(struct archive_writer *writer)
{
    succeeded(writer, archive_output_close(&writer->output));
    if (writer->dropped)
        report(STATUS_REFUSED, "%" PRIu64 " records are lost because they could not be written",
               writer->dropped);
    enum status status = writer->failed ? STATUS_REFUSED : STATUS_DONE;
    encoder_close(&writer->encoder);
    catalog_free(&writer->catalog);
    packed_block_free(&writer->records);
    packed_block_free(&writer->other);
    wake_buffer_free(&writer->program);
    wake_buffer_free(&writer->scratch);
    free(writer);
    return status;
}

static void pack_other(struct archive_writer *writer, enum block_kind kind,
                       const struct wake_buffer *body)
{
    block_pack(&writer->other, kind, &(struct body_part){body, HINT_TEXT}, 1);
}

static bool store_other(struct archive_writer *writer)
{
    return succeeded(writer, archive_output_append(&writer->output, &writer->other));
}

static bool store_program(struct archive_writer *writer)
{
    if (!writer->program_is_stored) {
        pack_other(writer, BLOCK_PROGRAM, &writer->program);
        writer->program_is_stored =
            !archive_output_is_too_full(&writer->output, &writer->other) && store_other(writer);
    }
    return writer->program_is_stored;
}

/* False if some of it is left, for lack of room in this file or on the disk. */
static bool store_catalog(struct archive_writer *writer)
{
    if (writer->output.resumed && !writer->output.begun) {
        block_pack(&writer->other, BLOCK_RESUMED, NULL, 0);
        store_other(writer);
    }
    if (!store_program(writer))
        return false;
    while (writer->catalog.queued) {
        writer->scratch.length = 0;
        size_t count = catalog_describe(&writer->catalog, &writer->scratch);
        pack_other(writer, BLOCK_SITES, &writer->scratch);
        if (archive_output_is_too_full(&writer->output, &writer->other) || !store_other(writer))
            return false;
        catalog_dequeue(&writer->catalog, count);
    }
    return true;
}

static bool rotate(struct archive_writer *writer)
{
    if (!writer->output.options.rotate_size || !writer->output.file.has_events ||
        !succeeded(writer, archive_output_rotate(&writer->output)))
        return false;
    writer->program_is_stored = !writer->program.length;
    catalog_queue_again(&writer->catalog, false);
    return store_catalog(writer);
}

/* Sites go before the records that need them, into whichever file takes those. */
static bool store_with_catalog(struct archive_writer *writer, struct packed_block *block)
{
    bool fits = store_catalog(writer) && !archive_output_is_too_full(&writer->output, block);
    return (fits || rotate(writer)) &&
           succeeded(writer, archive_output_append(&writer->output, block));
}

static struct block_totals pack_records(struct archive_writer *writer)
{
    struct block_totals totals = encoder_seal(&writer->encoder, &writer->records, writer->hurried);
    writer->hurried = false;
    if (totals.last_counter > writer->last_counter)
        writer->last_counter = totals.last_counter;
    return totals;
}

static void count_as_lost(struct archive_writer *writer, const struct block_totals *totals)
{
    struct notice notice = {.kind = EVENT_LOST,
                            .counter = totals->last_counter,
                            .ns = totals->latest_ns,
                            .from_ns = totals->earliest_ns,
                            .count = totals->records + totals->lost + totals->left_out};
    writer->dropped += totals->records;
    if (notice.count)
        encoder_add_notice(&writer->encoder, NULL, &notice);
}

static void store_records(struct archive_writer *writer)
{
    struct block_totals totals = pack_records(writer);
    if (store_with_catalog(writer, &writer->records))
        writer->lost += totals.lost;
    else
        count_as_lost(writer, &totals);
}

void archive_set_program(struct archive_writer *writer, const struct program *program)
{
    /* The earlier recorder may have run before a reboot. */
    struct program stored = *program;
    stored.counter_id = writer->output.resumed ? 0 : program->counter_id;
    writer->program.length = 0;
    program_write(&stored, &writer->program);
    writer->program_is_stored = false;
}

void archive_add_sites(struct archive_writer *writer, const struct site_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        catalog_note(&writer->catalog, list->sites[i]);
    for (size_t i = 0; i < list->removed_count; i++)
        catalog_note(&writer->catalog, list->removed[i]);
}

/* It stays in the file with the records that led up to it, even if that grows too long. */
void archive_add_block(struct archive_writer *writer, enum block_kind kind, const void *body,
                       size_t size)
{
    archive_flush(writer);
    writer->scratch.length = 0;
    put_bytes(&writer->scratch, body, size);
    pack_other(writer, kind, &writer->scratch);
    store_other(writer);
}

/* A batch may take twice the room that it seems to, and must fit a block that is half full. */
size_t archive_batch_size(const struct archive_writer *writer)
{
    size_t size = writer->encoder.word_limit / 4 * sizeof(uint64_t);
    return size < BATCH_SIZE_MAX ? size : BATCH_SIZE_MAX;
}

void archive_hurry(struct archive_writer *writer)
{
    writer->hurried = true;
}

/* A fuller block packs tighter; a smaller one stays in the cache. */
static size_t words_worth_storing(const struct archive_writer *writer)
{
    size_t limit = writer->encoder.word_limit;
    if (writer->hurried)
        return limit / 2 < HURRIED_BLOCK_WORDS ? limit / 2 : HURRIED_BLOCK_WORDS;
    return limit - 2 * archive_batch_size(writer) / sizeof(uint64_t);
}

static struct encoder *encoder_with_room(struct archive_writer *writer)
{
    if (encoder_is_full(&writer->encoder))
        store_records(writer);
    return &writer->encoder;
}

static void add_by_stream(struct archive_writer *writer, struct source_trace *source,
                          const struct batch *batch)
{
    for (size_t i = 0; i < batch->run_count; i++)
        for (struct run run = batch->runs[i]; run.words || run.lost;)
            encoder_add_run(encoder_with_room(writer), source, batch, &run);
    for (size_t i = 0; i < batch->notice_count; i++)
        encoder_add_notice(encoder_with_room(writer), source, &batch->notices[i]);
    if (writer->encoder.words >= words_worth_storing(writer))
        store_records(writer);
}

static bool may_exceed_a_block(const struct archive_writer *writer, const struct batch *batch)
{
    size_t words = 0;
    for (size_t i = 0; i < batch->run_count; i++)
        words += RUN_COST + 2 * batch->runs[i].words;
    return words > writer->encoder.word_limit;
}

/* A reader restores the order only between one block and the next. This spoils the batch's runs. */
/* NOLINTNEXTLINE(misc-no-recursion): each call halves the range of counters */
static void add_in_slices(struct archive_writer *writer, struct source_trace *source,
                          struct batch *batch, uint64_t first, uint64_t last)
{
    if (first >= last || !may_exceed_a_block(writer, batch)) {
        add_by_stream(writer, source, batch);
        return;
    }
    uint64_t middle = first + (last - first) / 2;
    struct batch later = {0};
    batch_split(batch, middle, &later);
    add_in_slices(writer, source, batch, first, middle);
    add_in_slices(writer, source, &later, middle + 1, last);
    batch_free(&later);
}

void archive_add_batch(struct archive_writer *writer, struct source_trace *source,
                       const struct batch *batch)
{
    if (!may_exceed_a_block(writer, batch)) {
        add_by_stream(writer, source, batch);
        return;
    }
    struct batch copy = *batch;
    copy.runs = must_allocate(batch->run_count, sizeof *copy.runs);
    memcpy(copy.runs, batch->runs, batch->run_count * sizeof *copy.runs);
    add_in_slices(writer, source, &copy, batch_first_counter(batch), batch_last_counter(batch));
    free(copy.runs);
}

void archive_flush(struct archive_writer *writer)
{
    if (writer->encoder.row_count)
        store_records(writer);
    else if (!store_catalog(writer) && !writer->failed)
        rotate(writer);
    if (archive_output_is_too_old(&writer->output))
        rotate(writer);
    archive_output_prune(&writer->output);
}

struct archive_position archive_position(const struct archive_writer *writer)
{
    const struct archive_output *output = &writer->output;
    return (struct archive_position){output->id, output->file.part, output->file.size};
}

uint64_t archive_lost(const struct archive_writer *writer)
{
    return writer->lost;
}

/* The sites that have records are repeated, so that one bad block cannot make them all unknown. */
static void begin_closing(struct archive_writer *writer)
{
    archive_flush(writer);
    catalog_queue_again(&writer->catalog, true);
    store_catalog(writer);
    writer->output.closing = true;
}

static void store_end(struct archive_writer *writer)
{
    store_program(writer);
    block_pack(&writer->other, BLOCK_END, NULL, 0);
    store_other(writer);
}

void archive_end(struct archive_writer *writer)
{
    begin_closing(writer);
    store_end(writer);
}

void archive_finish(struct archive_writer *writer, struct notice last)
{
    begin_closing(writer);
    last.counter = writer->last_counter + 1;
    encoder_add_notice(&writer->encoder, NULL, &last);
    pack_records(writer);
    if (succeeded(writer, archive_output_append(&writer->output, &writer->records)))
        store_end(writer);
}
