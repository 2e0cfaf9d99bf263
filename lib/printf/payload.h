/*
 * Reads and writes the values of a payload, each by its type. lib/format/record.h has the layout.
 */
#ifndef WAKE_PRINTF_PAYLOAD_H
#define WAKE_PRINTF_PAYLOAD_H

#include "lib/base/buffer.h"
#include "lib/format/record.h"
#include "lib/format/site.h"
#include "lib/format/tags.h"
#include "lib/printf/types.h"

/*
 * A format can ask for more than a record holds. Both sides stop once this many words are used,
 * but never between a `*` and its value.
 */
enum { WAKE_PAYLOAD_FULL = WAKE_RECORD_WORDS_MAX - 8 };

#define WAKE_CUT_MARK "...[cut]"

/* A string from WAKE_NAME has the kind and number of its integer, and its text as well. */
struct wake_value {
    enum wake_value_kind kind;
    bool is_cut;      /* the text was longer */
    uint64_t number;  /* extended to 64 bits; the bits of a double */
    const char *text; /* no terminator; NULL for a plain number */
    size_t length;
};

static inline double wake_value_double(const struct wake_value *value)
{
    double real;
    memcpy(&real, &value->number, sizeof real);
    return real;
}

static inline struct wake_value wake_value_of_tag(const struct wake_tag_item *tag)
{
    if (tag->kind == WAKE_TAG_IS_SIGNED)
        return (struct wake_value){.kind = WAKE_VALUE_SIGNED, .number = tag->number};
    if (tag->kind == WAKE_TAG_IS_UNSIGNED)
        return (struct wake_value){.kind = WAKE_VALUE_UNSIGNED, .number = tag->number};
    return (struct wake_value){.kind = WAKE_VALUE_STRING, .text = tag->text, .length = tag->length};
}

/* Trusts nothing in the payload. */
struct wake_payload_reader {
    const uint64_t *first, *next, *end;
    bool overrun;                /* it ended too soon */
    bool is_packed, half_is_due; /* the high half of the last word */
};

static inline struct wake_payload_reader wake_payload_of(const uint64_t *words, size_t count,
                                                         unsigned traits)
{
    return (struct wake_payload_reader){.first = words,
                                        .next = words,
                                        .end = count ? words + count : words,
                                        .is_packed = traits & WAKE_TRAIT_PACKED};
}

static inline bool wake_payload_is_full(const struct wake_payload_reader *payload)
{
    return payload->next - payload->first >= WAKE_PAYLOAD_FULL;
}

static inline uint64_t wake_payload_word(struct wake_payload_reader *payload)
{
    payload->half_is_due = false;
    if (payload->next < payload->end)
        return *payload->next++;
    payload->overrun = true;
    return 0;
}

/* Only its low 32 bits count. */
static inline uint64_t wake_payload_int(struct wake_payload_reader *payload)
{
    if (payload->half_is_due) {
        payload->half_is_due = false;
        return payload->next[-1] >> 32;
    }
    uint64_t word = wake_payload_word(payload);
    payload->half_is_due = payload->is_packed && !payload->overrun;
    return word;
}

static inline void wake_payload_string(struct wake_payload_reader *payload,
                                       struct wake_value *value)
{
    uint64_t header = wake_payload_word(payload);
    if (header & WAKE_STRING_NAMED) {
        value->number = wake_payload_word(payload);
        value->kind = header & WAKE_STRING_SIGNED ? WAKE_VALUE_SIGNED : WAKE_VALUE_UNSIGNED;
    }
    if (header & WAKE_STRING_NULL)
        value->kind = WAKE_VALUE_NULL;
    value->is_cut = header & WAKE_STRING_CUT;
    value->text = (const char *)payload->next;
    value->length = (uint32_t)header;
    if (wake_words_for(value->length) > (size_t)(payload->end - payload->next)) {
        payload->overrun = true;
        value->length = 0;
    } else if (value->length) {
        payload->next += wake_words_for(value->length);
    }
}

static inline uint64_t wake_extend_int(uint64_t word, unsigned unused_bits, bool is_signed)
{
    word <<= unused_bits;
    return is_signed ? (uint64_t)((int64_t)word >> unused_bits) : word >> unused_bits;
}

static inline void wake_name_bool(struct wake_value *value)
{
    value->text = value->number ? "true" : "false";
    value->length = strlen(value->text);
}

/* Takes the next value, which has this type. Sets `overrun` if the payload ends first. */
static inline struct wake_value wake_payload_take(struct wake_payload_reader *payload,
                                                  enum wake_type type)
{
    const struct wake_type_info *info = wake_type_info(type);
    struct wake_value value = {.kind = info->kind};
    if (info->storage == WAKE_STORE_INT)
        value.number = wake_extend_int(wake_payload_int(payload), info->unused_bits,
                                       info->kind == WAKE_VALUE_SIGNED);
    else if (info->storage == WAKE_STORE_WORD)
        value.number = wake_payload_word(payload);
    else if (info->storage != WAKE_STORE_NOTHING)
        wake_payload_string(payload, &value);
    return value;
}

/* Appends a payload to a buffer. The fast path has a writer of its own: see quick.h. */
struct wake_payload_writer {
    struct wake_buffer *out;
    size_t start;
    bool is_packed, half_is_free; /* the high half of the last word */
};

static inline struct wake_payload_writer wake_payload_into(struct wake_buffer *out, unsigned traits)
{
    return (struct wake_payload_writer){out, out->length, traits & WAKE_TRAIT_PACKED, false};
}

/* Words until it is full. */
static inline size_t wake_payload_room(const struct wake_payload_writer *payload)
{
    size_t used = (payload->out->length - payload->start) / sizeof(uint64_t);
    return used < WAKE_PAYLOAD_FULL ? WAKE_PAYLOAD_FULL - used : 0;
}

static inline void wake_payload_put_word(struct wake_payload_writer *payload, uint64_t word)
{
    payload->half_is_free = false;
    wake_buffer_add(payload->out, &word, sizeof word);
}

static inline void wake_payload_put_int(struct wake_payload_writer *payload, uint64_t number)
{
    if (!payload->half_is_free) {
        wake_payload_put_word(payload, number);
        payload->half_is_free = payload->is_packed && !payload->out->failed;
        return;
    }
    uint64_t word = 0;
    payload->out->length -= sizeof word;
    memcpy(&word, payload->out->data + payload->out->length, sizeof word);
    wake_payload_put_word(payload, word | number << 32);
}

static inline void wake_payload_put_number(struct wake_payload_writer *payload, enum wake_type type,
                                           uint64_t number)
{
    const struct wake_type_info *info = wake_type_info(type);
    if (info->storage == WAKE_STORE_INT)
        wake_payload_put_int(payload, wake_extend_int(number, info->unused_bits, false));
    else if (info->storage != WAKE_STORE_NOTHING)
        wake_payload_put_word(payload, number);
}

static inline void wake_payload_put_string(struct wake_payload_writer *payload,
                                           const struct wake_value *value)
{
    uint64_t header = value->length | (value->is_cut ? WAKE_STRING_CUT : 0);
    if (value->kind == WAKE_VALUE_NULL)
        header |= WAKE_STRING_NULL;
    else if (value->kind == WAKE_VALUE_SIGNED)
        header |= WAKE_STRING_NAMED | WAKE_STRING_SIGNED;
    else if (value->kind == WAKE_VALUE_UNSIGNED)
        header |= WAKE_STRING_NAMED;
    wake_payload_put_word(payload, header);
    if (header & WAKE_STRING_NAMED)
        wake_payload_put_word(payload, value->number);

    size_t padded = wake_words_for(value->length) * sizeof(uint64_t);
    char *end = padded ? wake_buffer_reserve(payload->out, padded) : NULL;
    if (end) {
        memset(end + padded - sizeof(uint64_t), 0, sizeof(uint64_t));
        memcpy(end, value->text, value->length);
        payload->out->length += padded;
    }
}

#endif
