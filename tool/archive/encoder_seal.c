/* Turns the rows of a block into its summary and body. */
#include "tool/archive/encoder.h"

/* In a smaller block hardly any gap comes twice. */
enum { ROWS_FOR_A_GAP_TABLE = 256 };

static void describe_schemas(struct encoder *encoder)
{
    struct wake_buffer *heads = &encoder->columns.sections[SECTION_HEADS];
    put_number(heads, encoder->row_count);
    put_number(heads, encoder->schema_count);
    uint64_t before = 0;
    for (size_t i = 0; i < encoder->schema_count; i++) {
        const struct row_schema *schema = encoder->schemas[i];
        put_signed(heads, schema->id - before);
        put_number(heads, schema->width);
        for (size_t cell = 1; cell < schema->width; cell++)
            put_number(heads, schema->kinds[cell] == CELL_INT ? CELL_NUMBER : schema->kinds[cell]);
        if (schema->id >= WAKE_ID_FIRST_SITE)
            summary_add_site(&encoder->summary, schema->id);
        before = schema->id;
    }
}

/* False if the block has too many different gaps. */
static bool collect_gaps(struct encoder *encoder)
{
    const uint64_t *row = encoder->cells + BACK_REFERENCE_MAX;
    for (size_t i = 0; i < encoder->row_count; i++) {
        const struct row_schema *schema = encoder->schemas[encoder->order[i]];
        if (role_of_cell(schema->id, 0) == COLUMN_TICKS &&
            !gap_index_add(&encoder->columns.gaps, *row))
            return false;
        row += schema->width;
    }
    return true;
}

static void prepare_gap_table(struct encoder *encoder)
{
    struct column_writer *columns = &encoder->columns;
    columns->gaps_are_stored = false;
    gap_index_clear(&columns->gaps);
    if (!columns->hurried && encoder->row_count >= ROWS_FOR_A_GAP_TABLE && collect_gaps(encoder))
        gap_index_sort(&columns->gaps);
    else
        gap_index_clear(&columns->gaps);
}

static void write_columns(struct encoder *encoder)
{
    group_rows(encoder->schemas, encoder->schema_count, encoder->order, encoder->row_count,
               encoder->rows);
    const uint32_t *rows = encoder->rows;
    for (size_t i = 0; i < encoder->schema_count; i++) {
        const struct row_schema *schema = encoder->schemas[i];
        for (size_t cell = 0; cell < schema->width; cell++) {
            struct column column = {encoder->cells + cell, rows, schema->rows,
                                    role_of_cell(schema->id, cell)};
            column_write(&encoder->columns, &column);
        }
        rows += schema->rows;
    }
}

static uint32_t commonest_schema(const struct encoder *encoder)
{
    uint32_t commonest = 0;
    for (uint32_t i = 1; i < encoder->schema_count; i++)
        if (encoder->schemas[i]->rows > encoder->schemas[commonest]->rows)
            commonest = i;
    return commonest;
}

static void fill_sections(struct encoder *encoder)
{
    struct wake_buffer *sections = encoder->columns.sections;
    for (size_t i = 0; i < SECTION_COUNT; i++)
        sections[i].length = 0;
    describe_schemas(encoder);
    column_write_order(&encoder->columns, encoder->order, encoder->row_count, encoder->schema_count,
                       commonest_schema(encoder));
    prepare_gap_table(encoder);
    write_columns(encoder);
    dictionary_write(&encoder->dictionary, &sections[SECTION_DICTIONARY]);
}

static enum compression_hint compression_hint_of(size_t section, bool hurried)
{
    if (section == SECTION_TICKS_LOW && hurried)
        return HINT_AS_IT_IS;
    if (!hurried && section != SECTION_TICKS_LOW)
        return HINT_WORTH_TIME;
    return section <= SECTION_DICTIONARY ? HINT_TEXT : HINT_NUMBERS;
}

struct block_totals encoder_seal(struct encoder *encoder, struct packed_block *block, bool hurried)
{
    struct body_part parts[2 + SECTION_COUNT] = {{&encoder->lengths, HINT_TEXT}};
    encoder->lengths.length = encoder->names.length = 0;
    encoder->columns.hurried = hurried;
    fill_sections(encoder);
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        const struct wake_buffer *section = &encoder->columns.sections[i];
        put_number(&encoder->lengths, section->length);
        parts[1 + i] = (struct body_part){section, compression_hint_of(i, hurried)};
    }
    process_names_write(&encoder->process_names, &encoder->names);
    parts[1 + SECTION_COUNT] = (struct body_part){&encoder->names, HINT_TEXT};
    if (encoder->totals.earliest_ns < encoder->summary.from_ns)
        encoder->summary.from_ns = encoder->totals.earliest_ns;
    encoder->summary.counter_span = encoder->totals.last_counter - encoder->totals.first_counter;
    summary_write(&encoder->summary, &block->summary);
    block_pack(block, BLOCK_RECORDS, parts, sizeof parts / sizeof *parts);

    struct block_totals totals = encoder->totals;
    block->header.records = (uint32_t)totals.records;
    block->header.first_counter = totals.first_counter;
    block->header.latest_ns = totals.latest_ns;
    encoder_start_block(encoder);
    return totals;
}
