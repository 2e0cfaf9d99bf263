/* Copies a string into a record, and zeroes the rest of its last word. */
#ifndef WAKE_ARCH_COPY_TEXT_H
#define WAKE_ARCH_COPY_TEXT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define WAKE_ALWAYS_INLINE __attribute__((always_inline)) static inline

/* A copy may store this many bytes beyond its limit. */
enum { WAKE_TEXT_SPARE = 56 };

/* The first and the last 16 bytes, and the padding. Copies of a fixed size are never calls. */
WAKE_ALWAYS_INLINE void wake_copy_ends(char *to, const char *from, size_t length)
{
    memset(to + length, 0, 8);
    if (__builtin_expect(length >= 16, 1)) {
        memcpy(to, from, 16);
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

WAKE_ALWAYS_INLINE void wake_copy_padded(char *to, const char *from, size_t length)
{
    for (size_t done = 16; done + 16 < length; done += 16) {
        memcpy(to + done, from + done, 16);
        atomic_signal_fence(memory_order_seq_cst); /* or the loop becomes a call */
    }
    wake_copy_ends(to, from, length);
}

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer)
#define WAKE_READS_ARE_CHECKED
#endif
#endif

/* wake_copy_text gives the length, or false if the text goes far beyond `limit`. */
#if defined __SSE2__ && !defined WAKE_GENERIC_CPU && !defined __SANITIZE_ADDRESS__ && \
    !defined WAKE_READS_ARE_CHECKED
#include <emmintrin.h>

WAKE_ALWAYS_INLINE unsigned wake_zero_bytes(__m128i block)
{
    return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(block, _mm_setzero_si128()));
}

/*
 * One pass. Only aligned blocks are read beyond the text: those never cross into another page, and
 * Valgrind accepts them. No byte from beyond the text is stored.
 */
WAKE_ALWAYS_INLINE bool wake_copy_text(char *to, const char *limit, const char *from,
                                       size_t *length)
{
    size_t done = (uintptr_t)from % 16;
    unsigned zeros = wake_zero_bytes(*(const __m128i *)((uintptr_t)from - done)) >> done;
    ptrdiff_t room = limit - to;
    if (__builtin_expect(room < 0, 0))
        return false;
    done = zeros ? 0 : 16 - done;
    while (!zeros) {
        __m128i block = *(const __m128i *)((uintptr_t)from + done);
        if ((zeros = wake_zero_bytes(block)))
            break;
        _mm_storeu_si128((void *)(to + done), block);
        if (__builtin_expect((done += 16) > (size_t)room, 0))
            return false;
    }
    *length = done + (unsigned)__builtin_ctz(zeros);
    wake_copy_ends(to, from, *length);
    return true;
}
#else
WAKE_ALWAYS_INLINE bool wake_copy_text(char *to, const char *limit, const char *from,
                                       size_t *length)
{
    size_t room = to < limit ? (size_t)(limit - to) : 0;
    *length = strnlen(from, room);
    if (*length == room)
        return false;
    wake_copy_padded(to, from, *length);
    return true;
}
#endif

#endif
