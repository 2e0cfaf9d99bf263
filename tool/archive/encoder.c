#include "tool/archive/encoder.h"

#include <stdlib.h>

void source_trace_free(struct source_trace *source)
{
    free((void *)source->schemas);
    thread_records_free(&source->thread_records);
}

void encoder_start_block(struct encoder *encoder)
{
    for (size_t i = 0; i < encoder->schema_count; i++)
        encoder->schemas[i]->rows = 0;
    encoder->words = encoder->row_count = encoder->schema_count = 0;
    encoder->cell_count = BACK_REFERENCE_MAX;
    encoder->totals = (struct block_totals){.first_counter = UINT64_MAX, .earliest_ns = UINT64_MAX};
    summary_clear(&encoder->summary);
    dictionary_clear(&encoder->dictionary);
}

/* Each row counts as a word or more for each cell, so that the hot path need check no room. */
void encoder_open(struct encoder *encoder, struct catalog *catalog, size_t word_limit)
{
    encoder->catalog = catalog;
    encoder->word_limit = word_limit;
    encoder->cells = must_allocate(BACK_REFERENCE_MAX + BLOCK_WORDS_MAX, sizeof *encoder->cells);
    encoder->order = must_allocate(BLOCK_WORDS_MAX, sizeof *encoder->order);
    encoder->rows = must_allocate(BLOCK_WORDS_MAX, sizeof *encoder->rows);
    encoder->schemas =
        (struct row_schema **)must_allocate(BLOCK_WORDS_MAX, sizeof(struct row_schema *));
    for (uint32_t id = SCHEMA_RUN; id <= SCHEMA_NOTICE; id++)
        encoder->fixed[id] = schema_of_no_site(id);
    encoder_start_block(encoder);
}

void encoder_close(struct encoder *encoder)
{
    for (uint32_t id = SCHEMA_RUN; id <= SCHEMA_NOTICE; id++)
        schemas_free(encoder->fixed[id]);
    for (size_t id = 0; id < META_IDS; id++)
        for (size_t length = 0; length <= META_WIDTH_MAX; length++)
            schemas_free(encoder->meta[id][length]);
    summary_free(&encoder->summary);
    wake_buffer_free(&encoder->lengths);
    wake_buffer_free(&encoder->names);
    free(encoder->cells);
    free(encoder->order);
    free(encoder->rows);
    free((void *)encoder->schemas);
    dictionary_free(&encoder->dictionary);
    column_writer_free(&encoder->columns);
    process_names_free(&encoder->process_names);
}

static inline uint32_t count_row(struct encoder *encoder, struct row_schema *schema)
{
    if (!schema->rows++) {
        schema->place = (uint32_t)encoder->schema_count;
        encoder->schemas[encoder->schema_count++] = schema;
    }
    return schema->place;
}

static uint64_t *add_row(struct encoder *encoder, struct row_schema *schema, size_t cost)
{
    uint64_t *row = encoder->cells + encoder->cell_count;
    encoder->order[encoder->row_count++] = count_row(encoder, schema);
    encoder->cell_count += schema->width;
    encoder->words += cost;
    return row;
}

static void remember_time(struct block_totals *totals, uint64_t counter, uint64_t ns)
{
    totals->first_counter = counter < totals->first_counter ? counter : totals->first_counter;
    totals->last_counter = counter > totals->last_counter ? counter : totals->last_counter;
    totals->earliest_ns = ns < totals->earliest_ns ? ns : totals->earliest_ns;
    totals->latest_ns = ns > totals->latest_ns ? ns : totals->latest_ns;
}

static void remember_ticks(struct encoder *encoder, const struct wake_context *context,
                           uint64_t ticks)
{
    remember_time(&encoder->totals, context->counter + ticks, wake_context_ns(context, ticks));
}

/* NULL if the trace has no such site. */
static struct row_schema *find_schema(struct encoder *encoder, struct source_trace *source,
                                      uint32_t id)
{
    const struct site *site = id >= WAKE_ID_FIRST_SITE ? site_table_find(source->sites, id) : NULL;
    if (!site)
        return NULL;
    source->schemas = (struct row_schema **)must_grow((void *)source->schemas, &source->capacity,
                                                      id + (size_t)1, sizeof(struct row_schema *));
    if (!source->schemas[id])
        source->schemas[id] = catalog_use(encoder->catalog, site);
    return source->schemas[id];
}

/*
 * The upper half of an int's word is not its own; its sign there keeps small negatives near zero.
 */
static inline uint64_t clean_number(uint64_t word, uint8_t kind)
{
    return kind == CELL_INT ? (uint64_t)(int64_t)(int32_t)word : word;
}

/* False if the payload does not have this schema. */
static bool fill_row(struct encoder *encoder, const struct row_schema *schema,
                     const uint64_t *payload, size_t left)
{
    uint64_t *row = encoder->cells + encoder->cell_count;
    if (!schema->next) {
        row[1] = dictionary_add(&encoder->dictionary, left * sizeof *payload, payload);
        return true;
    }
    for (size_t i = 1; i < schema->width; i++) {
        if (schema->kinds[i] == CELL_HIGH) {
            row[i] = clean_number(payload[-1] >> 32, CELL_INT);
            continue;
        }
        bool is_string = schema->kinds[i] == CELL_STRING;
        size_t words = left && is_string ? string_words(*payload) : 1;
        if (words > left)
            return false;
        row[i] = is_string ? dictionary_add(&encoder->dictionary, *payload, payload + 1)
                           : clean_number(*payload, schema->kinds[i]);
        payload += words;
        left -= words;
    }
    return left == 0;
}

/* Where the encoder stands in a run. */
struct run_position {
    struct wake_record_walk walk;
    uint64_t ticks; /* of the last record */
    uint32_t stream;
};

/* It has no time of its own. */
static void add_meta(struct encoder *encoder, const struct wake_record *record)
{
    bool is_long = record->length > META_WIDTH_MAX;
    struct row_schema **schema =
        &encoder->meta[record->id - SCHEMA_NOTICE - 1][is_long ? 0 : record->length];
    if (!*schema)
        *schema = schema_of_meta(record->id, record->length);
    uint64_t *row = add_row(encoder, *schema, record->length);
    size_t bytes = (record->length - 1) * sizeof *row;
    row[0] = 0;
    if (is_long)
        row[1] = dictionary_add(&encoder->dictionary, bytes, record->words + 1);
    else
        memcpy(row + 1, record->words + 1, bytes);
}

/* The next site record, if one comes before the next context. */
static bool find_site_record(struct wake_record_walk walk, struct wake_record *record)
{
    while (wake_walk_next(&walk, record) && record->kind != WAKE_RECORD_CONTEXT)
        if (record->kind == WAKE_RECORD_SITE)
            return true;
    return false;
}

static void add_any_record(struct encoder *encoder, struct row_schema *schema,
                           const struct wake_record *record, struct run_position *at)
{
    while (!fill_row(encoder, schema, record->words + 1, record->length - 1))
        schema = schema->next;
    size_t cost = record->length < schema->width ? schema->width : record->length + 1;
    *add_row(encoder, schema, cost) = record->ticks - at->ticks;
    encoder->totals.records++;
    at->ticks = record->ticks;
}

/* As clean_number, without a branch. */
static inline uint64_t quick_cell(const struct quick_cell *cell, const uint64_t *record)
{
    uint64_t bits = 0;
    memcpy(&bits, (const char *)record + cell->offset, sizeof bits);
    return ((bits & cell->mask) ^ cell->sign) - cell->sign;
}

/* Where the hot path stands. It starts no record after `last`. */
struct quick_position {
    const uint64_t *next, *last;
    uint64_t *row, ticks;
    uint32_t *order;
};

/*
 * Takes one record, and those of the same site and length after it. Each is copied as if it had
 * QUICK_CELLS cells, and the next row overwrites what was too much.
 */
static inline void add_quick_rows(struct quick_position *at, struct row_schema *schema)
{
    const size_t words = schema->quick_width, width = schema->width;
    const uint64_t untimed_head = wake_head(wake_head_id(*at->next), words, 0);
    const uint32_t *first = at->order, place = schema->place;
    do {
        const uint64_t ticks = wake_head_ticks(*at->next);
        for (size_t cell = 1; cell < QUICK_CELLS; cell++)
            at->row[cell] = quick_cell(&schema->quick[cell], at->next);
        at->row[0] = ticks - at->ticks;
        at->ticks = ticks;
        *at->order++ = place;
        at->row += width;
        at->next += words;
    } while (at->next <= at->last && wake_head_without_ticks(*at->next) == untimed_head);
    schema->rows += (uint32_t)(at->order - first);
}

/*
 * The hot path: short records of numbers alone, for as long as they last. It reads heads by itself,
 * since a length that equals the schema's needs no other check.
 */
static void add_quick_records(struct encoder *encoder, const struct source_trace *source,
                              struct run_position *at)
{
    /* A word may make two cells. */
    const size_t room = (encoder->word_limit - encoder->words) / 2;
    const size_t left = (size_t)(at->walk.end - at->walk.next);
    if (left < QUICK_CELLS || room < QUICK_CELLS)
        return;
    struct quick_position quick = {
        at->walk.next, at->walk.next + (left < room ? left : room) - QUICK_CELLS,
        encoder->cells + encoder->cell_count, at->ticks, encoder->order + encoder->row_count};
    while (quick.next <= quick.last) {
        const uint32_t id = wake_head_id(*quick.next);
        struct row_schema *schema = id < source->capacity ? source->schemas[id] : NULL;
        if (!schema || !schema->rows || wake_head_words(*quick.next) != schema->quick_width)
            break;
        add_quick_rows(&quick, schema);
    }
    size_t cells = (size_t)(quick.row - encoder->cells) - encoder->cell_count;
    size_t rows = (size_t)(quick.order - encoder->order) - encoder->row_count;
    encoder->words += cells;
    encoder->cell_count += cells;
    encoder->row_count += rows;
    encoder->totals.records += rows;
    at->walk.next = quick.next;
    at->ticks = quick.ticks;
}

/* Unless it is 0, `since_ns` stands for the program's start: a notice may have no process. */
static void name_process(struct encoder *encoder, const struct source_trace *source, uint32_t pid,
                         uint64_t since_ns)
{
    if (source->program)
        process_names_add(&encoder->process_names, pid, source->program->name,
                          since_ns ? since_ns : source->program->start_ns);
    else if (source->names)
        process_names_copy(&encoder->process_names, source->names, pid);
}

/* The row takes the ticks of the next record, which are far larger than any gap between two. */
static uint64_t *add_context(struct encoder *encoder, const struct source_trace *source,
                             uint32_t id, struct run_position *at)
{
    const struct wake_context *context = &at->walk.context;
    name_process(encoder, source, context->pid, 0);
    uint64_t *row = add_row(encoder, encoder->fixed[id], RUN_COST);
    struct wake_record next;
    bool has_record = find_site_record(at->walk, &next);
    row[0] = at->ticks = has_record ? next.ticks : 0;
    row[CONTEXT_THREAD] = (uint64_t)context->pid << 32 | context->tid;
    row[CONTEXT_COUNTER] = context->counter;
    row[CONTEXT_NS] = context->ns;
    row[CONTEXT_SCALE] = context->scale;
    if (has_record)
        remember_ticks(encoder, context, at->ticks);
    return row;
}

static void repeat_thread_record(struct encoder *encoder, const struct source_trace *source,
                                 const struct run_position *at)
{
    struct wake_record record;
    if (wake_walk_peek(&at->walk, &record) && record.id != WAKE_ID_TAGS &&
        thread_records_find(&source->thread_records, at->stream, &at->walk.context, &record))
        add_meta(encoder, &record);
}

static void open_run(struct encoder *encoder, struct source_trace *source, struct run *run,
                     struct run_position *at)
{
    struct wake_record record;
    while (!run->lost && wake_walk_peek(&at->walk, &record) && record.kind == WAKE_RECORD_CONTEXT)
        wake_walk_pass(&at->walk, &record);
    uint64_t *row = add_context(encoder, source, SCHEMA_RUN, at);
    row[RUN_STREAM] = (uint32_t)(source->first_stream + run->stream);
    row[RUN_LOST] = run->lost;
    if (run->lost) {
        encoder->totals.lost += run->lost;
        encoder->summary.has_notices = true;
        encoder->summary.from_ns = 0;
        remember_ticks(encoder, &at->walk.context, 0);
        thread_records_forget(&source->thread_records, run->stream);
    }
    run->lost = 0;
    repeat_thread_record(encoder, source, at);
}

/* A record that cannot be read is passed over, and counted when its run ends. */
static void add_record(struct encoder *encoder, struct source_trace *source,
                       const struct wake_record *record, struct run_position *at)
{
    if (record->kind == WAKE_RECORD_RESERVED) {
        add_meta(encoder, record);
        if (record->id == WAKE_ID_TAGS)
            thread_records_keep(&source->thread_records, at->stream, &at->walk.context, record);
    }
    if (record->kind != WAKE_RECORD_SITE)
        return;
    struct row_schema *schema = record->id < source->capacity && source->schemas[record->id]
                                    ? source->schemas[record->id]
                                    : find_schema(encoder, source, record->id);
    if (schema)
        add_any_record(encoder, schema, record, at);
}

/* Stops at the next context, or when the block is full. */
static void add_records(struct encoder *encoder, struct source_trace *source,
                        struct run_position *at)
{
    const struct wake_context *context = &at->walk.context;
    uint64_t before = encoder->totals.records;
    struct wake_record record;
    while (wake_walk_peek(&at->walk, &record) && record.kind != WAKE_RECORD_CONTEXT) {
        wake_walk_pass(&at->walk, &record);
        add_record(encoder, source, &record, at);
        if (!encoder_is_full(encoder))
            add_quick_records(encoder, source, at);
        if (encoder_is_full(encoder))
            break;
    }
    if (encoder->totals.records == before)
        return;
    summary_add_thread(&encoder->summary, (uint64_t)context->pid << 32 | context->tid,
                       encoder->totals.records - before);
    remember_ticks(encoder, context, at->ticks);
    if (context->counter + at->ticks > source->last_counter)
        source->last_counter = context->counter + at->ticks;
}

void encoder_add_run(struct encoder *encoder, struct source_trace *source,
                     const struct batch *batch, struct run *run)
{
    struct run_position at = {.stream = run->stream};
    at.walk = batch_walk(batch, run);
    uint64_t records_before = encoder->totals.records;
    open_run(encoder, source, run, &at);
    for (struct wake_record record;
         !encoder_is_full(encoder) && wake_walk_peek(&at.walk, &record);) {
        if (record.kind == WAKE_RECORD_CONTEXT) {
            wake_walk_pass(&at.walk, &record);
            add_context(encoder, source, SCHEMA_CONTEXT, &at);
        } else {
            add_records(encoder, source, &at);
        }
    }

    uint64_t taken = encoder->totals.records - records_before;
    run->records -= taken < run->records ? taken : run->records;
    size_t left = (size_t)(at.walk.end - at.walk.next);
    run->context = at.walk.context;
    run->first += run->words - left;
    run->words = left;
    if (!run->words) {
        run->lost = run->records;
        run->records = 0;
    }
}

void encoder_add_notice(struct encoder *encoder, struct source_trace *source,
                        const struct notice *notice)
{
    const struct row_schema *site = source ? find_schema(encoder, source, notice->site_id) : NULL;
    uint64_t text[sizeof notice->text / sizeof(uint64_t)];
    memcpy(text, notice->text, sizeof text);

    uint64_t *row = add_row(encoder, encoder->fixed[SCHEMA_NOTICE], NOTICE_COST);
    row[0] = 0;
    row[NOTICE_KIND] = notice->kind;
    row[NOTICE_COUNTER] = notice->counter;
    row[NOTICE_NS] = notice->ns;
    row[NOTICE_COUNT] = notice->count;
    row[NOTICE_PID] = notice->pid;
    row[NOTICE_SITE] = site ? site->id : 0;
    row[NOTICE_SIGNAL] = (uint8_t)notice->signal;
    row[NOTICE_TEXT] =
        dictionary_add(&encoder->dictionary, strnlen(notice->text, sizeof text - 1), text);
    row[NOTICE_FROM_NS] = notice->from_ns;
    row[NOTICE_IS_LATER] = notice->is_later;
    row[NOTICE_TID] = notice->tid;
    row[NOTICE_TOPIC] = source ? notice_topic(notice, source->first_stream) : notice->topic;
    if (source)
        name_process(encoder, source, notice->pid, notice->pid ? 0 : notice->ns);
    if (notice->kind == EVENT_LOST)
        encoder->totals.lost += notice->count;
    else if (notice->kind == EVENT_LIMITED || notice->kind == EVENT_SKIPPED)
        encoder->totals.left_out += notice->count;
    encoder->summary.has_notices = true;
    if (notice->from_ns && notice->from_ns < encoder->summary.from_ns)
        encoder->summary.from_ns = notice->from_ns;
    remember_time(&encoder->totals, notice->counter, notice->ns);
}
