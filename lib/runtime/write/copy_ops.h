/* Records a call straight into the chunk, by the moves in its slot. Inline, as it is the hot path.
 */
#ifndef WAKE_RUNTIME_WRITE_COPY_OPS_H
#define WAKE_RUNTIME_WRITE_COPY_OPS_H

#include "lib/arch/arch.h"
#include "lib/format/clock.h"
#include "lib/runtime/write/lane.h"
#include "lib/runtime/write/slow_path.h"

enum {
    /* The head and each move may take a word unchecked, so only strings look at the room left. */
    WAKE_UNCHECKED_WORDS = 1 + WAKE_COPY_OPS_MAX,
    /* With less than this free a record would often not fit, and be encoded twice. */
    WAKE_COMFORTABLE_WORDS = WAKE_UNCHECKED_WORDS + 8,
    WAKE_COPIED_STRING_MAX = 512,
};

/* Reads nothing beyond `length`. Copies of a fixed size are never calls: see wake_store_word. */
WAKE_HOT void wake_copy_short(char *to, const char *from, size_t length)
{
    if (length >= 16) {
        for (size_t done = 0; done + 16 < length; done += 16) {
            memcpy(to + done, from + done, 16);
            atomic_signal_fence(memory_order_seq_cst); /* or the loop becomes a call again */
        }
        memcpy(to + length - 16, from + length - 16, 16);
    } else if (length >= 8) {
        memcpy(to, from, 8);
        memcpy(to + length - 8, from + length - 8, 8);
    } else if (length >= 4) {
        memcpy(to, from, 4);
        memcpy(to + length - 4, from + length - 4, 4);
    } else if (length) {
        to[0] = from[0];
        to[length / 2] = from[length / 2];
        to[length - 1] = from[length - 1];
    }
}

/* Returns NULL for a string that needs the general way. */
WAKE_HOT _Atomic uint64_t *wake_copy_string(_Atomic uint64_t *next, const _Atomic uint64_t *end,
                                            const char *text, size_t most,
                                            const struct wake_site *named_site)
{
    if (WAKE_UNLIKELY(!text))
        return NULL;
    size_t length = strnlen(text, most < WAKE_COPIED_STRING_MAX ? most : WAKE_COPIED_STRING_MAX);
    size_t words = wake_words_for(length);
    if (WAKE_UNLIKELY(length == WAKE_COPIED_STRING_MAX || (ptrdiff_t)words >= end - next))
        return NULL;
    const struct wake_named *name =
        named_site ? wake_recent_name(wake_this_thread, named_site, text) : NULL;
    if (name) {
        wake_store_word(next++,
                        length | WAKE_STRING_NAMED | (name->is_signed ? WAKE_STRING_SIGNED : 0));
        wake_store_word(next++, name->number);
    } else {
        wake_store_word(next++, length);
    }
    wake_copy_short((char *)next, text, length);
    return next + words;
}

WAKE_HOT _Atomic uint64_t *wake_copy_arguments(_Atomic uint64_t *next, const _Atomic uint64_t *end,
                                               uint64_t copy_ops,
                                               const struct wake_site *named_site,
                                               struct wake_arguments arguments)
{
    for (; copy_ops; copy_ops >>= WAKE_COPY_OP_BITS) {
        enum wake_copy_op op = copy_ops & ((1 << WAKE_COPY_OP_BITS) - 1);
        if (op == WAKE_COPY_WORD) {
            wake_store_word(next++, wake_next_integer(&arguments));
        } else if (op == WAKE_COPY_DOUBLE) {
            wake_store_word(next++, wake_next_real(&arguments));
        } else if (WAKE_UNLIKELY(op == WAKE_COPY_ERRNO)) {
            wake_store_word(next++, (uint64_t)errno);
        } else {
            const char *text = (const char *)(uintptr_t)wake_next_integer(&arguments);
            size_t most = SIZE_MAX;
            /* A negative precision becomes huge, which is as good as none. */
            if (WAKE_UNLIKELY(op == WAKE_COPY_PRECISE_STRING))
                most = (uint32_t)atomic_load_explicit(next - 1, memory_order_relaxed);
            next = wake_copy_string(next, end, text, most, named_site);
            if (WAKE_UNLIKELY(!next))
                return NULL;
        }
    }
    return next;
}

WAKE_HOT bool wake_copy_into_lane(struct wake_thread *thread, struct wake_lane *lane, uint32_t id,
                                  uint64_t copy_ops, const struct wake_site *row, va_list list)
{
    uint64_t ticks = 0;
    if (WAKE_UNLIKELY(!wake_lane_is_ready(thread, WAKE_COMFORTABLE_WORDS, &ticks)))
        return false;
    _Atomic uint64_t *head = wake_lane_cursor(lane);
    __builtin_prefetch((const char *)head + lane->prefetch, 1);
    wake_store_word(head, wake_head(id & WAKE_SITE_ID_MAX, 0, ticks));
    const _Atomic uint64_t *end = wake_chunk_word(lane->chunk, lane->room) - WAKE_UNCHECKED_WORDS;
    _Atomic uint64_t *next = wake_copy_arguments(
        head + 1, end, copy_ops, id & WAKE_CACHE_NAMED ? row : NULL, wake_arguments_of(list));
    if (WAKE_UNLIKELY(!next))
        return false;
    size_t words = (size_t)(next - head);
    wake_store_word(head,
                    atomic_load_explicit(head, memory_order_relaxed) | wake_head(0, words, 0));
    wake_lane_publish(lane, WAKE_ONE_RECORD + words * sizeof(uint64_t));
    return true;
}

/* False where the call needs the general way; `list` is not used up. Keeps errno. */
WAKE_HOT bool wake_record_by_copy_ops(struct wake_site_cache *slot, unsigned flags,
                                      const struct wake_site *row, va_list list)
{
    struct wake_thread *thread = wake_this_thread;
    struct wake_lane *lane = &thread->lanes[WAKE_LANE_MAIN];
    uint64_t copy_ops = atomic_load_explicit(&slot->copy_ops, memory_order_acquire);
    if (WAKE_UNLIKELY(!copy_ops || flags & WAKE_FLAG_PRINT ||
                      !wake_lane_enter(lane, wake_stack_pointer())))
        return false;
    bool recorded =
        wake_copy_into_lane(thread, lane, atomic_load_explicit(&slot->id, memory_order_relaxed),
                            copy_ops & ~WAKE_HAS_COPY_OPS, row, list);
    wake_lane_leave(lane);
    return recorded;
}

#endif
