/* Turns the arguments of a printk format into a payload. Capturing is safe in any context. */
#ifndef WAKE_KERNEL_CAPTURE_H
#define WAKE_KERNEL_CAPTURE_H

#include <linux/kernel.h>
#include <linux/stdarg.h>

#include "lib/format/record.h"

enum {
    CAPTURE_TEXT_MAX = 1024, /* of all text in a record, as in printk */
    CAPTURE_TEXT_WORDS = 2 + CAPTURE_TEXT_MAX / 8,
    CAPTURE_BYTES_WORDS = 3 + WAKE_STRING_MAX / 8,
};

/* One conversion. */
struct capture_step {
    uint64_t mask; /* of the bits that a number has */
    uint8_t type;  /* enum wake_type */
    bool has_width_star, has_precision_star;
    int precision;
    char text[16]; /* a %p with all its letters */
};

struct capture_plan {
    uint32_t step_count;
    uint32_t words; /* of the payload, at most */
    bool has_only_numbers;
    uint64_t masks[4]; /* of the first steps; 0 where there is none */
    struct capture_step steps[];
};

/* For kfree. NULL if a reader might not give printk's text, so that the text must be stored. */
struct capture_plan *capture_plan_make(const char *format);

/* Each writes a payload at `to`, and returns its end. */
uint64_t *capture_arguments(uint64_t *to, const struct capture_plan *plan, va_list *arguments);
__printf(2, 3) uint64_t *capture_text(uint64_t *to, const char *format, ...);
uint64_t *capture_bytes(uint64_t *to, const void *bytes, size_t length);

/* Of what capture_text wrote at `text`. Root may have written there since. */
static inline size_t capture_text_length(const uint64_t *text)
{
    return min_t(uint32_t, READ_ONCE(*text), CAPTURE_TEXT_MAX);
}

#endif
