#include "tool/archive/decoder.h"

#include <stdlib.h>

#include "lib/format/image.h"

/* A schema is followed by the kinds of its cells, and then by each one's back reference. */
static size_t schema_size(size_t width)
{
    return wake_round_up(sizeof(struct row_schema) + 2 * width, _Alignof(struct row_schema));
}

static uint8_t *back_references_of(struct row_schema *schema)
{
    return schema->kinds + schema->width;
}

/* Room for the largest block, of which only what is used takes up memory. */
static void allocate(struct decoder *decoder)
{
    decoder->cells =
        must_allocate(BACK_REFERENCE_MAX + BLOCK_WORDS_MAX + QUICK_CELLS, sizeof *decoder->cells);
    decoder->column = must_allocate(BLOCK_WORDS_MAX, sizeof *decoder->column);
    decoder->order = must_allocate(BLOCK_WORDS_MAX, sizeof *decoder->order);
    decoder->rows = must_allocate(BLOCK_WORDS_MAX, sizeof *decoder->rows);
    decoder->schemas =
        (struct row_schema **)must_allocate(BLOCK_WORDS_MAX, sizeof(struct row_schema *));
    decoder->schema_space = must_allocate(BLOCK_WORDS_MAX, schema_size(1));
}

static bool split_sections(struct byte_cursor *body, struct byte_cursor sections[SECTION_COUNT])
{
    for (size_t i = 0; i < SECTION_COUNT; i++)
        sections[i] = (struct byte_cursor){.left = take_at_most(body, BLOCK_SIZE_MAX)};
    for (size_t i = 0; i < SECTION_COUNT; i++)
        sections[i].next = take_bytes(body, sections[i].left);
    return !body->failed;
}

static bool is_sound(const struct row_schema *schema)
{
    if (schema->id <= SCHEMA_NOTICE)
        return fits_fixed_schema(schema->id, schema->width);
    return schema->id < ARCHIVE_SITE_IDS;
}

static bool is_number_cell(const struct row_schema *schema, size_t cell)
{
    return schema->kinds[cell] == CELL_NUMBER || schema->kinds[cell] == CELL_HIGH;
}

static bool read_schemas(struct decoder *decoder)
{
    struct byte_cursor *heads = &decoder->columns.sections[SECTION_HEADS];
    decoder->row_count = take_at_most(heads, BLOCK_WORDS_MAX);
    decoder->schema_count = take_at_most(heads, decoder->row_count);
    char *space = decoder->schema_space;
    uint32_t id = 0;
    for (size_t i = 0, widths = 0; i < decoder->schema_count; i++) {
        id += (uint32_t)take_signed(heads);
        size_t width = take_at_most(heads, WAKE_RECORD_WORDS_MAX);
        widths += width;
        if (!width || widths > BLOCK_WORDS_MAX)
            return false;
        struct row_schema *schema = decoder->schemas[i] = (struct row_schema *)(void *)space;
        space += schema_size(width);
        *schema = (struct row_schema){
            .id = id, .width = (uint32_t)width, .plain = id >= WAKE_ID_FIRST_SITE};
        for (size_t cell = 1; cell < width; cell++) {
            schema->kinds[cell] = (uint8_t)take_at_most(heads, CELL_HIGH);
            schema->plain &= is_number_cell(schema, cell);
        }
        if (!is_sound(schema))
            return false;
    }
    return !heads->failed;
}

static bool read_order(struct decoder *decoder)
{
    uint8_t back_reference = 0;
    if (!column_read(&decoder->columns, COLUMN_ORDER, decoder->column, decoder->row_count,
                     &back_reference))
        return false;
    size_t cells = 0;
    for (size_t row = 0, count = decoder->row_count; row < count;) {
        uint64_t place = decoder->column[row];
        if (place >= decoder->schema_count)
            return false;
        size_t first = row;
        while (row < count && decoder->column[row] == place)
            decoder->order[row++] = (uint32_t)place;
        decoder->schemas[place]->rows += (uint32_t)(row - first);
        cells += (row - first) * decoder->schemas[place]->width;
    }
    return !back_reference && cells <= BLOCK_WORDS_MAX;
}

static bool read_columns(struct decoder *decoder)
{
    group_rows(decoder->schemas, decoder->schema_count, decoder->order, decoder->row_count,
               decoder->rows);
    const uint32_t *rows = decoder->rows;
    const uint64_t *column = decoder->column;
    for (size_t i = 0; i < decoder->schema_count; i++) {
        struct row_schema *schema = decoder->schemas[i];
        const size_t count = schema->rows;
        for (size_t cell = 0; cell < schema->width; cell++) {
            if (!column_read(&decoder->columns, role_of_cell(schema->id, cell), decoder->column,
                             count, &back_references_of(schema)[cell]))
                return false;
            schema->refers_back |= back_references_of(schema)[cell] != 0;
            uint64_t *cells = decoder->cells + cell;
#pragma GCC unroll 4
            for (size_t row = 0; row < count; row++)
                cells[rows[row]] = column[row];
        }
        schema->plain &= !schema->refers_back;
        schema_plan_quick_cells(schema);
        rows += count;
    }
    return true;
}

/* The rows of a block on their way into a batch. */
struct assembly {
    const struct dictionary *dictionary;
    const uint32_t *order; /* of the next row */
    uint64_t *row;
    struct batch *batch;
    struct run *run;
    uint64_t *next, *limit; /* runs and notices take their cost off the limit */
    uint64_t ticks;
};

static bool pay(struct assembly *out, size_t cost)
{
    if (cost > (size_t)(out->limit - out->next))
        return false;
    out->limit -= cost;
    return true;
}

static bool put_words(struct assembly *out, const uint64_t *words, size_t count)
{
    if (count > (size_t)(out->limit - out->next))
        return false;
    memcpy(out->next, words, count * sizeof *words);
    out->next += count;
    return true;
}

static const uint64_t *find_string(const struct dictionary *dictionary, uint64_t place)
{
    return place < dictionary->count ? dictionary->words + dictionary->starts[place] : NULL;
}

static bool put_string(struct assembly *out, uint64_t place, enum cell_kind kind)
{
    const uint64_t *words = find_string(out->dictionary, place);
    size_t skip = kind == CELL_PAYLOAD;
    return words && put_words(out, words + skip, string_words(*words) - skip);
}

/* The first cell holds the place of the record's head. */
static bool put_cells(struct assembly *out, const struct row_schema *schema, const uint64_t *row)
{
    bool fits = put_words(out, row, 1);
    for (size_t cell = 1, width = schema->width; fits && cell < width; cell++) {
        if (schema->kinds[cell] == CELL_NUMBER)
            fits = put_words(out, &row[cell], 1);
        else if (schema->kinds[cell] == CELL_HIGH)
            out->next[-1] = (uint32_t)out->next[-1] | row[cell] << 32;
        else
            fits = put_string(out, row[cell], schema->kinds[cell]);
    }
    return fits;
}

static bool add_record(struct assembly *out, const struct row_schema *schema, const uint64_t *row)
{
    uint64_t *head = out->next;
    out->ticks += row[0];
    if (!out->run || !put_cells(out, schema, row) || out->next - head > WAKE_RECORD_WORDS_MAX)
        return false;
    *head = wake_head(schema->id, (size_t)(out->next - head), out->ticks);
    out->run->records += schema->id >= WAKE_ID_FIRST_SITE;
    return true;
}

static struct wake_context context_of(struct assembly *out, const uint64_t *row)
{
    out->ticks = row[0];
    return (struct wake_context){(uint32_t)(row[CONTEXT_THREAD] >> 32),
                                 (uint32_t)row[CONTEXT_THREAD], row[CONTEXT_COUNTER],
                                 row[CONTEXT_NS], row[CONTEXT_SCALE]};
}

static bool add_context(struct assembly *out, const uint64_t *row)
{
    uint64_t words[WAKE_CONTEXT_WORDS] = {wake_head(WAKE_ID_CONTEXT, WAKE_CONTEXT_WORDS, 0)};
    struct wake_context context = context_of(out, row);
    memcpy(words + 1, &context, sizeof context);
    return out->run && put_words(out, words, WAKE_CONTEXT_WORDS);
}

static size_t place_of_next(const struct assembly *out)
{
    return (size_t)(out->next - out->batch->words);
}

static void close_run(struct assembly *out)
{
    if (out->run)
        out->run->words = place_of_next(out) - out->run->first;
}

/* A spare word goes before each run, so that even empty ones can be sorted by `first`. */
static bool add_run(struct assembly *out, const uint64_t *row)
{
    close_run(out);
    if (!pay(out, RUN_COST - 1) || !put_words(out, row, 1))
        return false;
    out->run = batch_add_run(out->batch);
    *out->run = (struct run){.stream = (uint32_t)row[RUN_STREAM],
                             .context = context_of(out, row),
                             .lost = row[RUN_LOST],
                             .first = place_of_next(out)};
    return true;
}

/* A notice of a newer kind is passed over. */
static bool add_notice(struct assembly *out, const uint64_t *row, size_t width)
{
    const uint64_t *text = find_string(out->dictionary, row[NOTICE_TEXT]);
    if (!pay(out, NOTICE_COST) || !text || *text >= sizeof((struct notice *)0)->text ||
        row[NOTICE_KIND] < EVENT_LOST)
        return false;
    if (row[NOTICE_KIND] > EVENT_SKIPPED)
        return true;
    struct notice *notice = batch_add_notice(out->batch);
    *notice = (struct notice){.kind = (enum event_kind)row[NOTICE_KIND],
                              .counter = row[NOTICE_COUNTER],
                              .ns = row[NOTICE_NS],
                              .count = row[NOTICE_COUNT],
                              .pid = (uint32_t)row[NOTICE_PID],
                              .site_id = (uint32_t)row[NOTICE_SITE],
                              .signal = (uint8_t)row[NOTICE_SIGNAL]};
    if (width > NOTICE_IS_LATER) {
        notice->from_ns = row[NOTICE_FROM_NS];
        notice->is_later = row[NOTICE_IS_LATER];
    }
    if (width > NOTICE_TOPIC) {
        notice->tid = (uint32_t)row[NOTICE_TID];
        notice->topic = row[NOTICE_TOPIC];
    }
    memcpy(notice->text, text + 1, *text);
    return true;
}

static bool add_row(struct assembly *out, struct row_schema *schema, uint64_t *row)
{
    for (size_t cell = 0; schema->refers_back && cell < schema->width; cell++)
        if (back_references_of(schema)[cell])
            row[cell] += *(row + cell - back_references_of(schema)[cell]);
    if (schema->id > SCHEMA_NOTICE)
        return add_record(out, schema, row);
    if (schema->id == SCHEMA_NOTICE)
        return add_notice(out, row, schema->width);
    return schema->id == SCHEMA_RUN ? add_run(out, row) : add_context(out, row);
}

/* The hot path: short rows of numbers, for as long as they last. Each copy may overshoot. */
static void add_plain_records(struct assembly *out, const struct decoder *decoder)
{
    const uint32_t *order = out->order, *end = decoder->order + decoder->row_count;
    struct row_schema *const *schemas = decoder->schemas;
    uint64_t *row = out->row, *next = out->next, *limit = out->limit, ticks = out->ticks;
    for (; order < end && limit - next >= QUICK_CELLS; order++) {
        const struct row_schema *schema = schemas[*order];
        const uint32_t words = schema->quick_width;
        if (words > QUICK_CELLS)
            break;
        for (size_t cell = 1; cell < QUICK_CELLS; cell++)
            memcpy((char *)next + schema->quick[cell].offset, &row[cell], sizeof *row);
        ticks += *row;
        *next = wake_head(schema->id, words, ticks);
        next += words;
        row += schema->width;
    }
    out->run->records += (uint64_t)(order - out->order);
    out->order = order;
    out->row = row;
    out->next = next;
    out->ticks = ticks;
}

/* No less than the rows can cost, so that a small block does not take the memory of the largest. */
static size_t words_at_most(const struct decoder *decoder)
{
    uint64_t words = 0;
    for (size_t i = 0; i < decoder->schema_count; i++) {
        const struct row_schema *schema = decoder->schemas[i];
        uint64_t each = schema->id <= SCHEMA_NOTICE ? NOTICE_COST : schema->width;
        for (size_t cell = 1; cell < schema->width; cell++)
            each += is_number_cell(schema, cell) ? 0 : decoder->dictionary.longest;
        words += each * schema->rows;
    }
    return words < BLOCK_WORDS_MAX ? words : BLOCK_WORDS_MAX;
}

static bool assemble(struct decoder *decoder, struct batch *batch)
{
    size_t room = words_at_most(decoder);
    uint64_t *words = batch_reserve_words(batch, room);
    struct assembly out = {.dictionary = &decoder->dictionary,
                           .order = decoder->order,
                           .row = decoder->cells + BACK_REFERENCE_MAX,
                           .batch = batch,
                           .next = words,
                           .limit = words + room};
    while (out.order < decoder->order + decoder->row_count) {
        struct row_schema *schema = decoder->schemas[*out.order++];
        if (!add_row(&out, schema, out.row))
            return false;
        out.row += schema->width;
        if (out.run)
            add_plain_records(&out, decoder);
    }
    close_run(&out);
    batch->word_count = place_of_next(&out);
    return true;
}

bool decoder_read(struct decoder *decoder, struct byte_cursor *body, struct batch *batch)
{
    if (!decoder->cells)
        allocate(decoder);
    struct byte_cursor *sections = decoder->columns.sections;
    decoder->columns.gaps.count = 0;
    size_t run_count = batch->run_count, notice_count = batch->notice_count;
    if (split_sections(body, sections) &&
        dictionary_read(&decoder->dictionary, &sections[SECTION_DICTIONARY]) &&
        read_schemas(decoder) && read_order(decoder) && read_columns(decoder) &&
        assemble(decoder, batch))
        return true;
    batch->run_count = run_count;
    batch->notice_count = notice_count;
    return false;
}

void decoder_free(struct decoder *decoder)
{
    free(decoder->cells);
    free(decoder->column);
    free(decoder->order);
    free(decoder->rows);
    free((void *)decoder->schemas);
    free(decoder->schema_space);
    dictionary_free(&decoder->dictionary);
}
