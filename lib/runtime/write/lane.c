#include "lib/runtime/write/lane.h"

#include "lib/format/clock.h"
#include "lib/runtime/crash/crash.h"
#include "lib/runtime/write/pool.h"
#include "lib/runtime/write/writers.h"

enum {
    WHOLE_RECORD_WORDS = 64, /* a longer record is split rather than leave a chunk's end empty */
    FRAGMENT_WORDS_MIN = 8,
    PREFETCH_NEAR = 256,
    PREFETCH_FAR = 4096 + PREFETCH_NEAR,
    RETRY_MS = 10, /* a search that fails looks at every chunk and writer, so it must be rare */
};

static bool is_severe_lane(const struct wake_thread *thread, const struct wake_lane *lane)
{
    return lane == &thread->lanes[WAKE_LANE_SEVERE];
}

static void write_context(struct wake_lane *lane)
{
    _Atomic uint64_t *cursor = wake_lane_cursor(lane);
    const struct wake_context *context = &lane->context;
    wake_store_word(cursor, wake_head(WAKE_ID_CONTEXT, WAKE_CONTEXT_WORDS, 0));
    wake_store_word(cursor + 1, (uint64_t)context->tid << 32 | context->pid);
    wake_store_word(cursor + 2, context->counter);
    wake_store_word(cursor + 3, context->ns);
    wake_store_word(cursor + 4, context->scale);
    wake_lane_publish(lane, WAKE_CONTEXT_WORDS * sizeof(uint64_t));
}

static void renew_context(struct wake_runtime *runtime, const struct wake_thread *thread,
                          struct wake_lane *lane)
{
    struct wake_header *header = runtime->image.header;
    struct wake_clock_segment segment;
    wake_clock_current(&runtime->image, &segment);
    lane->context = (struct wake_context){runtime->process->pid, thread->tid, segment.counter,
                                          segment.ns, segment.scale};
    lane->window = segment.window;
    if (header->active_ns < segment.ns)
        header->active_ns = segment.ns;
    if (header->clean_exit && !runtime->process->exited)
        header->clean_exit = 0;
}

/* `keep_from` is the oldest of its own chunks that the lane needs if the pool has no other. */
static bool take_chunk(struct wake_runtime *runtime, const struct wake_thread *thread,
                       struct wake_lane *lane, uint64_t keep_from, uint32_t *index)
{
    uint64_t claim = wake_chunk_state(lane->writer_index, lane->number + 1);
    if (wake_pool_take(runtime, claim, thread->tid, index))
        return true;
    wake_writers_purge(runtime, thread->tid);
    if (wake_pool_take(runtime, claim, thread->tid, index))
        return true;
    lane->writer->keep_from = keep_from;
    return wake_pool_take(runtime, claim, thread->tid, index);
}

static bool next_chunk(struct wake_runtime *runtime, const struct wake_thread *thread,
                       struct wake_lane *lane, uint64_t keep_from)
{
    struct wake_image *image = &runtime->image;
    struct wake_writer *writer = lane->writer;
    uint32_t index = 0;
    lane->first += lane->fill / WAKE_ONE_RECORD;
    lane->fill = 0;
    lane->chunk = NULL;
    atomic_store_explicit(&writer->written, lane->first, memory_order_release);
    if (!take_chunk(runtime, thread, lane, keep_from, &index))
        return false;

    struct wake_chunk *chunk = wake_chunk_at(image, index);
    uint64_t severe = is_severe_lane(thread, lane) ? ++image->header->severe_serial : 0;
    lane->number++;
    atomic_store_explicit(&writer->next_number, lane->number + 1, memory_order_release);
    atomic_store_explicit(&chunk->severe, severe, memory_order_relaxed);
    wake_chunk_begin(chunk, lane->room, wake_chunk_state(lane->writer_index, lane->number),
                     lane->first, wake_counter(image->counter_kind));
    /* A page ahead halves the cost of a new chunk, but only if no other thread will be there. */
    lane->prefetch = index == writer->chunk + 1 ? PREFETCH_FAR : PREFETCH_NEAR;
    atomic_store_explicit(&writer->chunk, index, memory_order_release);
    lane->fill = sizeof *chunk;
    lane->unsettled = true;
    lane->chunk = chunk;
    return true;
}

static bool find_writer(struct wake_runtime *runtime, const struct wake_thread *thread,
                        struct wake_lane *lane)
{
    if (!lane->writer && !wake_writer_claim(runtime, lane, thread->tid)) {
        wake_writers_purge(runtime, thread->tid);
        if (!wake_writer_claim(runtime, lane, thread->tid))
            return false;
    }
    wake_writer_resume(runtime, lane, is_severe_lane(thread, lane));
    return true;
}

/* `began` is the number of the chunk where the record under way began, or 0. */
static bool make_room(struct wake_thread *thread, struct wake_lane *lane, size_t words,
                      uint64_t began, uint64_t *ticks)
{
    struct wake_runtime *runtime = wake_the_runtime;
    uint32_t counter_kind = runtime->image.counter_kind;
    if (lane->retry_ns && wake_monotonic_ns() < lane->retry_ns)
        return false;
    if (!thread->crash_prepared)
        thread->crash_prepared = wake_crash_prepare_thread(&thread->crash_stack);
    bool ready = lane->chunk || find_writer(runtime, thread, lane);
    bool moved = ready && (!lane->chunk || !wake_lane_fits(lane, words + WAKE_CONTEXT_WORDS));
    if (moved)
        ready = next_chunk(runtime, thread, lane, began ? began : lane->number + 1);
    lane->retry_ns = ready ? 0 : wake_monotonic_ns() + RETRY_MS * WAKE_NS_PER_MS;
    if (!ready) {
        lane->window = 0;
        return false;
    }

    uint64_t now = moved ? atomic_load_explicit(&lane->chunk->started, memory_order_relaxed)
                         : wake_counter(counter_kind);
    *ticks = now - lane->context.counter;
    bool stale = *ticks >= lane->window;
    if (stale) {
        renew_context(runtime, thread, lane);
        *ticks = wake_clock_ticks(lane->context.counter, lane->window, wake_counter(counter_kind));
    }
    if (stale || moved)
        write_context(lane);
    return true;
}

bool wake_lane_prepare(struct wake_thread *thread, struct wake_lane *lane, size_t words,
                       uint64_t *ticks)
{
    WAKE_KEEP_ERRNO;
    return wake_the_runtime->recording && make_room(thread, lane, words, 0, ticks);
}

static bool append_whole(struct wake_thread *thread, struct wake_lane *lane, uint32_t id,
                         const uint64_t *payload, size_t words, uint64_t *ticks)
{
    if (!make_room(thread, lane, words + 1, 0, ticks))
        return false;
    _Atomic uint64_t *cursor = wake_lane_cursor(lane);
    wake_store_word(cursor, wake_head(id, words + 1, *ticks));
    for (size_t i = 0; i < words; i++)
        wake_store_word(cursor + 1 + i, payload[i]);
    wake_lane_publish(lane, WAKE_ONE_RECORD + (words + 1) * sizeof(uint64_t));
    wake_lane_settle(lane, lane->number);
    return true;
}

/* The record counts, and is stamped, when its last fragment is published. */
static bool append_fragments(struct wake_thread *thread, struct wake_lane *lane, uint32_t id,
                             const uint64_t *payload, size_t words, uint64_t *ticks)
{
    size_t total = words + 1;
    uint64_t began = 0;
    for (size_t done = 0; done < total;) {
        if (!make_room(thread, lane, WAKE_FRAGMENT_HEAD_WORDS + FRAGMENT_WORDS_MIN, began, ticks))
            return false;
        began = began ? began : lane->number;
        size_t room =
            (lane->room - (uint32_t)lane->fill) / sizeof(uint64_t) - WAKE_FRAGMENT_HEAD_WORDS;
        room = room < WAKE_RECORD_WORDS_MAX - WAKE_FRAGMENT_HEAD_WORDS
                   ? room
                   : WAKE_RECORD_WORDS_MAX - WAKE_FRAGMENT_HEAD_WORDS;
        size_t count = total - done < room ? total - done : room;
        _Atomic uint64_t *cursor = wake_lane_cursor(lane);
        wake_store_word(cursor++,
                        wake_head(WAKE_ID_FRAGMENT, WAKE_FRAGMENT_HEAD_WORDS + count, *ticks));
        wake_store_word(cursor++, (uint64_t)total << 32 | done);
        for (size_t end = done + count; done < end; done++)
            wake_store_word(cursor++, done ? payload[done - 1] : wake_head(id, total, 0));
        wake_lane_publish(lane, (done == total ? WAKE_ONE_RECORD : 0) +
                                    (WAKE_FRAGMENT_HEAD_WORDS + count) * sizeof(uint64_t));
    }
    wake_lane_settle(lane, began);
    return true;
}

bool wake_lane_append(struct wake_thread *thread, struct wake_lane *lane, uint32_t id,
                      const uint64_t *payload, size_t words, uint64_t *ns)
{
    uint64_t ticks = 0;
    bool whole = words < WHOLE_RECORD_WORDS ||
                 (lane->chunk && wake_lane_fits(lane, words + 1 + WAKE_CONTEXT_WORDS));
    if (!(whole ? append_whole : append_fragments)(thread, lane, id, payload, words, &ticks))
        return false;
    *ns = wake_context_ns(&lane->context, ticks);
    return true;
}
