#include "tool/archive/encoder.h"

#include <stdlib.h>

static void start_block(struct encoder *encoder)
{
    for (size_t i = 0; i < encoder->form_count; i++)
        encoder->forms[i]->rows = 0;
    encoder->words = encoder->row_count = encoder->form_count = 0;
    encoder->cell_count = ECHO_MAX;
    encoder->totals = (struct block_totals){.first_counter = UINT64_MAX};
    dictionary_clear(&encoder->dictionary);
}

/* Each row counts as a word or more for each cell, so that the hot path need check no room. */
void encoder_open(struct encoder *encoder, struct catalog *catalog, size_t word_limit)
{
    encoder->catalog = catalog;
    encoder->word_limit = word_limit;
    encoder->cells = must_allocate(ECHO_MAX + BLOCK_WORDS_MAX, sizeof *encoder->cells);
    encoder->order = must_allocate(BLOCK_WORDS_MAX, sizeof *encoder->order);
    encoder->rows = must_allocate(BLOCK_WORDS_MAX, sizeof *encoder->rows);
    encoder->forms = (struct form **)must_allocate(BLOCK_WORDS_MAX, sizeof(struct form *));
    for (uint32_t id = FORM_RUN; id <= FORM_NOTICE; id++)
        encoder->fixed[id] = form_of_no_site(id);
    start_block(encoder);
}

void encoder_close(struct encoder *encoder)
{
    for (uint32_t id = FORM_RUN; id <= FORM_NOTICE; id++)
        forms_free(encoder->fixed[id]);
    free(encoder->cells);
    free(encoder->order);
    free(encoder->rows);
    free((void *)encoder->forms);
    dictionary_free(&encoder->dictionary);
    column_writer_free(&encoder->columns);
    roster_free(&encoder->roster);
}

static inline uint32_t count_row(struct encoder *encoder, struct form *form)
{
    if (!form->rows++) {
        form->place = (uint32_t)encoder->form_count;
        encoder->forms[encoder->form_count++] = form;
    }
    return form->place;
}

static uint64_t *add_row(struct encoder *encoder, struct form *form, size_t cost)
{
    uint64_t *row = encoder->cells + encoder->cell_count;
    encoder->order[encoder->row_count++] = count_row(encoder, form);
    encoder->cell_count += form->width;
    encoder->words += cost;
    return row;
}

static void note_time(struct block_totals *totals, uint64_t counter, uint64_t ns)
{
    totals->first_counter = counter < totals->first_counter ? counter : totals->first_counter;
    totals->last_counter = counter > totals->last_counter ? counter : totals->last_counter;
    totals->latest_ns = ns > totals->latest_ns ? ns : totals->latest_ns;
}

static void note_ticks(struct encoder *encoder, const struct wake_context *context, uint64_t ticks)
{
    note_time(&encoder->totals, context->counter + ticks, wake_context_ns(context, ticks));
}

/* NULL if the trace has no such site. */
static struct form *find_form(struct encoder *encoder, struct feed *feed, uint32_t id)
{
    const struct site *site = id >= WAKE_ID_FIRST_SITE ? site_table_find(feed->sites, id) : NULL;
    if (!site)
        return NULL;
    feed->forms = (struct form **)must_grow((void *)feed->forms, &feed->capacity, id + (size_t)1,
                                            sizeof(struct form *));
    if (!feed->forms[id])
        feed->forms[id] = catalog_use(encoder->catalog, site);
    return feed->forms[id];
}

/* The upper half of an int's word is garbage; its sign there keeps small negatives near zero. */
static inline uint64_t clean_number(uint64_t word, uint8_t kind)
{
    return kind == CELL_INT ? (uint64_t)(int64_t)(int32_t)word : word;
}

/* False if the payload does not have this form. */
static bool fill_row(struct encoder *encoder, const struct form *form, const uint64_t *payload,
                     size_t left)
{
    uint64_t *row = encoder->cells + encoder->cell_count;
    if (!form->next) {
        row[1] = dictionary_add(&encoder->dictionary, left * sizeof *payload, payload);
        return true;
    }
    for (size_t i = 1; i < form->width; i++) {
        bool is_string = form->kinds[i] == CELL_STRING;
        size_t words = left && is_string ? string_words(*payload) : 1;
        if (words > left)
            return false;
        row[i] = is_string ? dictionary_add(&encoder->dictionary, *payload, payload + 1)
                           : clean_number(*payload, form->kinds[i]);
        payload += words;
        left -= words;
    }
    return left == 0;
}

/* Where the encoder stands in a run. */
struct walk {
    const uint64_t *next, *end;
    uint64_t ticks; /* of the last record */
};

static void add_any_record(struct encoder *encoder, struct form *form, struct walk *walk)
{
    size_t words = wake_head_words(*walk->next);
    uint64_t ticks = wake_head_ticks(*walk->next);
    while (!fill_row(encoder, form, walk->next + 1, words - 1))
        form = form->next;
    *add_row(encoder, form, words + 1) = ticks - walk->ticks;
    encoder->totals.records++;
    walk->ticks = ticks;
    walk->next += words;
}

typedef uint64_t word_pair __attribute__((vector_size(16), aligned(8), may_alias));

/* As clean_number, for two cells at once and without a branch. */
static inline void clean_pair(uint64_t *cells, const uint64_t *words, const uint64_t *signs)
{
    word_pair sign = *(const word_pair *)signs;
    *(word_pair *)cells = ((*(const word_pair *)words & (sign + sign - 1)) ^ sign) - sign;
}

/*
 * The hot path: short records of numbers alone, for as long as they last. Each is copied as if it
 * had QUICK_CELLS words, and the next row overwrites what was too much.
 */
static void add_quick_records(struct encoder *encoder, const struct feed *feed, struct walk *walk)
{
    struct form *const *forms = feed->forms;
    const size_t known = feed->capacity, room = encoder->word_limit - encoder->words;
    const size_t left = (size_t)(walk->end - walk->next);
    if (left < QUICK_CELLS || room < QUICK_CELLS)
        return;
    const uint64_t *next = walk->next, *last = next + (left < room ? left : room) - QUICK_CELLS;
    uint64_t *row = encoder->cells + encoder->cell_count, before = walk->ticks;
    uint32_t *order = encoder->order + encoder->row_count;
    while (next <= last) {
        const uint64_t head = *next;
        struct form *form = wake_head_id(head) < known ? forms[wake_head_id(head)] : NULL;
        if (!form || !form->rows || wake_head_words(head) != form->quick_width)
            break;
        const size_t words = wake_head_words(head);
        form->rows++;
        *order++ = form->place;
        clean_pair(row, next, form->signs);
        clean_pair(row + 2, next + 2, form->signs + 2);
        row[0] = wake_head_ticks(head) - before;
        before = wake_head_ticks(head);
        row += words;
        next += words;
    }
    size_t words = (size_t)(next - walk->next);
    size_t rows = (size_t)(order - encoder->order) - encoder->row_count;
    encoder->words += words;
    encoder->cell_count += words;
    encoder->row_count += rows;
    encoder->totals.records += rows;
    walk->next = next;
    walk->ticks = before;
}

static bool at_context(const struct walk *walk)
{
    return walk->end - walk->next >= WAKE_CONTEXT_WORDS &&
           wake_head_id(*walk->next) == WAKE_ID_CONTEXT &&
           wake_head_words(*walk->next) == WAKE_CONTEXT_WORDS;
}

/* The row takes the ticks of the next record, which are far larger than any gap between two. */
static uint64_t *add_context(struct encoder *encoder, const struct feed *feed, uint32_t id,
                             const struct wake_context *context, struct walk *walk)
{
    if (feed->program)
        roster_add(&encoder->roster, context->pid, feed->program->name, feed->program->start_ns);
    uint64_t *row = add_row(encoder, encoder->fixed[id], RUN_COST);
    bool has_record = walk->next < walk->end && !at_context(walk);
    row[0] = walk->ticks = has_record ? wake_head_ticks(*walk->next) : 0;
    row[CONTEXT_THREAD] = (uint64_t)context->pid << 32 | context->tid;
    row[CONTEXT_COUNTER] = context->counter;
    row[CONTEXT_NS] = context->ns;
    row[CONTEXT_SCALE] = context->scale;
    if (has_record)
        note_ticks(encoder, context, walk->ticks);
    return row;
}

static void take_context(struct wake_context *context, struct walk *walk)
{
    memcpy(context, walk->next + 1, sizeof *context);
    walk->next += WAKE_CONTEXT_WORDS;
}

static void open_run(struct encoder *encoder, const struct feed *feed, struct run *run,
                     struct walk *walk)
{
    while (!run->lost && at_context(walk))
        take_context(&run->context, walk);
    uint64_t *row = add_context(encoder, feed, FORM_RUN, &run->context, walk);
    row[RUN_STREAM] = (uint32_t)(feed->first_stream + run->stream);
    row[RUN_LOST] = run->lost;
    encoder->totals.missing += run->lost;
    if (run->lost)
        note_ticks(encoder, &run->context, 0);
    run->lost = 0;
}

/* A record that cannot be read is passed over, and counted when its run ends. */
static void add_record(struct encoder *encoder, struct feed *feed, struct walk *walk)
{
    size_t words = wake_head_words(*walk->next);
    uint32_t id = wake_head_id(*walk->next);
    struct form *form =
        id < feed->capacity && feed->forms[id] ? feed->forms[id] : find_form(encoder, feed, id);
    if (!words || words > (size_t)(walk->end - walk->next))
        walk->next = walk->end;
    else if (!form)
        walk->next += words;
    else
        add_any_record(encoder, form, walk);
}

static void add_records(struct encoder *encoder, struct feed *feed, struct wake_context *context,
                        struct walk *walk)
{
    while (walk->next < walk->end && !encoder_is_full(encoder)) {
        if (at_context(walk)) {
            take_context(context, walk);
            add_context(encoder, feed, FORM_CONTEXT, context, walk);
            continue;
        }
        do {
            add_record(encoder, feed, walk);
            if (!encoder_is_full(encoder))
                add_quick_records(encoder, feed, walk);
        } while (walk->next < walk->end && !encoder_is_full(encoder) && !at_context(walk));
        note_ticks(encoder, context, walk->ticks);
        if (context->counter + walk->ticks > feed->last_counter)
            feed->last_counter = context->counter + walk->ticks;
    }
}

void encoder_add_run(struct encoder *encoder, struct feed *feed, const struct batch *batch,
                     struct run *run)
{
    static const uint64_t nothing;
    const uint64_t *first = run->words ? batch->words + run->first : &nothing;
    struct walk walk = {first, first + run->words, 0};
    uint64_t records_before = encoder->totals.records;
    open_run(encoder, feed, run, &walk);
    add_records(encoder, feed, &run->context, &walk);

    uint64_t taken = encoder->totals.records - records_before;
    run->records -= taken < run->records ? taken : run->records;
    run->first += (size_t)(walk.next - first);
    run->words -= (size_t)(walk.next - first);
    if (!run->words) {
        run->lost = run->records;
        run->records = 0;
    }
}

void encoder_add_notice(struct encoder *encoder, struct feed *feed, const struct notice *notice)
{
    const struct form *site = feed ? find_form(encoder, feed, notice->site_id) : NULL;
    uint64_t text[sizeof notice->text / sizeof(uint64_t)];
    memcpy(text, notice->text, sizeof text);

    uint64_t *row = add_row(encoder, encoder->fixed[FORM_NOTICE], NOTICE_COST);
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
    if (notice->kind == EVENT_LOST || notice->kind == EVENT_LIMITED)
        encoder->totals.missing += notice->count;
    note_time(&encoder->totals, notice->counter, notice->ns);
}

static void describe_forms(struct encoder *encoder)
{
    struct wake_buffer *heads = &encoder->columns.sections[SECTION_HEADS];
    put_number(heads, encoder->row_count);
    put_number(heads, encoder->form_count);
    uint64_t before = 0;
    for (size_t i = 0; i < encoder->form_count; i++) {
        const struct form *form = encoder->forms[i];
        put_signed(heads, form->id - before);
        put_number(heads, form->width);
        for (size_t cell = 1; cell < form->width; cell++)
            put_number(heads, form->kinds[cell] == CELL_INT ? CELL_NUMBER : form->kinds[cell]);
        before = form->id;
    }
}

static void write_columns(struct encoder *encoder)
{
    group_rows(encoder->forms, encoder->form_count, encoder->order, encoder->row_count,
               encoder->rows);
    const uint32_t *rows = encoder->rows;
    for (size_t i = 0; i < encoder->form_count; i++) {
        const struct form *form = encoder->forms[i];
        for (size_t cell = 0; cell < form->width; cell++) {
            struct column column = {encoder->cells + cell, rows, form->rows,
                                    role_of_cell(form->id, cell)};
            column_write(&encoder->columns, &column);
        }
        rows += form->rows;
    }
}

struct block_totals encoder_seal(struct encoder *encoder, struct wake_buffer *lengths)
{
    struct wake_buffer *sections = encoder->columns.sections;
    for (size_t i = 0; i < SECTION_COUNT; i++)
        sections[i].length = 0;
    describe_forms(encoder);
    column_write_order(&encoder->columns, encoder->order, encoder->row_count, encoder->form_count);
    write_columns(encoder);
    dictionary_write(&encoder->dictionary, &sections[SECTION_DICTIONARY]);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        put_number(lengths, sections[i].length);

    struct block_totals totals = encoder->totals;
    start_block(encoder);
    return totals;
}
