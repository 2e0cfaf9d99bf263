#include "runtime/moves.h"

#include "format/clock.h"
#include "runtime/lane.h"

enum {
    /* Every move may take a word unchecked, so only strings need to look at the room left. */
    MOVE_WORDS = 1 + WAKE_MOVES_MAX,
    /* With less than this free a record would often not fit, and be encoded twice. */
    COMFORTABLE_WORDS = MOVE_WORDS + 8,
    MOVE_STRING_MAX = 512,
};

static inline uint64_t load_word(const char *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Reads nothing beyond `length`. */
static inline _Atomic uint64_t *store_bytes(_Atomic uint64_t *next, const char *text, size_t length)
{
    size_t done = 0;
    for (; done + sizeof(uint64_t) <= length; done += sizeof(uint64_t))
        wake_store_word(next++, load_word(text + done));
    size_t rest = length - done;
    if (!rest)
        return next;
    uint64_t word = 0;
    if (done)
        word = load_word(text + length - sizeof word) >> (64 - 8 * rest);
    for (size_t i = 0; !done && i < rest; i++)
        word |= (uint64_t)(unsigned char)text[i] << 8 * i;
    wake_store_word(next, word);
    return next + 1;
}

/* Returns NULL for a string that needs the general way. */
static inline _Atomic uint64_t *store_string(_Atomic uint64_t *next, const _Atomic uint64_t *end,
                                             const char *text, size_t most,
                                             const struct wake_named *name)
{
    if (!text)
        return NULL;
    size_t length = strnlen(text, most < MOVE_STRING_MAX ? most : MOVE_STRING_MAX);
    if (length == MOVE_STRING_MAX || (ptrdiff_t)wake_words_for(length) + 1 > end - next)
        return NULL;
    if (name) {
        wake_store_word(next++,
                        length | WAKE_STRING_NAMED | (name->is_signed ? WAKE_STRING_SIGNED : 0));
        wake_store_word(next++, name->number);
    } else {
        wake_store_word(next++, length);
    }
    return store_bytes(next, text, length);
}

static inline _Atomic uint64_t *store_arguments(_Atomic uint64_t *next, const _Atomic uint64_t *end,
                                                uint64_t moves, const struct wake_site *named_site,
                                                va_list arguments)
{
    uint64_t word = 0;
    for (; moves && next; moves >>= WAKE_MOVE_BITS) {
        enum wake_move move = moves & ((1 << WAKE_MOVE_BITS) - 1);
        if (move == WAKE_MOVE_WORD) {
            word = va_arg(arguments, uint64_t);
        } else if (move == WAKE_MOVE_DOUBLE) {
            double real = va_arg(arguments, double);
            memcpy(&word, &real, sizeof word);
        } else if (move == WAKE_MOVE_ERRNO) {
            word = (uint64_t)errno;
        } else {
            const char *text = va_arg(arguments, const char *);
            /* A negative precision becomes huge, which is as good as none. */
            size_t most = move == WAKE_MOVE_PRECISE_STRING ? (uint32_t)word : SIZE_MAX;
            next = store_string(next, end, text, most,
                                named_site ? wake_recent_name(wake_this_thread, named_site, text)
                                           : NULL);
            continue;
        }
        wake_store_word(next++, word);
    }
    return next;
}

static inline bool record_by_moves(struct wake_thread *thread, struct wake_lane *lane,
                                   const struct wake_hit *hit, uint64_t moves, va_list arguments)
{
    uint32_t id = atomic_load_explicit(&hit->slot->id, memory_order_relaxed);
    uint64_t ticks = wake_cycles() - lane->context.counter;
    if ((ticks >= lane->window || !wake_lane_fits(lane, COMFORTABLE_WORDS)) &&
        !wake_lane_prepare(thread, lane, COMFORTABLE_WORDS, &ticks))
        return false;
    _Atomic uint64_t *head = wake_lane_cursor(lane);
    const _Atomic uint64_t *end = wake_chunk_word(lane->chunk, lane->room) - MOVE_WORDS;
    _Atomic uint64_t *next =
        store_arguments(head + 1, end, moves, id & WAKE_SLOT_NAMED ? hit->row : NULL, arguments);
    if (!next)
        return false;
    size_t words = (size_t)(next - head);
    __builtin_prefetch((const char *)next + WAKE_PREFETCH_BYTES, 1);
    wake_store_word(head, wake_head(id & WAKE_SITE_ID_MAX, words, ticks));
    wake_lane_publish(lane, WAKE_ONE_RECORD + words * sizeof(uint64_t));
    wake_lane_settle(lane, lane->number);
    return true;
}

void wake_record_call(const struct wake_hit *hit, const char *format, va_list arguments)
{
    struct wake_thread *thread = wake_this_thread;
    struct wake_lane *lane = &thread->lanes[WAKE_LANE_MAIN];
    uint64_t moves = atomic_load_explicit(&hit->slot->moves, memory_order_acquire);
    if (moves && !(hit->flags & WAKE_FLAG_PRINT) &&
        !atomic_load_explicit(&lane->busy, memory_order_relaxed) && thread->tid) {
        va_list copy;
        va_copy(copy, arguments);
        wake_lane_enter(lane, hit->stack);
        bool recorded = record_by_moves(thread, lane, hit, moves & ~WAKE_HAS_MOVES, copy);
        wake_lane_leave(lane);
        va_end(copy);
        if (recorded)
            return;
    }
    wake_deliver_call(hit, format, arguments);
}
