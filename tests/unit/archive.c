/* Made-up traces go through the archive's writer, and must read back as the same lines. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/hash.h"
#include "tool/archive/decoder.h"
#include "tool/archive/writer.h"
#include "tool/targets/resolve.h"

enum { STREAMS = 3, SITES = 300, RECORDS_MAX = 150000, PAYLOAD_MAX = 600 };
#define START_NS UINT64_C(1700000000000000000)

/* `cells` spells the payload: i an int, l a word, s a string. */
static const struct {
    const char *format, *cells;
} formats[] = {{"nothing", ""},           {"%d %u %#x", "iii"},   {"%p %ld", "ll"},
               {"%s=%*d", "sii"},         {"%.*s|%s|%g", "issl"}, {"%llx %c %hd", "lii"},
               {"%d but more", "ilsslli"}};
enum { FORMATS = sizeof formats / sizeof *formats };

struct model {
    char folder[32], path[64];
    uint64_t random, counter, recent;
    struct site_table sites;
    struct wake_context contexts[STREAMS];
    struct wake_buffer streams[STREAMS];
    uint64_t lines[RECORDS_MAX], times[RECORDS_MAX];
    size_t count;
    uint64_t (*draw_gap)(struct model *model); /* NULL for a mix of short and long ones */
    bool is_flood, is_hurried;
    uint64_t rotate_size; /* which also bounds a block */
};

static uint64_t draw(struct model *model)
{
    return wake_hash_word(wake_hash_word(0, ++model->random), 1);
}

/* Each argument of each site has one habit, so that every predictor gets its turn. */
static uint64_t draw_number(struct model *model, size_t habit)
{
    uint64_t any = draw(model);
    const uint64_t by_habit[] = {42,
                                 model->count,
                                 any,
                                 any % 7 - 3,
                                 any % 60 ? 1 : any,
                                 any % 90 ? any % 200 - 5000 : any,
                                 any << 63,
                                 model->recent,
                                 (any % 900) << 4,
                                 wake_hash_word(1, any % 9),
                                 INT64_MAX + any % 2};
    return model->recent = by_habit[habit % (sizeof by_habit / sizeof *by_habit)];
}

static size_t draw_string(struct model *model, uint64_t *words)
{
    uint64_t choice = draw(model), length = choice % 500 ? choice % 20 : choice % 1000;
    const uint64_t flags[] = {0, 0, 0, WAKE_STRING_CUT, WAKE_STRING_NAMED | WAKE_STRING_SIGNED};
    words[0] = choice % 31 ? length | flags[choice / 32 % 5] : WAKE_STRING_NULL;
    size_t count = string_words(words[0]), first = words[0] & WAKE_STRING_NAMED ? 2 : 1;
    for (size_t i = 1; i < count; i++)
        words[i] = draw(model);
    if (choice % 3)
        memset(words + first, 'a', (uint32_t)words[0]);
    return count;
}

static size_t draw_payload(struct model *model, size_t site, uint64_t *words)
{
    size_t count = 0;
    for (const char *cell = formats[site % FORMATS].cells; *cell; cell++) {
        bool is_star = cell[1] && strchr(formats[site % FORMATS].format, '*');
        uint64_t number = is_star ? draw(model) % 9 : draw_number(model, site / FORMATS + count);
        if (*cell == 's')
            count += draw_string(model, words + count);
        else
            words[count++] = *cell == 'i' ? (uint32_t)number | draw(model) << 32 : number;
    }
    return count;
}

static uint64_t hash_line(const struct wake_entry *entry)
{
    char space[4096];
    WAKE_SCOPED_BUFFER line = WAKE_BUFFER_IN(space);
    wake_render_line(&line, entry, 0);
    return wake_hash_bytes(entry->words, line.data, line.length);
}

static void add_context(struct model *model, uint32_t stream)
{
    struct wake_context *context = &model->contexts[stream];
    uint64_t head = wake_head(WAKE_ID_CONTEXT, WAKE_CONTEXT_WORDS, 0);
    *context = (struct wake_context){7, 10 + stream, model->counter, START_NS + model->counter / 2,
                                     UINT64_C(1) << 31};
    put_bytes(&model->streams[stream], &head, sizeof head);
    put_bytes(&model->streams[stream], context, sizeof *context);
}

static void add_record(struct model *model)
{
    uint32_t stream = (uint32_t)(model->count / 5 % STREAMS);
    size_t site = draw(model) % (draw(model) % 4 ? 70 : SITES);
    if (model->is_flood && draw(model) % 100)
        site = 1;
    if (!model->streams[stream].length || draw(model) % 100 == 0)
        add_context(model, stream);
    model->counter += model->draw_gap ? model->draw_gap(model)
                                      : 4 + draw(model) % (draw(model) % 50 ? 100 : 100000);

    const struct wake_context *context = &model->contexts[stream];
    uint64_t words[1 + PAYLOAD_MAX], ticks = model->counter - context->counter;
    uint32_t id = WAKE_ID_FIRST_SITE + (uint32_t)site;
    struct wake_entry entry = {.site = &site_table_find(&model->sites, id)->info,
                               .payload = words + 1,
                               .words = draw_payload(model, site, words + 1),
                               .ns = wake_context_ns(context, ticks),
                               .pid = context->pid,
                               .tid = context->tid};
    words[0] = wake_head(id, 1 + entry.words, ticks);
    put_bytes(&model->streams[stream], words, (1 + entry.words) * sizeof *words);
    model->times[model->count] = entry.ns;
    model->lines[model->count++] = hash_line(&entry);
}

static void take_streams(struct model *model, uint32_t first, struct batch *batch)
{
    batch_clear(batch);
    for (uint32_t stream = first; stream < STREAMS; stream++) {
        struct wake_buffer *bytes = &model->streams[stream];
        size_t words = bytes->length / sizeof(uint64_t);
        if (!words)
            continue;
        memcpy(batch_reserve_words(batch, words), bytes->data, bytes->length);
        *batch_add_run(batch) =
            (struct run){.stream = stream, .first = batch->word_count, .words = words};
        batch->word_count += words;
        bytes->length = 0;
    }
}

/* Each batch is a block. In every other one the first stream is a straggler. */
static void write_archive(struct model *model, size_t batches, size_t records_each)
{
    struct archive_writer *writer = NULL;
    struct source_trace source_trace = {.sites = &model->sites};
    struct batch batch = {0};
    struct archive_options options = {.path = model->path, .rotate_size = model->rotate_size};
    assert_int_equal(archive_create(&options, &writer), 0);
    for (size_t left = batches; left--;) {
        for (size_t i = 0; i < records_each; i++)
            add_record(model);
        take_streams(model, left % 2, &batch);
        if (model->is_hurried)
            archive_hurry(writer);
        archive_add_batch(writer, &source_trace, &batch);
        archive_flush(writer);
    }
    archive_finish(writer, (struct notice){.kind = EVENT_END, .ns = UINT64_MAX, .text = "done"});
    assert_int_equal(archive_close(writer), STATUS_DONE);
    batch_free(&batch);
    source_trace_free(&source_trace);
}

struct outcome {
    size_t first, last, records, ends;
    uint64_t lost;
    bool damaged;
};

/* Fails unless the records that it finds are some of the model's, in the model's order. */
static struct outcome read_archive(const struct model *model, struct reading reading)
{
    struct target *target = NULL;
    struct outcome outcome = {0};
    struct event event;
    assert_int_equal(target_open_file(model->path, &target), STATUS_DONE);
    assert_int_equal(target->kind->start(target, &reading), STATUS_DONE);
    for (size_t at = 0; target->kind->next(target, &event) == NEXT_EVENT;) {
        outcome.ends += event.kind == EVENT_END;
        outcome.lost += event.kind == EVENT_LOST ? event.count : 0;
        if (!event_is_record(&event))
            continue;
        while (at < model->count && model->times[at] < event.entry.ns)
            at++;
        assert_true(at < model->count && model->lines[at] == hash_line(&event.entry));
        outcome.first = outcome.records++ ? outcome.first : at;
        outcome.last = at++;
    }
    outcome.damaged = target->damaged;
    target->kind->close(target);
    return outcome;
}

static void every_record_returns_in_order_of_time(void **state)
{
    struct model *model = *state;
    write_archive(model, 10, 15000);
    struct outcome outcome = read_archive(model, (struct reading){0});
    assert_int_equal(outcome.records, model->count);
    assert_int_equal(outcome.ends, 1);
    assert_false(outcome.damaged);
}

/* Returns the size of the archive. */
static off_t write_and_read_back(struct model *model, size_t records)
{
    struct stat file;
    unlink(model->path);
    model->count = model->random = 0;
    write_archive(model, 1, records);
    assert_int_equal(read_archive(model, (struct reading){0}).records, records);
    assert_int_equal(stat(model->path, &file), 0);
    return file.st_size;
}

static void a_flood_returns_whole_from_a_writer_in_a_hurry(void **state)
{
    struct model *model = *state;
    model->is_flood = model->is_hurried = true;
    write_and_read_back(model, 60000);
}

static uint64_t draw_gap_in_steps(struct model *model)
{
    return 49 * (100 + draw(model) % 64);
}

static uint64_t draw_short_gap(struct model *model)
{
    return 100 + draw(model) % 64;
}

static void the_steps_of_a_coarse_counter_take_no_room(void **state)
{
    enum { RECORDS = 20000 };
    struct model *model = *state;
    model->draw_gap = draw_short_gap;
    off_t plain = write_and_read_back(model, RECORDS);
    model->draw_gap = draw_gap_in_steps;
    assert_in_range(write_and_read_back(model, RECORDS), 1, plain + RECORDS / 10);
}

static uint64_t draw_new_gap(struct model *model)
{
    return 4 + 2 * model->count;
}

static void a_block_may_have_more_gaps_than_a_table_holds(void **state)
{
    struct model *model = *state;
    model->is_flood = true;
    model->draw_gap = draw_new_gap;
    write_and_read_back(model, GAPS_MAX + 2000);
}

static void a_batch_larger_than_a_block_is_kept_whole(void **state)
{
    struct model *model = *state;
    write_archive(model, 1, 100000);
    assert_int_equal(read_archive(model, (struct reading){0}).records, model->count);
}

static void a_batch_of_many_blocks_returns_in_order(void **state)
{
    struct model *model = *state;
    model->is_flood = true;
    model->rotate_size = 200000;
    write_and_read_back(model, 20000);
}

static void count_nothing(void *context, uint32_t pid, uint32_t tid, uint64_t records)
{
    (void)context, (void)pid, (void)tid, (void)records;
}

static void a_tail_is_found_before_older_blocks(void **state)
{
    struct model *model = *state;
    struct archive_writer *writer = NULL;
    struct source_trace source_trace = {.sites = &model->sites};
    struct batch batches[8] = {{0}};
    static const size_t order[] = {0, 1, 7, 2, 3, 4, 5, 6};
    for (size_t i = 0; i < 8; i++) {
        while (model->count < 30 * (i + 1))
            add_record(model);
        take_streams(model, 0, &batches[i]);
    }
    /* The latest records are in other lanes of the same threads. */
    for (size_t i = 0; i < batches[7].run_count; i++)
        batches[7].runs[i].stream += STREAMS;
    assert_int_equal(archive_create(&(struct archive_options){.path = model->path}, &writer), 0);
    for (size_t i = 0; i < 8; i++) {
        archive_add_batch(writer, &source_trace, &batches[order[i]]);
        archive_flush(writer);
        batch_free(&batches[order[i]]);
    }
    archive_end(writer);
    assert_int_equal(archive_close(writer), STATUS_DONE);
    source_trace_free(&source_trace);

    struct reading readings[] = {{.tail = 1}, {.thread_tail = 1, .count_skipped = count_nothing}};
    for (size_t i = 0; i < 2; i++) {
        struct outcome outcome = read_archive(model, readings[i]);
        assert_int_equal(outcome.last, model->count - 1);
        assert_true(outcome.records < model->count);
    }
}

static void seeking_skips_blocks_but_none_that_is_wanted(void **state)
{
    struct model *model = *state;
    const size_t each = 50;
    write_archive(model, 40, each);
    for (size_t wanted = 1; wanted <= model->count; wanted += 133) {
        struct reading readings[] = {{.tail = wanted},
                                     {.since_ns = model->times[model->count - wanted]}};
        for (size_t i = 0; i < 2; i++) {
            struct outcome outcome = read_archive(model, readings[i]);
            assert_in_range(outcome.records, wanted, wanted + 3 * each);
            assert_true(outcome.first <= model->count - wanted);
            assert_false(outcome.damaged);
        }
    }
}

static void any_cut_is_noticed_and_leaves_whole_records(void **state)
{
    struct model *model = *state;
    write_archive(model, 4, 12);
    int fd = open(model->path, O_RDWR | O_CLOEXEC);
    size_t before = model->count;
    for (off_t size = lseek(fd, 0, SEEK_END) - 1; size >= 8; size -= size < 50 ? 1 : 29) {
        assert_int_equal(ftruncate(fd, size), 0);
        struct outcome outcome = read_archive(model, (struct reading){0});
        assert_true(outcome.damaged);
        assert_true(outcome.records <= before);
        assert_true(before - outcome.records <= 24);
        before = outcome.records;
    }
    close(fd);
}

/* The name is given once, and then changes in the middle of a run that needs several blocks. */
static void every_block_starts_with_the_thread_record_in_force(void **state)
{
    enum { RECORDS = 4000 };
    struct model *model = *state;
    struct batch batch = {0};
    uint64_t *next = batch_reserve_words(&batch, RECORDS + 4);
    for (uint64_t i = 0; i < RECORDS; i++) {
        if (i % (RECORDS / 2) == 0) {
            *next++ = wake_head(WAKE_ID_TAGS, 2, 0);
            *next++ = 1 + i;
        }
        *next++ = wake_head(WAKE_ID_FIRST_SITE, 1, i);
    }
    struct run run = {.context = {7, 8, 0, START_NS, 1}, .words = RECORDS + 4};
    struct source_trace source = {.sites = &model->sites};
    struct catalog catalog = {0};
    struct encoder *encoder = must_allocate(1, sizeof *encoder);
    struct decoder *decoder = must_allocate(1, sizeof *decoder);
    struct packed_block packed = {0};
    struct batch read = {0};
    size_t seen = 0, blocks = 0;
    for (encoder_open(encoder, &catalog, 300); run.words; blocks++) {
        uint8_t body[4096];
        encoder_add_run(encoder, &source, &batch, &run);
        encoder_seal(encoder, &packed, false);
        size_t start = sizeof packed.header + packed.header.summary;
        if (packed.bytes.length - start == packed.header.size)
            memcpy(body, packed.bytes.data + start, packed.header.size);
        else
            ZSTD_decompress(body, sizeof body, packed.bytes.data + start,
                            packed.bytes.length - start);
        batch_clear(&read);
        assert_true(
            decoder_read(decoder, &(struct byte_cursor){body, packed.header.size, false}, &read));
        struct wake_record_walk walk = batch_walk(&read, read.runs);
        uint64_t name = 0;
        for (struct wake_record record; wake_walk_next(&walk, &record);) {
            if (record.id == WAKE_ID_TAGS) {
                name = record.words[1];
                continue;
            }
            assert_int_equal(record.ticks, seen);
            assert_int_equal(name, seen++ < RECORDS / 2 ? 1 : 1 + RECORDS / 2);
        }
    }
    assert_int_equal(seen, RECORDS);
    assert_true(blocks > 10);
    encoder_close(encoder);
    decoder_free(decoder);
    free(encoder);
    free(decoder);
    catalog_free(&catalog);
    packed_block_free(&packed);
    source_trace_free(&source);
    batch_free(&batch);
    batch_free(&read);
}

static void flip(int fd, off_t offset)
{
    unsigned char byte = 0;
    assert_int_equal(pread(fd, &byte, 1, offset), 1);
    byte ^= 0x10;
    assert_int_equal(pwrite(fd, &byte, 1, offset), 1);
}

static void a_bad_byte_costs_one_block_whose_records_are_counted(void **state)
{
    struct model *model = *state;
    write_archive(model, 4, 12);
    int fd = open(model->path, O_RDWR | O_CLOEXEC);
    for (off_t at = lseek(fd, 0, SEEK_END) - 1; at >= (off_t)sizeof(struct archive_header);
         at -= 31) {
        flip(fd, at);
        struct outcome outcome = read_archive(model, (struct reading){0});
        assert_true(outcome.damaged);
        assert_true(outcome.records >= model->count - 24);
        assert_int_equal(outcome.records + outcome.lost, model->count);
        flip(fd, at);
    }
    close(fd);
}

static int set_up(void **state)
{
    struct model *model = *state = must_allocate(1, sizeof *model);
    snprintf(model->folder, sizeof model->folder, "archive-XXXXXX");
    assert_non_null(mkdtemp(model->folder));
    snprintf(model->path, sizeof model->path, "%s/test.wakez", model->folder);
    for (uint32_t i = 0; i < SITES; i++) {
        struct wake_site_info info = {"a.c",
                                      "f",
                                      "a",
                                      formats[i % FORMATS].format,
                                      "",
                                      .line = i + 1,
                                      .level = WAKE_LEVEL_INFO,
                                      .detail = 1};
        site_table_bind(&model->sites, WAKE_ID_FIRST_SITE + i,
                        site_table_intern(&model->sites, &info, ""));
    }
    return 0;
}

static int tear_down(void **state)
{
    struct model *model = *state;
    unlink(model->path);
    rmdir(model->folder);
    for (size_t i = 0; i < STREAMS; i++)
        wake_buffer_free(&model->streams[i]);
    site_table_free(&model->sites);
    free(model);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static void a_walk_tells_reserved_ids_from_damage(void **state)
{
    (void)state;
    const uint64_t words[] = {wake_head(WAKE_ID_CONTEXT, WAKE_CONTEXT_WORDS, 0),
                              0,
                              1000,
                              0,
                              0,
                              wake_head(3, 2, 1),
                              0,
                              wake_head(WAKE_ID_FIRST_SITE, 1, 2),
                              wake_head(WAKE_ID_CONTEXT, 1, 3),
                              wake_head(WAKE_ID_FIRST_SITE, 3, 4),
                              0};
    const enum wake_record_kind kinds[] = {WAKE_RECORD_RESERVED, WAKE_RECORD_SITE,
                                           WAKE_RECORD_MALFORMED, WAKE_RECORD_TORN};
    struct wake_record_walk walk =
        wake_walk_of(words, sizeof words / sizeof *words, (struct wake_context){0});
    struct wake_record record = {0};
    assert_true(wake_walk_next(&walk, &record));
    assert_int_equal(record.kind, WAKE_RECORD_CONTEXT);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        assert_true(wake_walk_next(&walk, &record));
        assert_int_equal(record.kind, kinds[i]);
        assert_int_equal(record.counter, 1001 + i);
    }
    assert_false(wake_walk_next(&walk, &record));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_tells_reserved_ids_from_damage),
        TEST(every_record_returns_in_order_of_time),
        TEST(a_flood_returns_whole_from_a_writer_in_a_hurry),
        TEST(the_steps_of_a_coarse_counter_take_no_room),
        TEST(a_block_may_have_more_gaps_than_a_table_holds),
        TEST(a_batch_larger_than_a_block_is_kept_whole),
        TEST(a_batch_of_many_blocks_returns_in_order),
        TEST(a_tail_is_found_before_older_blocks),
        TEST(seeking_skips_blocks_but_none_that_is_wanted),
        TEST(every_block_starts_with_the_thread_record_in_force),
        TEST(any_cut_is_noticed_and_leaves_whole_records),
        TEST(a_bad_byte_costs_one_block_whose_records_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
