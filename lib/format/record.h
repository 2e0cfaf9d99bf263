/*
 * A record is a run of 64-bit words: a head, then a payload.
 *
 *   head   bits 0-23 site id, 24-35 length in words with the head, 36-63 ticks since the context
 *
 * record_walk.h reads this framing. A payload follows its site's list of argument types
 * (lib/printf/type_list.h).
 *
 * The payload of a log site follows its format, conversion by conversion: a word for a `*` width,
 * a word for a `*` precision, then the value. An integer, pointer or double is one word, and
 * `%m` is errno. With WAKE_TRAIT_PACKED, an integer of up to 32 bits that follows one in the low
 * half of a word takes the high half. Readers ignore the bits that the conversion does not read.
 * Writers store them as 0, and padding too.
 * `%%` and `%n` store no value. A string, and the finished text of a conversion that is formatted
 * at the call, is
 *
 *   a word: length in bits 0-31, WAKE_STRING_* above; the number, if NAMED; the bytes, up to a
 *   whole word
 *
 * A brace site stores one value for each of its letters, in the same forms. An enum is a NAMED
 * string. A wide value is a string of big-endian words: the two of a 128-bit integer, or the two of
 * a long double and then the nearest double.
 *
 * A hex site stores the full length in one word, then a string of the bytes kept. Enter and exit
 * sites store nothing. A scope stores nothing on entry, and one word on exit: 0, or
 * its duration in ns if the scopes of its thread did not end in turn.
 */
#ifndef WAKE_FORMAT_RECORD_H
#define WAKE_FORMAT_RECORD_H

#include <stddef.h>
#include <stdint.h>

#define WAKE_STRING_NULL (UINT64_C(1) << 32)
#define WAKE_STRING_CUT (UINT64_C(1) << 33)    /* there was more: shown with a mark */
#define WAKE_STRING_NAMED (UINT64_C(1) << 34)  /* it came from WAKE_NAME */
#define WAKE_STRING_SIGNED (UINT64_C(1) << 35) /* and its number is signed */

enum {
    WAKE_STRING_MAX = 4096,   /* bytes kept of one string */
    WAKE_STRINGS_MAX = 16384, /* of all strings in a record */
    WAKE_RECORD_WORDS_MAX = 4095,
    WAKE_FRAGMENT_HEAD_WORDS = 2,
    WAKE_SITE_ID_MAX = (1 << 24) - 1,
    WAKE_TICKS_MAX = (1 << 28) - 1,
};

enum wake_reserved_id {
    WAKE_ID_CONTEXT = 1,  /* the payload is a struct wake_context */
    WAKE_ID_FRAGMENT = 2, /* a word (offset in bits 0-31, total above), then part of a record */
    WAKE_ID_TAGS = 3,     /* see tags.h */
    WAKE_ID_FIRST_SITE = 16,
};

/*
 * Says who wrote the records after it, and turns their ticks into time. Each chunk opens with one.
 */
struct wake_context {
    uint32_t pid, tid;
    uint64_t counter; /* tick 0 */
    uint64_t ns;      /* the wall clock at tick 0 */
    uint64_t scale;   /* nanoseconds a tick, times 2^32 */
};

enum { WAKE_CONTEXT_WORDS = 1 + sizeof(struct wake_context) / sizeof(uint64_t) };

static inline uint64_t wake_head(uint32_t id, size_t words, uint64_t ticks)
{
    return id | (uint64_t)words << 24 | ticks << 36;
}

static inline uint32_t wake_head_id(uint64_t head)
{
    return (uint32_t)head & WAKE_SITE_ID_MAX;
}

static inline size_t wake_head_words(uint64_t head)
{
    return (size_t)(head >> 24) & WAKE_RECORD_WORDS_MAX;
}

/* Equal for records of one site and length. */
static inline uint64_t wake_head_without_ticks(uint64_t head)
{
    return head << 28 >> 28;
}

static inline uint64_t wake_head_ticks(uint64_t head)
{
    return head >> 36;
}

static inline uint64_t wake_context_ns(const struct wake_context *context, uint64_t ticks)
{
    return context->ns + (ticks * context->scale >> 32);
}

static inline size_t wake_words_for(size_t bytes)
{
    return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

#endif
