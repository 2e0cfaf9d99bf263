/* Measures a string, and copies it into a record. */
#ifndef WAKE_ARCH_COPY_TEXT_H
#define WAKE_ARCH_COPY_TEXT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "lib/arch/sanitizer.h"

#define WAKE_ALWAYS_INLINE __attribute__((always_inline)) static inline

/* Stores 8 zeros after the text. Copies of a fixed size are never calls. */
WAKE_ALWAYS_INLINE void wake_copy_padded(char *to, const char *from, size_t length)
{
    memset(to + length, 0, 8);
    if (__builtin_expect(length >= 16, 1)) {
        memcpy(to, from, 16);
        memcpy(to + length - 16, from + length - 16, 16);
        if (length > 32)
            memcpy(to + 16, from + 16, 16);
        for (size_t done = 48; __builtin_expect(done < length, 0); done += 16) {
            memcpy(to + done - 16, from + done - 16, 16);
            atomic_signal_fence(memory_order_seq_cst); /* or the loop becomes a call */
        }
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

/* wake_measure_text gives the length, or false if it gave up between `most` bytes and 32 more. */
#if defined __SSE2__ && !defined WAKE_GENERIC_CPU && !WAKE_READS_ARE_CHECKED
#include <emmintrin.h>

WAKE_ALWAYS_INLINE unsigned wake_zero_bytes(uintptr_t block)
{
    return (unsigned)_mm_movemask_epi8(
        _mm_cmpeq_epi8(*(const __m128i *)block, _mm_setzero_si128()));
}

/* It reads aligned blocks: those never cross into another page, and Valgrind accepts them. */
WAKE_ALWAYS_INLINE bool wake_measure_text(const char *text, size_t most, size_t *length)
{
    uintptr_t start = (uintptr_t)text;
    size_t done = start % 16;
    unsigned zeros = wake_zero_bytes(start - done) >> done;
    if (zeros) {
        done = 0;
    } else {
        done = 16 - done;
        while (!(zeros = wake_zero_bytes(start + done)) &&
               !(zeros = wake_zero_bytes(start + (done += 16)))) {
            if (__builtin_expect((done += 16) > most, 0))
                return false;
        }
    }
    *length = done + (unsigned)__builtin_ctz(zeros);
    return true;
}
#else
WAKE_ALWAYS_INLINE bool wake_measure_text(const char *text, size_t most, size_t *length)
{
    *length = strnlen(text, most);
    return *length < most;
}
#endif

#endif
