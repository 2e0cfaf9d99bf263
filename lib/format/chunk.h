/*
 * The protocol of the pool, for writers and readers alike. tests/model/chunks.pml checks it.
 *
 * A chunk's `state` names a writer and the chunk's number in that writer's stream, so no state ever
 * comes twice. Nobody locks a chunk: it is safe from recycling while its number is at least
 * `keep_from` of its writer.
 *
 * A writer that needs a chunk
 *   1. finds one that is not safe, and swaps in its own state, not ready;
 *   2. resets `fill` and sets the rest of the header;
 *   3. makes the state ready;
 *   4. for each record stores the words, then `fill`;
 *   5. once a whole record is in the new chunk, moves `keep_from` up to it.
 * So a death at any instruction leaves whole records, and among them the thread's last.
 *
 * A reader loads a ready state, then `fill`, then the words, then the state again, and keeps the
 * copy only if both states agree. What it never saw shows as a jump in `first`.
 */
#ifndef WAKE_FORMAT_CHUNK_H
#define WAKE_FORMAT_CHUNK_H

#include "lib/base/hash.h"
#include "lib/format/image.h"

#define WAKE_CHUNK_READY UINT64_C(1)
#define WAKE_ONE_RECORD (UINT64_C(1) << 32) /* in `fill` */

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

static inline uint64_t wake_chunk_check(uint64_t state, uint64_t first, uint64_t started)
{
    return wake_hash_word(wake_hash_word(wake_hash_word(1, state), first), started);
}

/* Where records must end. */
static inline uint32_t wake_chunk_room(const struct wake_geometry *geometry)
{
    return geometry->chunk_size - (uint32_t)sizeof(uint64_t);
}

static inline uint64_t wake_chunk_offset(const struct wake_geometry *geometry, uint32_t index)
{
    return geometry->pool + (uint64_t)index * geometry->chunk_size;
}

/* The caller has checked the index of these two. */
static inline struct wake_chunk *wake_chunk_at(const struct wake_image *image, uint32_t index)
{
    return (void *)((char *)image->header + wake_chunk_offset(&image->geometry, index));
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

static inline uint32_t wake_chunks_used(const struct wake_image *image)
{
    uint32_t used = image->header->chunks_used;
    return used < image->geometry.chunk_count ? used : image->geometry.chunk_count;
}

/* Steps 2 and 3, for a chunk whose state the caller has just set to `claim`. */
static inline void wake_chunk_begin(struct wake_chunk *chunk, uint32_t room, uint64_t claim,
                                    uint64_t first, uint64_t started)
{
    uint64_t ready = claim | WAKE_CHUNK_READY;
    atomic_store_explicit(wake_chunk_word(chunk, room), ready, memory_order_relaxed);
    /* Pairs with wake_chunk_unchanged; without it a reader could take new words for old ones. */
    atomic_thread_fence(memory_order_release);
    atomic_store_explicit(&chunk->fill, sizeof *chunk, memory_order_relaxed);
    atomic_store_explicit(&chunk->first, first, memory_order_relaxed);
    atomic_store_explicit(&chunk->started, started, memory_order_relaxed);
    atomic_store_explicit(&chunk->check, wake_chunk_check(ready, first, started),
                          memory_order_relaxed);
    /* Pairs with a reader's first load of the state; without it the old `fill` could be seen. */
    atomic_store_explicit(&chunk->state, ready, memory_order_release);
}

/* Step 4. Pairs with a reader's load of `fill`; without it a record could be seen half written. */
static inline void wake_chunk_publish(struct wake_chunk *chunk, uint64_t fill)
{
    atomic_store_explicit(&chunk->fill, fill, memory_order_release);
}

/* Whether all that was read from the chunk since it had `state` belongs to that state. */
static inline bool wake_chunk_unchanged(struct wake_chunk *chunk, uint32_t room, uint64_t state)
{
    atomic_thread_fence(memory_order_acquire);
    return chunk->state == state && *wake_chunk_word(chunk, room) == state;
}

#endif
