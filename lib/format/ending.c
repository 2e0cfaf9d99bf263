#include "lib/format/ending.h"

#include "lib/format/chunk.h"
#include "lib/format/record_walk.h"

static struct wake_chunk *ending_chunk(struct wake_image *image, uint32_t at)
{
    return at < wake_units_used(image)
               ? wake_image_at(image, wake_chunk_offset(image, at), sizeof(struct wake_chunk))
               : NULL;
}

static struct wake_instant ending_walk_chunk(struct wake_image *image, uint32_t at,
                                             struct wake_record *last_of_site)
{
    struct wake_chunk *chunk = ending_chunk(image, at);
    if (!chunk)
        return (struct wake_instant){0, 0};
    uint64_t offset = wake_chunk_offset(image, at);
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
        /* Tags have no stamp of their own. */
        if (last.ns && record.counter < last.counter)
            continue;
        last.counter = record.counter;
        last.ns = wake_context_ns(&walk.context, record.ticks);
    }
    return last;
}

static struct wake_instant ending_walk(struct wake_image *image, uint32_t writer,
                                       struct wake_record *last_of_site)
{
    uint32_t at = wake_writer_at(image, writer)->chunk;
    const struct wake_chunk *chunk = ending_chunk(image, at);
    return chunk && wake_chunk_writer(chunk->state) == writer
               ? ending_walk_chunk(image, at, last_of_site)
               : (struct wake_instant){0, 0};
}

struct wake_instant wake_last_record_in(struct wake_image *image, uint32_t index)
{
    return ending_walk_chunk(image, index, &(struct wake_record){0});
}

static void ending_raise(_Atomic uint64_t *field, uint64_t value)
{
    for (uint64_t seen = *field;
         seen < value && !atomic_compare_exchange_weak(field, &seen, value);)
        continue;
}

static void ending_reach(struct wake_stored_instant *stored, struct wake_instant instant)
{
    ending_raise(&stored->ns, instant.ns);
    ending_raise(&stored->counter, instant.counter);
}

/* Whoever takes a chunk's first unit to go finds it whole, so one that is not has been noted. */
void wake_note_overwrite(struct wake_image *image, uint32_t index, uint64_t state)
{
    uint32_t at = index - wake_unit_position(state);
    uint64_t ready = wake_unit_chunk_state(state) | WAKE_CHUNK_READY;
    if (at > index || wake_unit_at(image, at)->state != ready)
        return;
    const struct wake_chunk *chunk = wake_chunk_at(image, at);
    uint32_t units = chunk->units;
    if (!(chunk->edges & WAKE_CHUNK_LAST_OF_THREAD) || units > wake_units_used(image) - at)
        return;
    struct wake_instant last = wake_last_record_in(image, at);
    if (!wake_chunk_unchanged(image, at, units, ready))
        return;
    /* A thread that died in a new chunk has left no time there. */
    last.ns = last.ns ? last.ns : wake_wall_ns();
    ending_reach(&wake_extra(image)->last_of_ended, last);
}

void wake_note_drop(struct wake_image *image)
{
    ending_reach(&wake_extra(image)->last_dropped, wake_clock_now(image));
    image->header->dropped++;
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
