/* The collector's places in a file, and what the archive has gained since that was written. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/base/hash.h"
#include "lib/os/clock.h"
#include "tool/archive/block.h"
#include "tool/archive/decoder.h"
#include "tool/archive/member.h"
#include "tool/archive/parts.h"
#include "tool/base/tree.h"
#include "tool/collector/trace_places.h"

#define CHECKPOINT_NAME ".places"
#define CHECKPOINT_DRAFT ".places.new"

enum { CHECKPOINT_VERSION = 1, STREAMS_OF_A_TRACE = 1 << 16 };

static void write_topic(const void *node, VISIT visit, void *out)
{
    const struct topic_count *count = *(struct topic_count *const *)node;
    if ((visit == postorder || visit == leaf) && count->stored) {
        put_number(out, count->stored);
        put_number(out, count->topic);
    }
}

static void write_place(const struct trace_place *place, struct wake_buffer *out)
{
    put_number(out, place->id);
    put_number(out, place->pid);
    put_text(out, place->name);
    put_number(out, place->is_done);
    twalk_r(place->topics, write_topic, out);
    put_number(out, 0);
}

static void read_place(struct trace_places *places, struct byte_cursor *in)
{
    uint64_t id = take_number(in);
    uint32_t pid = (uint32_t)take_at_most(in, UINT32_MAX);
    const char *name = take_text(in);
    in->failed |= trace_places_find(places, id) != NULL;
    if (in->failed)
        return;
    struct trace_place *place = trace_places_add(places, id, pid, name);
    place->is_done = take_number(in);
    for (uint64_t stored; (stored = take_number(in));)
        place_count(place, take_number(in), stored);
}

bool trace_places_save(const struct trace_places *places, struct archive_writer *writer)
{
    WAKE_SCOPED_BUFFER out = {0};
    archive_flush(writer);
    struct archive_position position = archive_position(writer);
    put_number(&out, CHECKPOINT_VERSION);
    put_number(&out, wake_wall_ns());
    put_bytes(&out, &position, sizeof position);
    for (size_t i = 0; i < places->count; i++)
        write_place(places->items[i], &out);
    uint64_t check = wake_hash_bytes(0, out.data, out.length);
    put_bytes(&out, &check, sizeof check);
    int fd = private_open(CHECKPOINT_DRAFT, O_WRONLY | O_CREAT | O_TRUNC);
    if (fd < 0)
        return false;
    bool is_whole = write(fd, out.data, out.length) == (ssize_t)out.length;
    return close(fd) == 0 && is_whole && rename(CHECKPOINT_DRAFT, CHECKPOINT_NAME) == 0;
}

static bool read_checkpoint(struct trace_places *places, struct archive_position *position)
{
    WAKE_SCOPED_BUFFER bytes = {0};
    char piece[4096];
    uint64_t check = 0;
    int fd = private_open(CHECKPOINT_NAME, O_RDONLY | O_NONBLOCK);
    if (fd < 0)
        return false;
    for (ssize_t got; (got = read(fd, piece, sizeof piece)) > 0;)
        put_bytes(&bytes, piece, (size_t)got);
    close(fd);
    struct byte_cursor in = {(const uint8_t *)bytes.data, 0, false};
    if (bytes.length > sizeof check) {
        in.left = bytes.length - sizeof check;
        memcpy(&check, bytes.data + in.left, sizeof check);
    }
    if (!in.left || check != wake_hash_bytes(0, in.next, in.left) ||
        take_number(&in) != CHECKPOINT_VERSION) {
        report(STATUS_DAMAGED, "the collector's %s cannot be read, so records may be repeated",
               CHECKPOINT_NAME);
        return false;
    }
    places->saved_ns = take_number(&in);
    take_copy(&in, position, sizeof *position);
    while (in.left && !in.failed)
        read_place(places, &in);
    return true;
}

/* The unfinished trace whose streams begin nearest below this one; or NULL. */
static struct trace_place *owner_of(const struct trace_places *places, uint32_t stream)
{
    struct trace_place *owner = NULL;
    uint32_t nearest = STREAMS_OF_A_TRACE;
    for (size_t i = 0; i < places->count; i++) {
        uint32_t distance = stream - first_stream_of(places->items[i]);
        if (distance < nearest && !places->items[i]->is_done) {
            owner = places->items[i];
            nearest = distance;
        }
    }
    return owner;
}

static void count_topic(const struct trace_places *places, uint64_t topic, uint64_t count)
{
    struct trace_place *owner = owner_of(places, (uint32_t)topic);
    if (owner)
        place_count(owner, topic, count);
}

static void replay_records(const struct trace_places *places, struct byte_cursor body)
{
    struct decoder decoder = {0};
    struct batch batch = {0};
    decoder_read(&decoder, &body, &batch);
    for (size_t i = 0; i < batch.run_count; i++)
        count_topic(places, batch.runs[i].stream, batch.runs[i].lost + batch.runs[i].records);
    for (size_t i = 0; i < batch.notice_count; i++)
        count_topic(places, batch.notices[i].topic, notice_weight(&batch.notices[i]));
    batch_free(&batch);
    decoder_free(&decoder);
}

/* A member is the last that is stored of a trace. */
static void replay_member(const struct trace_places *places, struct byte_cursor body)
{
    struct member member;
    struct trace_place *owner =
        member_read(&member, body) ? owner_of(places, member.first_stream) : NULL;
    if (owner)
        place_finish(owner);
}

static void replay_file(const struct trace_places *places, const char *path,
                        const struct archive_position *from)
{
    struct archive_header header;
    struct block_file file = {.fd = archive_file_open(AT_FDCWD, path, &header), .id = from->id};
    if (file.fd < 0)
        return;
    if (header.id == from->id && header.part >= from->part)
        block_file_measure(&file);
    struct block block;
    struct byte_cursor body;
    for (uint64_t offset = header.part == from->part ? from->size : sizeof header;
         offset < file.size && block_from(&file, offset, &block); offset = block_end(&block)) {
        if (block.header.kind == BLOCK_RECORDS && block_read_body(&file, &block, &body))
            replay_records(places, body);
        if (block.header.kind == BLOCK_MEMBER && block_read_body(&file, &block, &body))
            replay_member(places, body);
    }
    block_file_rest(&file);
    close(file.fd);
}

void trace_places_load(struct trace_places *places, const char *archive_path)
{
    struct archive_position from = {0};
    struct wake_file_place place;
    if (!read_checkpoint(places, &from) || file_place_find(&place, archive_path) != 0)
        return;
    size_t count;
    struct listed_part *parts = parts_list(&place, &count);
    for (size_t i = 0; i < count; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s.%llu", archive_path, (unsigned long long)parts[i].number);
        replay_file(places, path, &from);
    }
    free(parts);
    close(place.folder);
    replay_file(places, archive_path, &from);
}
