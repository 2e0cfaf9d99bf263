/*
 * One cursor goes round the pool, so it meets the oldest units. It passes over those that are kept.
 *
 * Chunks of rare and severe records are small and stay for many laps. Scattered, they would leave
 * no long run for a busy thread. So they are cut side by side from a window, which the cursor sets
 * aside and then passes over.
 */
#include "lib/runtime/write/pool.h"

#include "lib/format/clock.h"
#include "lib/format/ending.h"
#include "lib/format/keeping.h"
#include "lib/format/recorder.h"
#include "lib/runtime/state/pool_room.h"
#include "lib/runtime/write/pool_growth.h"

#define POOL_LAP (UINT64_C(1) << 32) /* in the cursor */

enum {
    WINDOW_UNITS_MAX = 64,
    WINDOW_SHARE = 16,  /* of the units in use, at most */
    TAKE_ATTEMPTS = 64, /* each failure means that another writer got a chunk */
    STRIDE_AFTER = 64,  /* units in a row that are not free, as idle threads leave them */
    STRIDE_UNITS = 16,
    RECORDER_WAIT_MAX_S = 10, /* for one chunk, however busy the recorder claims to be */
};

/* Each step gives something up, when a whole lap has found nothing. */
enum pool_pressure { SPARE_ALL, SPARE_RARE_AND_SEVERE, SPARE_SEVERE, SPARE_NOTHING };

struct pool_search {
    struct wake_runtime *runtime;
    struct wake_sparing sparing;
    uint64_t overtaken_at; /* the cursor from which the run that was found is a lap old */
    bool may_stride;       /* and so miss small gaps, which a busy thread has no use for */
};

static uint32_t fewer_units(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t left_after(uint32_t units, uint32_t taken)
{
    return units > taken ? units - taken : 0;
}

/* The shares leave chatter an eighth of what is not pinned. What sites hold comes out of two. */
static struct wake_sparing sparing_under(const struct wake_image *image,
                                         enum pool_pressure pressure)
{
    struct wake_sparing sparing = {0};
    uint32_t capacity = wake_pool_capacity(image);
    uint32_t pinned = wake_pool_pinned(image);
    uint64_t with_history = 2 * (uint64_t)pinned + 8 * (uint64_t)image->header->writers_active;
    sparing.history = pressure == SPARE_ALL && with_history <= capacity / 2;
    pinned = sparing.history ? (uint32_t)with_history : pinned;
    uint32_t rest = left_after(capacity, pinned);
    if (pressure <= SPARE_SEVERE)
        sparing.units[WAKE_WORTH_SEVERE] = rest / 4;
    if (pressure <= SPARE_RARE_AND_SEVERE) {
        uint32_t held = wake_pool_held(image);
        sparing.held = held <= rest / 8 * 5;
        sparing.units[WAKE_WORTH_RARE] = left_after(rest / 2, held);
        sparing.units[WAKE_WORTH_BURST] = left_after(rest / 8, left_after(held, rest / 2));
    }
    return sparing;
}

/*
 * How many of the units after this one, up to `most`, belong to the same chunk or are unused too.
 * It leaps through a chunk. If another writer has taken a piece in between, claim_run stops there.
 */
static uint32_t units_alike(const struct wake_unit *unit, uint64_t state, uint32_t most)
{
    uint32_t count = 0;
    uint64_t step = state ? wake_unit_state(0, 1) : 0;
    state &= ~WAKE_CHUNK_READY;
    for (uint32_t leap = step ? STRIDE_UNITS : 1; leap; leap /= 4) {
        for (uint32_t next = count + leap; next <= most; count = next, next += leap) {
            if (atomic_load_explicit(&unit[next].state, memory_order_relaxed) !=
                state + next * step)
                break;
        }
    }
    return count;
}

/* The first run of free units from `from` on that is long enough. Its count is 0 if none is. */
static struct wake_unit_run first_free_run(const struct pool_search *search, uint32_t from,
                                           uint32_t least, uint32_t most)
{
    const struct wake_image *image = &search->runtime->image;
    uint64_t window = wake_extra(image)->kept_window;
    uint32_t window_start = (uint32_t)(window >> 32), window_end = (uint32_t)window;
    uint32_t used = wake_pool_grow_to(search->runtime, from + most);
    uint32_t part_end = wake_part_of(image, from).end;
    struct wake_unit_run run = {from, 0};
    uint32_t taken_in_a_row = 0;
    const struct wake_unit *units = from < used ? wake_unit_at(image, from) : NULL;
    for (uint32_t index = from; index < used && run.count < most;) {
        if (index == part_end) {
            if (run.count >= least)
                break;
            run = (struct wake_unit_run){index, 0};
            part_end = wake_part_of(image, index).end;
            from = index;
            units = wake_unit_at(image, from);
        }
        const struct wake_unit *unit = &units[index - from];
        uint64_t state = atomic_load_explicit(&unit->state, memory_order_relaxed);
        bool is_set_aside = index >= window_start && index < window_end;
        uint32_t end =
            fewer_units(fewer_units(used, part_end), index < window_start ? window_start : used);
        if (!is_set_aside && wake_unit_is_free(image, index, state, &search->sparing)) {
            uint32_t count =
                1 + units_alike(unit, state, fewer_units(end - index, most - run.count) - 1);
            run.count += count;
            index += count;
            taken_in_a_row = 0;
            continue;
        }
        if (run.count >= least)
            break;
        uint32_t count = is_set_aside ? 1 : 1 + units_alike(unit, state, end - index - 1);
        taken_in_a_row = is_set_aside ? 0 : taken_in_a_row + count;
        if (taken_in_a_row > STRIDE_AFTER && search->may_stride && count < STRIDE_UNITS &&
            index + STRIDE_UNITS < part_end)
            count = STRIDE_UNITS;
        index += count;
        run = (struct wake_unit_run){index, 0};
    }
    run.count = run.count >= least ? run.count : 0;
    return run;
}

static void call_recorder_each_quarter(struct wake_image *image, uint64_t from, uint64_t to)
{
    uint32_t quarter = wake_pool_units(image) / 4;
    if (image->header->recorder.attached && quarter &&
        (uint32_t)from / quarter != (uint32_t)to / quarter)
        wake_recorder_call(&image->header->recorder);
}

/* Moves the cursor past the next free run. The count is 0 if a whole lap has none. */
static struct wake_unit_run advance_cursor(struct pool_search *search, uint32_t least,
                                           uint32_t most)
{
    struct wake_image *image = &search->runtime->image;
    uint64_t cursor = image->header->recycle_cursor;
    for (;;) {
        uint64_t lap = cursor / POOL_LAP * POOL_LAP;
        struct wake_unit_run run = {0, 0};
        wake_pool_map_parts(image);
        if ((uint32_t)cursor <= wake_units_used(image))
            run = first_free_run(search, (uint32_t)cursor, least, most);
        if (!run.count) {
            lap += POOL_LAP;
            run = first_free_run(search, 0, least, most);
        }
        uint64_t next = lap + run.first + run.count;
        if (!run.count)
            return run;
        if (atomic_compare_exchange_strong(&image->header->recycle_cursor, &cursor, next)) {
            call_recorder_each_quarter(image, cursor, next);
            search->overtaken_at = lap + POOL_LAP + run.first + 1;
            return run;
        }
    }
}

static struct wake_unit_run cut_from_window(struct pool_search *search, uint32_t least,
                                            uint32_t most)
{
    struct wake_image *image = &search->runtime->image;
    _Atomic uint64_t *shared = &wake_extra(image)->kept_window;
    uint32_t used = wake_units_used(image);
    uint64_t window = *shared;
    search->overtaken_at = image->header->recycle_cursor + POOL_LAP;
    while ((uint32_t)window <= used && (window >> 32) + least <= (uint32_t)window) {
        struct wake_unit_run run = {(uint32_t)(window >> 32), 0};
        run.count = (uint32_t)window - run.first < most ? (uint32_t)window - run.first : most;
        if (atomic_compare_exchange_weak(shared, &window, window + ((uint64_t)run.count << 32)))
            return run;
    }
    uint32_t size = used / WINDOW_SHARE < WINDOW_UNITS_MAX ? used / WINDOW_SHARE : WINDOW_UNITS_MAX;
    struct wake_unit_run run = advance_cursor(search, least, size > most ? size : most);
    if (run.count > most) {
        atomic_compare_exchange_strong(
            shared, &window, (uint64_t)(run.first + most) << 32 | (run.first + run.count));
        run.count = most;
    }
    return run;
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

/* Judges a chunk again before its first unit in the run goes, since finding the run took time. */
static bool may_still_take(const struct pool_search *search, uint32_t index, uint64_t state)
{
    struct wake_image *image = &search->runtime->image;
    uint32_t position = wake_unit_position(state);
    if (!wake_unit_is_free(image, index, state, &search->sparing))
        return false;
    if (image->header->recorder.attached && position <= index) {
        uint64_t first = wake_unit_at(image, index - position)->state;
        if (wake_unit_chunk_state(first) == wake_unit_chunk_state(state))
            await_recorder(image, first);
    }
    /* A thread that was held up for a lap would take the newest records for the oldest. */
    if ((int64_t)(image->header->recycle_cursor - search->overtaken_at) >= 0)
        return false;
    wake_note_overwrite(image, index, state);
    return true;
}

/* Returns how many units it got, from the first on. */
static uint32_t claim_run(const struct pool_search *search, struct wake_unit_run run,
                          uint64_t claim)
{
    struct wake_image *image = &search->runtime->image;
    uint32_t part_end = wake_part_of(image, run.first).end;
    if (!run.count || run.first >= part_end)
        return 0;
    run.count = run.count < part_end - run.first ? run.count : part_end - run.first;
    struct wake_unit *unit = wake_unit_at(image, run.first);
    uint64_t expected = 0; /* if the unit belongs to the chunk that was last judged */
    uint64_t step = wake_unit_state(0, 1);
    for (uint32_t position = 0; position < run.count; position++, unit++, claim += step) {
        uint64_t state = unit->state;
        if (__builtin_expect(state != expected, 0) && state &&
            !may_still_take(search, run.first + position, state))
            return position;
        expected = (state & ~WAKE_CHUNK_READY) + step;
        if (!atomic_compare_exchange_strong(&unit->state, &state, claim))
            return position;
        if (__builtin_expect(atomic_load_explicit(&unit->keeping, memory_order_relaxed) != 0, 0))
            wake_keeping_clear(image, run.first + position);
    }
    return run.count;
}

static void give_back(struct wake_image *image, struct wake_unit_run run)
{
    while (run.count-- > 0)
        wake_unit_at(image, run.first + run.count)->state = 0;
}

struct wake_unit_run wake_pool_take(struct wake_runtime *runtime,
                                    const struct wake_chunk_request *request)
{
    struct wake_image *image = &runtime->image;
    enum pool_pressure pressure = SPARE_ALL;
    for (int attempt = 0; attempt < TAKE_ATTEMPTS && pressure <= SPARE_NOTHING; attempt++) {
        struct pool_search search = {runtime, sparing_under(image, pressure), 0,
                                     attempt == 0 && request->most >= STRIDE_UNITS};
        struct wake_unit_run run = request->is_kept
                                       ? cut_from_window(&search, request->least, request->most)
                                       : advance_cursor(&search, request->least, request->most);
        pressure += !run.count && !search.may_stride;
        run.count = claim_run(&search, run, request->claim);
        if (run.count >= request->least)
            return run;
        give_back(image, run);
    }
    return (struct wake_unit_run){0, 0};
}
