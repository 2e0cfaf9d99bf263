/* The one hash of the trace format: it finds damage and fills tables. It resists no adversary. */
#ifndef WAKE_BASE_HASH_H
#define WAKE_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t wake_hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

static inline uint64_t wake_hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    const unsigned char *next = bytes;
    uint64_t word = 0;
    hash = wake_hash_word(hash, length + 1);
    /* Four chains, since each step waits for the one before. */
    if (length >= 256) {
        uint64_t lanes[4] = {hash, hash, hash, hash};
        for (; length >= sizeof lanes; length -= sizeof lanes) {
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; i++, next += sizeof word) {
                memcpy(&word, next, sizeof word);
                lanes[i] = wake_hash_word(lanes[i], word);
            }
        }
        for (size_t i = 0; i < 4; i++)
            hash = wake_hash_word(hash, lanes[i]);
    }
    for (; length >= sizeof word; next += sizeof word, length -= sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = wake_hash_word(hash, word);
    }
    for (word = 0; length; length--)
        word = word << 8 | next[length - 1];
    return wake_hash_word(hash, word);
}

static inline uint64_t wake_hash_text(uint64_t hash, const char *text)
{
    return wake_hash_bytes(hash, text, strlen(text));
}

#endif
