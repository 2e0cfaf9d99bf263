#include "lib/runtime/write/lane.h"

#include "lib/format/clock.h"
#include "lib/runtime/crash/crash.h"
#include "lib/runtime/state/tags.h"
#include "lib/runtime/write/context.h"
#include "lib/runtime/write/next_chunk.h"
#include "lib/runtime/write/stamp_order.h"

enum {
    WHOLE_RECORD_WORDS = 42, /* a longer record may not fit the smallest chunk, so it is split */
    FRAGMENT_WORDS_MIN = 8,
};

/* What a context and the tags take at most. */
static size_t context_words(const struct wake_thread *thread)
{
    return WAKE_CONTEXT_WORDS + 1 + wake_thread_tags(thread).count;
}

/* Gives the ticks for the head of `least` words, after a new chunk or context if they need one. */
static bool make_room(const struct wake_append *append, size_t least, size_t most, uint64_t *ticks)
{
    struct wake_runtime *runtime = wake_the_runtime;
    struct wake_thread *thread = append->thread;
    struct wake_lane *lane = append->lane;
    uint32_t counter_kind = runtime->image.counter_kind;
    uint32_t serial = thread->tags_serial;
    struct wake_tags tags = wake_thread_tags(thread);
    size_t context = WAKE_CONTEXT_WORDS + 1 + tags.count;
    bool moved = !lane->chunk || !wake_lane_fits(lane, least + context);
    if (moved && !wake_lane_next_chunk(append, least + context, most + context)) {
        lane->window = 0;
        return false;
    }
    /* Before the record, so that a death leaves no error in a chunk of chatter. */
    if (append->worth != WAKE_WORTH_CHATTER)
        wake_keeping_raise(&runtime->image, lane->chunk_index, lane->units, append->worth);

    uint64_t now = moved ? atomic_load_explicit(&lane->chunk->started, memory_order_relaxed)
                         : wake_counter(counter_kind);
    *ticks = now - lane->context.counter;
    bool stale = *ticks >= lane->window;
    if (stale) {
        uint64_t window = wake_context_renew(runtime, thread, lane);
        *ticks = wake_clock_ticks(lane->context.counter, window, wake_counter(counter_kind));
    }
    *ticks = wake_stamp_in_order(thread, lane, *ticks);
    if (stale || moved)
        wake_lane_write_context(lane);
    if (lane->tags_number != lane->number || lane->tags_serial != serial)
        wake_lane_write_tags(lane, tags, serial);
    /* A signal handler has changed them, and its closing of the lane may have been undone. */
    if (thread->tags_serial != serial)
        lane->window = 0;
    return true;
}

static void hold_chunk(const struct wake_append *append, const struct wake_new_record *record)
{
    if (record->history)
        wake_keeping_hold(&wake_the_runtime->image, record->history, append->lane->chunk_index);
}

static bool append_whole(const struct wake_append *append, const struct wake_new_record *record,
                         uint64_t *ticks)
{
    size_t words = record->words + 1;
    if (!make_room(append, words, words, ticks))
        return false;
    _Atomic uint64_t *cursor = wake_lane_cursor(append->lane);
    wake_store_word(cursor, wake_head(record->id, words, *ticks));
    for (size_t i = 0; i < record->words; i++)
        wake_store_word(cursor + 1 + i, record->payload[i]);
    wake_lane_publish(append->lane, WAKE_ONE_RECORD + words * sizeof(uint64_t));
    hold_chunk(append, record);
    return true;
}

static size_t words_for_a_fragment(const struct wake_lane *lane, size_t left)
{
    size_t room = (lane->room - (uint32_t)lane->fill) / sizeof(uint64_t);
    room = (room < WAKE_RECORD_WORDS_MAX ? room : WAKE_RECORD_WORDS_MAX) - WAKE_FRAGMENT_HEAD_WORDS;
    return left < room ? left : room;
}

/* The record counts, and is stamped, when its last fragment is published. */
static bool append_fragments(struct wake_append *append, const struct wake_new_record *record,
                             uint64_t *ticks)
{
    struct wake_lane *lane = append->lane;
    size_t total = record->words + 1;
    for (size_t done = 0; done < total;) {
        size_t left = total - done > FRAGMENT_WORDS_MIN ? total - done : FRAGMENT_WORDS_MIN;
        if (!make_room(append, WAKE_FRAGMENT_HEAD_WORDS + FRAGMENT_WORDS_MIN,
                       WAKE_FRAGMENT_HEAD_WORDS + left, ticks))
            return false;
        append->began = append->began ? append->began : lane->number;
        size_t count = words_for_a_fragment(lane, total - done);
        _Atomic uint64_t *cursor = wake_lane_cursor(lane);
        wake_store_word(cursor++,
                        wake_head(WAKE_ID_FRAGMENT, WAKE_FRAGMENT_HEAD_WORDS + count, *ticks));
        wake_store_word(cursor++, (uint64_t)total << 32 | done);
        for (size_t end = done + count; done < end; done++)
            wake_store_word(cursor++,
                            done ? record->payload[done - 1] : wake_head(record->id, total, 0));
        wake_lane_publish(lane, (done == total ? WAKE_ONE_RECORD : 0) +
                                    (WAKE_FRAGMENT_HEAD_WORDS + count) * sizeof(uint64_t));
        hold_chunk(append, record);
    }
    return true;
}

/* A kept record gets a chunk of its own size if it can, since a site holds few chunks. */
static bool goes_whole(const struct wake_append *append, size_t words)
{
    struct wake_lane *lane = append->lane;
    size_t needed = words + 1 + context_words(append->thread);
    if (words < WHOLE_RECORD_WORDS || (lane->chunk && wake_lane_fits(lane, needed)))
        return true;
    if (append->worth == WAKE_WORTH_CHATTER ||
        !wake_lane_next_chunk(append, WHOLE_RECORD_WORDS + context_words(append->thread), needed))
        return false;
    lane->window = 0;
    return wake_lane_fits(lane, needed);
}

static struct wake_lane *lane_for(struct wake_thread *thread, enum wake_worth worth)
{
    struct wake_lane *lane = &thread->lanes[worth];
    return lane->writer || wake_thread_may_spread(thread) ? lane : &thread->lanes[WAKE_LANE_MAIN];
}

bool wake_lane_append(struct wake_thread *thread, const struct wake_new_record *record,
                      uint64_t *ns)
{
    struct wake_lane *lane =
        wake_thread_enter_lane(thread, lane_for(thread, record->worth), record->stack);
    if (!lane)
        return false;
    if (!thread->crash_prepared)
        thread->crash_prepared = wake_crash_prepare_thread(&thread->crash_stack);
    wake_thread_settle_name(thread);
    struct wake_append append = {thread, lane, record->worth, 0};
    uint64_t ticks = 0;
    bool appended = goes_whole(&append, record->words) ? append_whole(&append, record, &ticks)
                                                       : append_fragments(&append, record, &ticks);
    if (appended) {
        *ns = wake_context_ns(&lane->context, ticks);
        wake_lane_settle(&append);
        wake_stamp_guard_order(thread, wake_the_runtime->image.counter_kind);
    }
    wake_lane_leave(lane);
    return appended;
}
