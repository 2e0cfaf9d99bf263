/* Walks a payload beside its format, and gives each conversion with its argument. */
#ifndef WAKE_PRINTF_FIELD_H
#define WAKE_PRINTF_FIELD_H

#include "lib/format/record.h"
#include "lib/printf/line.h"

/* A format can ask for more than a record holds. Both sides stop once this many words are used. */
enum { WAKE_PAYLOAD_FULL = WAKE_RECORD_WORDS_MAX - 8 };

#define WAKE_CUT_MARK "...[cut]"

struct wake_field {
    const struct wake_conversion *conversion;
    struct wake_format_spec spec;
    uint64_t value; /* extended to 64 bits as its conversion reads it; or a name's number */
    uint64_t marks; /* of a string: WAKE_STRING_* */
    const char *bytes;
    size_t length;
};

/* Trusts nothing in the payload. */
struct wake_payload {
    const uint64_t *first, *next, *end;
    bool overrun; /* it ended too soon */
};

static inline struct wake_payload wake_payload_of(const struct wake_entry *entry)
{
    const uint64_t *first = entry->payload;
    return (struct wake_payload){first, first, entry->words ? first + entry->words : first, false};
}

static inline bool wake_payload_is_full(const struct wake_payload *payload)
{
    return payload->next - payload->first >= WAKE_PAYLOAD_FULL;
}

static inline uint64_t wake_payload_word(struct wake_payload *payload)
{
    if (payload->next < payload->end)
        return *payload->next++;
    payload->overrun = true;
    return 0;
}

static inline void wake_payload_string(struct wake_payload *payload, struct wake_field *field)
{
    uint64_t head = wake_payload_word(payload);
    field->marks = head & ~(uint64_t)UINT32_MAX;
    field->value = head & WAKE_STRING_NAMED ? wake_payload_word(payload) : 0;
    field->bytes = (const char *)payload->next;
    field->length = (uint32_t)head;
    if (wake_words_for(field->length) > (size_t)(payload->end - payload->next)) {
        payload->overrun = true;
        field->length = 0;
    } else if (field->length) {
        payload->next += wake_words_for(field->length);
    }
}

static inline bool wake_conversion_is_signed(const struct wake_conversion *conversion)
{
    return conversion->letter == 'd' || conversion->letter == 'i';
}

/* How many high bits of its word an integer conversion ignores. */
static inline unsigned wake_unused_bits(const struct wake_conversion *conversion)
{
    static const uint8_t bits[WAKE_SIZE_LONGEST + 1] = {
        [WAKE_SIZE_PLAIN] = 32, [WAKE_SIZE_CHAR] = 56, [WAKE_SIZE_SHORT] = 48};
    return bits[conversion->size];
}

static inline uint64_t wake_extend_int(uint64_t word, unsigned unused_bits, bool is_signed)
{
    word <<= unused_bits;
    return is_signed ? (uint64_t)((int64_t)word >> unused_bits) : word >> unused_bits;
}

/* Takes what `conversion` stored. False if the payload ends first. */
static inline bool wake_payload_field(struct wake_payload *payload,
                                      const struct wake_conversion *conversion,
                                      struct wake_field *field)
{
    *field = (struct wake_field){.conversion = conversion, .spec = wake_format_spec_of(conversion)};
    if (conversion->width == WAKE_FROM_ARGUMENT)
        wake_format_spec_set_width(&field->spec, (int)wake_payload_word(payload));
    if (conversion->precision == WAKE_FROM_ARGUMENT)
        wake_format_spec_set_precision(&field->spec, (int)wake_payload_word(payload));
    if (conversion->storage == WAKE_STORE_INT)
        field->value = wake_extend_int(wake_payload_word(payload), wake_unused_bits(conversion),
                                       wake_conversion_is_signed(conversion));
    else if (conversion->storage == WAKE_STORE_STRING || conversion->storage == WAKE_STORE_TEXT)
        wake_payload_string(payload, field);
    else if (conversion->storage != WAKE_STORE_NOTHING && conversion->storage != WAKE_STORE_SKIP)
        field->value = wake_payload_word(payload);
    return !payload->overrun;
}

static inline double wake_field_double(const struct wake_field *field)
{
    double value;
    memcpy(&value, &field->value, sizeof value);
    return value;
}

#endif
