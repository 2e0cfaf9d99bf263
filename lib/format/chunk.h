/*
 * The protocol of the pool, for writers and readers alike. tests/model/chunks.pml checks it.
 *
 * The pool is a row of units, and a chunk is a run of them. A chunk's state names a writer and the
 * chunk's number in that writer's stream, so no state ever comes twice. The table of units says
 * which chunk each unit belongs to. Nobody locks a chunk: it is safe from recycling while its
 * number is at least `keep_from` of its writer.
 *
 * A writer that needs a chunk
 *   1. finds units that are not safe, and swaps its own state into each, first to last;
 *   2. resets `fill` and sets the rest of the chunk's header;
 *   3. makes the state ready, in the header and then in the first unit;
 *   4. for each record stores the words, then `fill`;
 *   5. once a whole record is in the new chunk, moves `keep_from` up to it.
 * So a death at any instruction leaves whole records, and among them the thread's last.
 *
 * A reader loads a ready state, then `fill`, then the words, then the state of every unit. It keeps
 * the copy only if all states agree. What it never saw shows as a jump in `first`. The table lies
 * behind the pool, so that `cp` and a core dump read in that same order.
 *
 * The barriers pair like this. A release fence after step 1 pairs with the acquire fence before the
 * reader's last loads. The ready state and `fill` are release stores, for the reader's loads of
 * them. `keep_from` is one too, for the load of whoever looks for units.
 *
 * Format 1 has no table. There a chunk is one unit, and its header and last word hold its state.
 */
#ifndef WAKE_FORMAT_CHUNK_H
#define WAKE_FORMAT_CHUNK_H

#include "lib/base/hash.h"
#include "lib/format/pool_parts.h"

#define WAKE_CHUNK_READY UINT64_C(1)
#define WAKE_ONE_RECORD (UINT64_C(1) << 32) /* in `fill` */

/* The state of a unit that thinning has taken out of the pool. No writer has its index. */
#define WAKE_UNIT_RETIRED UINT64_C(0x1fffe)

enum { WAKE_UNIT_POSITION_SHIFT = 56, WAKE_CHUNK_UNITS_MAX = 255 };

static inline uint64_t wake_chunk_state(uint32_t writer, uint64_t number)
{
    return number << 17 | (uint64_t)writer << 1;
}

static inline uint32_t wake_chunk_writer(uint64_t state)
{
    return (uint32_t)(state >> 1) & 0xffff;
}

static inline uint64_t wake_chunk_number(uint64_t state)
{
    return state >> 17;
}

/* A unit's state is its chunk's, not ready, with the unit's position in the chunk. */
static inline uint64_t wake_unit_state(uint64_t chunk_state, uint32_t position)
{
    return (chunk_state & ~WAKE_CHUNK_READY) | (uint64_t)position << WAKE_UNIT_POSITION_SHIFT;
}

static inline uint32_t wake_unit_position(uint64_t unit_state)
{
    return (uint32_t)(unit_state >> WAKE_UNIT_POSITION_SHIFT);
}

static inline uint64_t wake_unit_chunk_state(uint64_t unit_state)
{
    return unit_state & ((UINT64_C(1) << WAKE_UNIT_POSITION_SHIFT) - 1) & ~WAKE_CHUNK_READY;
}

/* The trace's id is in it, so that logged text cannot spell a header. */
static inline uint64_t wake_chunk_check(const struct wake_image *image, uint64_t state,
                                        uint64_t first, uint64_t started, uint64_t units)
{
    uint64_t check = wake_hash_word(wake_hash_word(wake_hash_word(1, state), first), started);
    return image->is_format_1 ? check : wake_hash_word(check ^ image->header->identity.id, units);
}

/* Where the records of a chunk of this many units must end. */
static inline uint32_t wake_chunk_room(const struct wake_geometry *geometry, uint32_t units)
{
    return units * geometry->unit_size - (uint32_t)sizeof(uint64_t);
}

static inline uint64_t wake_chunk_offset(const struct wake_image *image, uint32_t index)
{
    struct wake_pool_part part = wake_part_of(image, index);
    return part.offset + (uint64_t)(index - part.first) * image->geometry.unit_size;
}

static inline uint64_t wake_unit_offset(const struct wake_image *image, uint32_t index)
{
    struct wake_pool_part part = wake_part_of(image, index);
    return part.offset + (uint64_t)part.count * image->geometry.unit_size +
           (index - part.first) * sizeof(struct wake_unit);
}

/* The caller has checked the index of these three. */
static inline struct wake_chunk *wake_chunk_at(const struct wake_image *image, uint32_t index)
{
    struct wake_pool_part part = wake_part_of(image, index);
    return (void *)(part.chunks + (size_t)(index - part.first) * image->geometry.unit_size);
}

static inline struct wake_unit *wake_unit_at(const struct wake_image *image, uint32_t index)
{
    struct wake_pool_part part = wake_part_of(image, index);
    void *table = part.chunks + (size_t)part.count * image->geometry.unit_size;
    return (struct wake_unit *)table + (index - part.first);
}

static inline struct wake_writer *wake_writer_at(const struct wake_image *image, uint32_t index)
{
    return (struct wake_writer *)(void *)((char *)image->header + image->geometry.writers) + index;
}

static inline _Atomic uint64_t *wake_chunk_word(struct wake_chunk *chunk, uint32_t offset)
{
    return (void *)((char *)chunk + offset);
}

static inline uint32_t wake_writers_used(const struct wake_image *image)
{
    uint32_t used = image->header->writers_used;
    return used < image->geometry.writer_count ? used : image->geometry.writer_count;
}

static inline uint32_t wake_units_used(const struct wake_image *image)
{
    uint32_t used = image->header->units_used;
    uint32_t reached = wake_pool_units(image);
    return used < reached ? used : reached;
}

/* Steps 2 and 3, for units whose states the caller has just set from `claim`. */
static inline void wake_chunk_begin(const struct wake_image *image, uint32_t index, uint32_t units,
                                    uint64_t claim, uint64_t first, uint64_t started)
{
    struct wake_chunk *chunk = wake_chunk_at(image, index);
    uint64_t ready = claim | WAKE_CHUNK_READY;
    /* Pairs with wake_chunk_unchanged; without it a reader could take new words for old ones. */
    atomic_thread_fence(memory_order_release);
    atomic_store_explicit(wake_chunk_word(chunk, wake_chunk_room(&image->geometry, units)), ready,
                          memory_order_relaxed);
    atomic_store_explicit(&chunk->fill, sizeof *chunk, memory_order_relaxed);
    atomic_store_explicit(&chunk->first, first, memory_order_relaxed);
    atomic_store_explicit(&chunk->started, started, memory_order_relaxed);
    atomic_store_explicit(&chunk->units, units, memory_order_relaxed);
    atomic_store_explicit(&chunk->edges, 0, memory_order_relaxed);
    atomic_store_explicit(&chunk->check, wake_chunk_check(image, ready, first, started, units),
                          memory_order_relaxed);
    /*
     * These pair with a reader's first load of a state; without them it could see the old `fill`.
     */
    atomic_store_explicit(&chunk->state, ready, memory_order_release);
    atomic_store_explicit(&wake_unit_at(image, index)->state, ready, memory_order_release);
}

/* Step 4. Pairs with a reader's load of `fill`; without it a record could be seen half written. */
static inline void wake_chunk_publish(struct wake_chunk *chunk, uint64_t fill)
{
    atomic_store_explicit(&chunk->fill, fill, memory_order_release);
}

/* Whether all that was read from a chunk since it had the ready `state` belongs to that state. */
static inline bool wake_chunk_unchanged(const struct wake_image *image, uint32_t index,
                                        uint32_t units, uint64_t state)
{
    atomic_thread_fence(memory_order_acquire);
    for (uint32_t position = 1; position < units; position++) {
        if (wake_unit_at(image, index + position)->state != wake_unit_state(state, position))
            return false;
    }
    return wake_unit_at(image, index)->state == state;
}

#endif
