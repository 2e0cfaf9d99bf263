#include "lib/format/ending.h"

#include "lib/format/chunk.h"
#include "lib/format/record_walk.h"

static struct wake_instant ending_walk(struct wake_image *image, uint32_t writer,
                                       struct wake_record *last_of_site)
{
    uint32_t at = wake_writer_at(image, writer)->chunk;
    struct wake_chunk *chunk = NULL;
    uint64_t offset = wake_chunk_offset(image, at);
    if (at < wake_units_used(image))
        chunk = wake_image_at(image, offset, sizeof *chunk);
    if (!chunk || wake_chunk_writer(chunk->state) != writer)
        return (struct wake_instant){0, 0};
    uint32_t used = (uint32_t)chunk->fill;
    bool is_there =
        used > sizeof *chunk &&
        used <= (uint64_t)(wake_part_of(image, at).end - at) * image->geometry.unit_size &&
        wake_image_at(image, offset, used);
    size_t bytes = is_there ? used - sizeof *chunk : 0;
    struct wake_record_walk walk = wake_walk_of((const uint64_t *)(chunk + 1),
                                                bytes / sizeof(uint64_t), (struct wake_context){0});
    struct wake_instant last = {chunk->started, 0};
    for (struct wake_record record; wake_walk_next(&walk, &record);) {
        if (record.kind == WAKE_RECORD_CONTEXT || record.kind == WAKE_RECORD_TORN)
            continue;
        if (record.kind == WAKE_RECORD_SITE)
            *last_of_site = record;
        last.counter = record.counter;
        last.ns = wake_context_ns(&walk.context, record.ticks);
    }
    return last;
}

struct wake_instant wake_last_record(struct wake_image *image, uint32_t writer)
{
    return ending_walk(image, writer, &(struct wake_record){0});
}

const struct wake_writer *wake_last_writer(struct wake_image *image)
{
    const struct wake_writer *last = NULL;
    uint64_t latest = 0;
    for (uint32_t index = 0; index < wake_writers_used(image); index++) {
        const struct wake_writer *writer = wake_writer_at(image, index);
        uint64_t counter = writer->owner ? wake_last_record(image, index).counter : 0;
        if (writer->owner && counter >= latest) {
            last = writer;
            latest = counter;
        }
    }
    return last;
}

uint64_t wake_last_words(struct wake_image *image)
{
    const struct wake_writer *writer = wake_last_writer(image);
    struct wake_record record = {0};
    if (writer)
        ending_walk(image, (uint32_t)(writer - wake_writer_at(image, 0)), &record);
    if (!record.length)
        return 1;
    uint64_t hash = wake_hash_bytes(0, record.words + 1, (record.length - 1) * sizeof(uint64_t));
    return (hash & ~WAKE_LAST_SITE_MASK) | record.id;
}
