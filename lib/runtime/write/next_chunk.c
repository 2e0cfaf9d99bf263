#include "lib/runtime/write/next_chunk.h"

#include "lib/format/clock.h"
#include "lib/runtime/state/pool_room.h"
#include "lib/runtime/write/pool.h"
#include "lib/runtime/write/pool_growth.h"
#include "lib/runtime/write/writers.h"

enum {
    CHUNK_POOL_SHARE = 64,
    CHUNK_LIFE_MS = 500, /* that a busy lane's chunk should last */
    CHUNK_GROWTH = 4,
    KEPT_CHUNK_BYTES = 1024,
    HELD_SHARE = 16,   /* of the pool, beyond which kept chunks are as small as can be */
    BUSY_UNITS = 128,  /* taken by a lane that has shown that it is more than one burst */
    HISTORY_UNITS = 8, /* before a quiet thread's current chunk, which may hold a single record */
    SPREAD_SHARE = 16,
    CHUNK_RETRY_MS = 2, /* after which a lane that found no room looks again */
    PROBES_WHEN_FULL = 32,
};

static uint32_t at_most(uint64_t value, uint64_t limit)
{
    return (uint32_t)(value < limit ? value : limit);
}

static uint32_t units_for_words(const struct wake_image *image, size_t words)
{
    uint64_t bytes = sizeof(struct wake_chunk) + (words + 1) * sizeof(uint64_t);
    return (uint32_t)((bytes + image->geometry.unit_size - 1) / image->geometry.unit_size);
}

/*
 * An idle thread pins its whole chunk. So all units beyond one for each writer come from a budget,
 * of which a lane takes a quarter of what is left. Half of it is for lanes that are really busy.
 */
static uint32_t units_allowed(const struct wake_image *image, const struct wake_lane *lane)
{
    uint32_t capacity = wake_pool_capacity(image);
    uint32_t budget = capacity / (lane->units_taken >= BUSY_UNITS ? 4 : 8);
    uint32_t own_and_free = image->header->writers_active + lane->writer->units + budget;
    uint32_t pinned = wake_pool_pinned(image);
    uint32_t left = own_and_free > pinned ? own_and_free - pinned : 0;
    uint32_t share = capacity / CHUNK_POOL_SHARE > 4 ? capacity / CHUNK_POOL_SHARE : 4;
    return at_most(at_most(left / 4, share), WAKE_CHUNK_UNITS_MAX);
}

/* Larger chunks waste less on headers, but a site may hold one for a single record. */
static uint32_t units_of_kept_chunk(const struct wake_image *image)
{
    bool is_scarce = wake_pool_held(image) > wake_pool_capacity(image) / HELD_SHARE;
    return is_scarce ? 1 : KEPT_CHUNK_BYTES / image->geometry.unit_size;
}

static uint32_t units_to_ask_for(const struct wake_image *image, const struct wake_append *append)
{
    struct wake_lane *lane = append->lane;
    uint32_t wanted = units_of_kept_chunk(image);
    if (append->worth == WAKE_WORTH_CHATTER || lane != &append->thread->lanes[append->worth]) {
        uint64_t now = wake_monotonic_ns();
        wanted = at_most(WAKE_NS_PER_MS * CHUNK_LIFE_MS * lane->units / (now - lane->chunk_ns + 1),
                         (uint64_t)lane->units_wanted * CHUNK_GROWTH);
        lane->chunk_ns = now;
    }
    wanted = at_most(wanted, units_allowed(image, lane));
    lane->units_wanted = (uint8_t)(wanted ? wanted : 1);
    return lane->units_wanted;
}

/* A new owner, or one whose record was abandoned, goes on from what has been published. */
static void leave_chunk(struct wake_image *image, struct wake_lane *lane)
{
    if (lane->chunk) {
        lane->first += lane->fill / WAKE_ONE_RECORD;
        lane->earlier_units = lane->earlier_units << 8 | lane->units;
        wake_keeping_renew(image, lane->chunk_index);
    } else {
        uint64_t next_number = lane->writer->next_number;
        lane->first = wake_writer_records(image, lane->writer_index);
        lane->number = next_number ? next_number - 1 : 0;
        lane->earlier_units = 0;
    }
    lane->fill = 0;
    lane->chunk = NULL;
    atomic_store_explicit(&lane->writer->written, lane->first, memory_order_release);
}

static void enter_new_chunk(struct wake_image *image, struct wake_lane *lane,
                            struct wake_unit_run run)
{
    wake_chunk_begin(image, run.first, run.count,
                     wake_chunk_state(lane->writer_index, lane->number), lane->first,
                     wake_counter(image->counter_kind));
    atomic_store_explicit(&lane->writer->chunk, run.first, memory_order_release);
    lane->chunk_index = run.first;
    lane->units = (uint8_t)run.count;
    lane->units_taken += lane->units_taken < BUSY_UNITS ? run.count : 0;
    lane->room = wake_chunk_room(&image->geometry, run.count);
    lane->fill = sizeof(struct wake_chunk);
    lane->unsettled = true;
    lane->chunk = wake_chunk_at(image, run.first);
}

static bool take_chunk(struct wake_runtime *runtime, const struct wake_append *append, size_t least,
                       size_t most)
{
    struct wake_image *image = &runtime->image;
    struct wake_lane *lane = append->lane;
    bool severe = append->worth == WAKE_WORTH_SEVERE;
    bool is_first = !lane->writer;
    if (is_first && !wake_writer_claim(runtime, append->thread, lane, severe))
        return false;
    struct wake_writer *writer = lane->writer;
    struct wake_chunk_request request = {.least = units_for_words(image, least),
                                         .most = units_to_ask_for(image, append),
                                         .is_kept = append->worth != WAKE_WORTH_CHATTER};
    if (request.most < units_for_words(image, most))
        request.most = at_most(units_for_words(image, most), WAKE_CHUNK_UNITS_MAX);
    uint32_t fragments = append->began ? writer->units : 0;
    if (fragments + request.most > writer->units &&
        !wake_pool_can_pin(image, fragments + request.most - writer->units)) {
        request.most = request.least;
        if (!severe && fragments + request.least > writer->units &&
            !wake_pool_can_pin(image, fragments + request.least - writer->units))
            return false;
    }

    leave_chunk(image, lane);
    /* The number first, so that not even a death in mid-claim lets it come twice. */
    request.claim = wake_chunk_state(lane->writer_index, ++lane->number);
    atomic_store_explicit(&writer->next_number, lane->number + 1, memory_order_release);
    struct wake_unit_run run = wake_pool_take(runtime, &request);
    if (!run.count)
        return false;
    wake_writer_pin(image, writer, fragments + run.count);
    enter_new_chunk(image, lane, run);
    if (is_first)
        lane->chunk->edges = WAKE_CHUNK_FIRST_OF_THREAD;
    return true;
}

bool wake_lane_next_chunk(const struct wake_append *append, size_t least, size_t most)
{
    struct wake_runtime *runtime = wake_the_runtime;
    struct wake_lane *lane = append->lane;
    if (lane->retry_ns && append->worth != WAKE_WORTH_SEVERE &&
        wake_monotonic_ns() < lane->retry_ns)
        return false;
    wake_pool_thaw(runtime);
    /* A look costs a system call, so small chunks make one only now and then. */
    if (lane->writer && (lane->units >= BUSY_UNITS / 2 || lane->number % 16 == 0))
        wake_writers_sweep(runtime, append->thread->tid, 1);
    bool taken = take_chunk(runtime, append, least, most);
    if (!taken) {
        wake_writers_sweep(runtime, append->thread->tid, PROBES_WHEN_FULL);
        taken = take_chunk(runtime, append, least, most);
    }
    lane->retry_ns = taken ? 0 : wake_monotonic_ns() + CHUNK_RETRY_MS * WAKE_NS_PER_MS;
    return taken;
}

static uint8_t chunks_of_history(const struct wake_lane *lane)
{
    uint8_t chunks = 0;
    uint32_t units = 0;
    for (uint64_t earlier = lane->earlier_units; earlier && units < HISTORY_UNITS; earlier >>= 8) {
        units += (uint8_t)earlier;
        chunks++;
    }
    return chunks;
}

void wake_lane_settle(const struct wake_append *append)
{
    struct wake_runtime *runtime = wake_the_runtime;
    struct wake_lane *lane = append->lane;
    if (!lane->unsettled)
        return;
    uint64_t number = append->began ? append->began : lane->number;
    atomic_store_explicit(&lane->writer->history, chunks_of_history(lane), memory_order_relaxed);
    /* Pairs with a recycler's load; without it the old chunk could go before the new record. */
    atomic_store_explicit(&lane->writer->keep_from, number, memory_order_release);
    lane->unsettled = number != lane->number;
    if (!lane->unsettled)
        wake_writer_pin(&runtime->image, lane->writer, lane->units);
    /* The reserve is only lent, so that the next error finds it too. */
    if (append->worth == WAKE_WORTH_SEVERE &&
        (lane->writer_index < WAKE_RESERVE_WRITERS || !wake_pool_can_pin(&runtime->image, 0)))
        wake_writer_release(runtime, append->thread, lane);
}

bool wake_thread_may_spread(const struct wake_thread *thread)
{
    const struct wake_image *image = &wake_the_runtime->image;
    uint32_t capacity = wake_pool_capacity(image);
    uint32_t writers = at_most(capacity, image->geometry.writer_count);
    uint32_t active = image->header->writers_active;
    return active < writers / SPREAD_SHARE ||
           (thread->lanes[WAKE_LANE_MAIN].units_taken >= BUSY_UNITS &&
            active < writers - writers / 4 && wake_pool_pinned(image) < capacity - capacity / 8);
}
