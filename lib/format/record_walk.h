/*
 * The one reader of the framing in record.h. It trusts nothing in the words, and reads each head
 * once, so it stays within its bounds even in a chunk that is being recycled.
 */
#ifndef WAKE_FORMAT_RECORD_WALK_H
#define WAKE_FORMAT_RECORD_WALK_H

#include <stdatomic.h>
#include <stdbool.h>

#include "lib/format/record.h"

enum wake_record_kind {
    WAKE_RECORD_SITE,
    WAKE_RECORD_CONTEXT,
    WAKE_RECORD_FRAGMENT,
    WAKE_RECORD_RESERVED,  /* an id between the fragment's and the first site's */
    WAKE_RECORD_MALFORMED, /* id 0, or a context or fragment of the wrong length */
    WAKE_RECORD_TORN,      /* its length is impossible, so it stands for all the words left */
};

struct wake_record {
    enum wake_record_kind kind;
    uint32_t id;
    const uint64_t *words; /* the head, then the payload */
    size_t length;         /* in words, with the head */
    uint64_t ticks;
    uint64_t counter;
};

struct wake_record_walk {
    const uint64_t *next, *end;
    struct wake_context context; /* in force at `next` */
};

/* `words` may be NULL if there are none. */
static inline struct wake_record_walk wake_walk_of(const uint64_t *words, size_t count,
                                                   struct wake_context context)
{
    return (struct wake_record_walk){words, count ? words + count : words, context};
}

static inline bool wake_walk_is_done(const struct wake_record_walk *walk)
{
    return walk->next == walk->end;
}

static inline uint64_t wake_walk_load(const uint64_t *word)
{
    return atomic_load_explicit((const _Atomic uint64_t *)word, memory_order_relaxed);
}

static inline enum wake_record_kind wake_record_kind_of(uint32_t id, size_t length)
{
    if (__builtin_expect(id >= WAKE_ID_FIRST_SITE, 1))
        return WAKE_RECORD_SITE;
    if (id == WAKE_ID_CONTEXT && length == WAKE_CONTEXT_WORDS)
        return WAKE_RECORD_CONTEXT;
    if (id == WAKE_ID_FRAGMENT && length > WAKE_FRAGMENT_HEAD_WORDS)
        return WAKE_RECORD_FRAGMENT;
    return id > WAKE_ID_FRAGMENT ? WAKE_RECORD_RESERVED : WAKE_RECORD_MALFORMED;
}

/* Gives the next record without passing it. False at the end. */
static inline bool wake_walk_peek(const struct wake_record_walk *walk, struct wake_record *record)
{
    if (wake_walk_is_done(walk))
        return false;
    uint64_t head = wake_walk_load(walk->next);
    size_t left = (size_t)(walk->end - walk->next);
    record->id = wake_head_id(head);
    record->words = walk->next;
    record->length = wake_head_words(head);
    record->ticks = wake_head_ticks(head);
    record->counter = walk->context.counter + record->ticks;
    if (__builtin_expect(record->length - 1 < left, 1)) {
        record->kind = wake_record_kind_of(record->id, record->length);
    } else {
        record->kind = WAKE_RECORD_TORN;
        record->length = left;
    }
    return true;
}

/* Passes the record that wake_walk_peek gave. A context comes into force. */
static inline void wake_walk_pass(struct wake_record_walk *walk, const struct wake_record *record)
{
    if (record->kind == WAKE_RECORD_CONTEXT) {
        union {
            uint64_t words[WAKE_CONTEXT_WORDS - 1];
            struct wake_context context;
        } payload = {.context = walk->context};
        for (size_t i = 1; i < WAKE_CONTEXT_WORDS; i++)
            payload.words[i - 1] = wake_walk_load(record->words + i);
        walk->context = payload.context;
    }
    walk->next += record->length;
}

static inline bool wake_walk_next(struct wake_record_walk *walk, struct wake_record *record)
{
    if (!wake_walk_peek(walk, record))
        return false;
    wake_walk_pass(walk, record);
    return true;
}

#endif
