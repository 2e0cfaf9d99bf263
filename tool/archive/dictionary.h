/* The strings of one block, each stored once and known by its place. */
#ifndef WAKE_TOOL_ARCHIVE_DICTIONARY_H
#define WAKE_TOOL_ARCHIVE_DICTIONARY_H

#include "lib/format/record.h"
#include "tool/base/bytes.h"

/* Entries lie in `words` as in a record, with zeros for padding. All zero is an empty one. */
struct dictionary {
    uint64_t *words;
    size_t word_count, word_capacity;
    uint32_t *starts;
    size_t count, capacity;
    size_t longest;   /* words of any entry */
    uint32_t *recent; /* by hash: a place that may be stale, since it is checked before use */
};

/* The words of a string with this first word, that word included; SIZE_MAX if it is no string's. */
static inline size_t string_words(uint64_t string_header)
{
    if (string_header >= 2 * WAKE_STRING_SIGNED)
        return SIZE_MAX;
    return (string_header & WAKE_STRING_NAMED ? 2U : 1U) + wake_words_for((uint32_t)string_header);
}

/*
 * The place of the string whose first word is `string_header`, and whose other words are at `rest`.
 */
uint32_t dictionary_add(struct dictionary *dictionary, uint64_t string_header,
                        const uint64_t *rest);
void dictionary_write(const struct dictionary *dictionary, struct wake_buffer *out);
/* Replaces its entries by all that `in` holds. False if that is malformed. */
bool dictionary_read(struct dictionary *dictionary, struct byte_cursor *in);
void dictionary_clear(struct dictionary *dictionary);
void dictionary_free(struct dictionary *dictionary);

#endif
