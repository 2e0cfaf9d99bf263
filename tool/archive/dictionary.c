#include "tool/archive/dictionary.h"

#include <stdlib.h>

#include "lib/base/hash.h"
#include "tool/archive/layout.h"
#include "tool/base/allocate.h"

enum {
    RECENT_BITS = 15,
    FLAG_BITS = 4,
    /* A record that turns out not to follow its format leaves its strings here, then itself. */
    WORDS_MAX = 2 * BLOCK_WORDS_MAX,
};

static uint64_t *append(struct dictionary *dictionary, size_t words)
{
    dictionary->starts = must_grow(dictionary->starts, &dictionary->capacity, dictionary->count + 1,
                                   sizeof *dictionary->starts);
    dictionary->words = must_grow(dictionary->words, &dictionary->word_capacity,
                                  dictionary->word_count + words, sizeof *dictionary->words);
    dictionary->starts[dictionary->count++] = (uint32_t)dictionary->word_count;
    dictionary->word_count += words;
    dictionary->longest = words > dictionary->longest ? words : dictionary->longest;
    return dictionary->words + dictionary->word_count - words;
}

/* A string's words after the first: `whole` of them, then a last one without its padding. */
struct string_end {
    const uint64_t *words;
    size_t whole;
    uint64_t last;
};

static bool holds(const uint64_t *entry, uint64_t string_header, const struct string_end *tail)
{
    if (*entry++ != string_header)
        return false;
    for (size_t i = 0; i < tail->whole; i++)
        if (entry[i] != tail->words[i])
            return false;
    return string_header % 8 == 0 || entry[tail->whole] == tail->last;
}

/* Each word is mixed by itself, so that none waits for the one before. */
static uint64_t hash_string(uint64_t string_header, const struct string_end *tail)
{
    uint64_t sum = string_header << 56 ^ tail->last;
    for (size_t i = 0; i < tail->whole; i++)
        sum = (sum << 7 | sum >> 57) + wake_hash_word(0, tail->words[i]);
    return wake_hash_word(0, sum);
}

uint32_t dictionary_add(struct dictionary *dictionary, uint64_t string_header, const uint64_t *rest)
{
    size_t words = string_words(string_header), odd_bytes = string_header % 8;
    struct string_end tail = {rest, words - 1 - !!odd_bytes, 0};
    if (odd_bytes)
        tail.last = rest[tail.whole] & ((UINT64_C(1) << 8 * odd_bytes) - 1);
    uint64_t hash = hash_string(string_header, &tail);
    if (!dictionary->recent)
        dictionary->recent = must_allocate((size_t)1 << RECENT_BITS, sizeof *dictionary->recent);
    uint32_t *place = &dictionary->recent[hash >> (64 - RECENT_BITS)];
    if (*place < dictionary->count &&
        holds(dictionary->words + dictionary->starts[*place], string_header, &tail))
        return *place;

    *place = (uint32_t)dictionary->count;
    uint64_t *entry = append(dictionary, words);
    entry[words - 1] = tail.last;
    entry[0] = string_header;
    memcpy(entry + 1, rest, tail.whole * sizeof *rest);
    return *place;
}

void dictionary_write(const struct dictionary *dictionary, struct wake_buffer *out)
{
    for (size_t i = 0; i < dictionary->count; i++) {
        const uint64_t *entry = dictionary->words + dictionary->starts[i];
        uint64_t string_header = *entry++, length = (uint32_t)string_header;
        put_number(out, length << FLAG_BITS | string_header >> 32);
        if (string_header & WAKE_STRING_NAMED)
            put_signed(out, *entry++);
        put_bytes(out, entry, length);
    }
}

static bool read_entry(struct dictionary *dictionary, struct byte_cursor *in)
{
    uint64_t packed = take_at_most(in, WAKE_RECORD_WORDS_MAX * sizeof(uint64_t) << FLAG_BITS);
    uint64_t length = packed >> FLAG_BITS, string_header = length | packed % (1 << FLAG_BITS) << 32;
    uint64_t number = string_header & WAKE_STRING_NAMED ? take_signed(in) : 0;
    const uint8_t *bytes = take_bytes(in, length);
    size_t words = string_words(string_header);
    if (!bytes || dictionary->word_count + words > WORDS_MAX)
        return false;
    uint64_t *entry = append(dictionary, words);
    entry[words - 1] = 0;
    *entry++ = string_header;
    if (string_header & WAKE_STRING_NAMED)
        *entry++ = number;
    memcpy(entry, bytes, length);
    return true;
}

bool dictionary_read(struct dictionary *dictionary, struct byte_cursor *in)
{
    dictionary_clear(dictionary);
    while (in->left)
        if (!read_entry(dictionary, in))
            return false;
    return true;
}

void dictionary_clear(struct dictionary *dictionary)
{
    dictionary->count = dictionary->word_count = dictionary->longest = 0;
}

void dictionary_free(struct dictionary *dictionary)
{
    free(dictionary->words);
    free(dictionary->starts);
    free(dictionary->recent);
}
