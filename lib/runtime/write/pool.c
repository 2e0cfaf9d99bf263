#include "lib/runtime/write/pool.h"

#include "lib/format/chunk.h"
#include "lib/format/clock.h"
#include "lib/format/recorder.h"
#include "lib/runtime/print/output.h"
#include "lib/runtime/write/writers.h"

enum {
    GROWTH_STEP_MAX = 256 * 1024, /* bytes; each step stalls its thread */
    SWEEP_INTERVAL = 64,          /* chunks */
    SEVERE_SHARE = 4,             /* of the pool, kept for errors and warnings */
    RECORDER_WAIT_MAX_S = 10,     /* for one chunk, however busy the recorder claims to be */
};

/* What is spared, beyond the chunks that writers keep. Each is given up if nothing else is left. */
enum sparing { SPARE_QUIET_AND_SEVERE, SPARE_SEVERE, SPARE_NOTHING };

static bool commit_chunks(struct wake_runtime *runtime, uint32_t first, uint32_t count)
{
    struct wake_image *image = &runtime->image;
    uint64_t bytes = (uint64_t)count * image->geometry.chunk_size;
    if (!wake_may_grow(runtime, bytes) ||
        !wake_image_commit(image, wake_chunk_offset(&image->geometry, first), bytes))
        return false;
    runtime->chunks_committed = first + count;
    return true;
}

static bool grow_pool(struct wake_runtime *runtime, uint32_t used)
{
    struct wake_image *image = &runtime->image;
    uint32_t most = GROWTH_STEP_MAX / image->geometry.chunk_size;
    uint32_t left = image->geometry.chunk_count - used;
    uint32_t step = used < most ? used + 1 : most;
    if (image->header->pool_frozen)
        return false;
    if (commit_chunks(runtime, used, step < left ? step : left) || commit_chunks(runtime, used, 1))
        return true;
    if (!atomic_exchange(&image->header->pool_frozen, 1))
        wake_warn(runtime->path, " stops growing, since its file system is nearly full", NULL);
    return false;
}

static bool take_fresh_chunk(struct wake_runtime *runtime, uint64_t claim, uint32_t *index)
{
    struct wake_image *image = &runtime->image;
    for (uint32_t attempt = 0; attempt < image->geometry.chunk_count; attempt++) {
        uint32_t used = image->header->chunks_used;
        uint64_t unused = 0;
        if (used >= image->geometry.chunk_count ||
            (used >= runtime->chunks_committed && !grow_pool(runtime, used)))
            return false;
        /* The state first, so that every counted chunk has one; the loser of a race helps count. */
        *index = used;
        bool won =
            atomic_compare_exchange_strong(&wake_chunk_at(image, used)->state, &unused, claim);
        atomic_compare_exchange_strong(&image->header->chunks_used, &used, *index + 1);
        if (won)
            return true;
    }
    return false;
}

static bool may_recycle(const struct wake_image *image, const struct wake_chunk *chunk,
                        uint64_t state, enum sparing sparing)
{
    const struct wake_header *header = image->header;
    if (wake_chunk_writer(state) >= wake_writers_used(image))
        return true;
    const struct wake_writer *writer = wake_writer_at(image, wake_chunk_writer(state));
    uint64_t number = wake_chunk_number(state);
    uint64_t keep_from = writer->keep_from;
    uint64_t severe = chunk->severe;
    if (number >= keep_from)
        return false;
    if (severe && sparing != SPARE_NOTHING &&
        header->severe_serial - severe < wake_pool_capacity(image) / SEVERE_SHARE)
        return false;
    /* A quiet writer's current chunk may hold a single record, so it keeps the one before too. */
    return sparing != SPARE_QUIET_AND_SEVERE || number + 1 < keep_from || !writer->owner ||
           header->writers_active > wake_pool_capacity(image) / 4;
}

static void await_recorder(struct wake_image *image, uint64_t state)
{
    struct wake_recorder_link *link = &image->header->recorder;
    if (!(state & WAKE_CHUNK_READY) || wake_chunk_writer(state) >= wake_writers_used(image))
        return;
    const struct wake_writer *writer = wake_writer_at(image, wake_chunk_writer(state));
    uint64_t deadline = 0;
    for (uint32_t progress = link->progress;
         writer->drained <= wake_chunk_number(state) && wake_recorder_holds_chunks(link);
         progress = link->progress) {
        uint64_t now = wake_monotonic_ns();
        deadline = deadline ? deadline : now + RECORDER_WAIT_MAX_S * WAKE_NS_PER_S;
        if (now > deadline) {
            wake_recorder_give_up(link, progress);
            return;
        }
        wake_recorder_await(link, progress);
    }
}

static bool try_recycle(struct wake_image *image, uint32_t index, uint64_t claim,
                        enum sparing sparing)
{
    struct wake_chunk *chunk = wake_chunk_at(image, index);
    uint64_t state = chunk->state;
    if (!may_recycle(image, chunk, state, sparing))
        return false;
    if (image->header->recorder.attached)
        await_recorder(image, state);
    return atomic_compare_exchange_strong(&chunk->state, &state, claim);
}

/* The hand goes round the pool in the order in which chunks were taken, so it meets the oldest. */
static bool recycle_chunk(struct wake_runtime *runtime, uint64_t claim, uint32_t tid,
                          uint32_t *index)
{
    struct wake_image *image = &runtime->image;
    uint32_t used = wake_chunks_used(image);
    for (uint32_t step = 0; step < used; step++) {
        uint64_t ticket =
            atomic_fetch_add_explicit(&image->header->recycle_cursor, 1, memory_order_relaxed);
        if (ticket % SWEEP_INTERVAL == 0)
            wake_writers_sweep(runtime, tid);
        *index = (uint32_t)(ticket % used);
        if (try_recycle(image, *index, claim, SPARE_QUIET_AND_SEVERE))
            return true;
    }
    /* Tickets are shared, so a lap of them need not have visited every chunk. */
    for (enum sparing sparing = SPARE_QUIET_AND_SEVERE; sparing <= SPARE_NOTHING; sparing++) {
        for (uint32_t step = 0; step < used; step++) {
            *index = (*index + 1) % used;
            if (try_recycle(image, *index, claim, sparing))
                return true;
        }
    }
    return false;
}

bool wake_pool_take(struct wake_runtime *runtime, uint64_t claim, uint32_t tid, uint32_t *index)
{
    struct wake_image *image = &runtime->image;
    if (!take_fresh_chunk(runtime, claim, index) && !recycle_chunk(runtime, claim, tid, index))
        return false;
    if (image->header->recorder.attached && *index % (image->geometry.chunk_count / 4) == 0)
        wake_recorder_call(&image->header->recorder);
    return true;
}
