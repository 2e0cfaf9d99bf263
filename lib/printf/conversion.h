/* Splits a printf format into conversions, and gives the type of each one's argument. */
#ifndef WAKE_PRINTF_CONVERSION_H
#define WAKE_PRINTF_CONVERSION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/printf/types.h"

enum { WAKE_ABSENT = -1, WAKE_FROM_ARGUMENT = -2 };

/* Bit n of a conversion's flags stands for character n. */
#define WAKE_FORMAT_FLAGS "#'+ -0I"
enum wake_format_flag {
    WAKE_ALTERNATE = 1 << 0,
    WAKE_PLUS = 1 << 2,
    WAKE_SPACE = 1 << 3,
    WAKE_LEFT = 1 << 4,
    WAKE_ZEROS = 1 << 5,
    WAKE_LOCAL_DIGITS = 1 << 6,
    WAKE_PREFIX_ZERO = 1 << 7, /* no character: printk gives 0 its "0x" too */
};

enum wake_size {
    WAKE_SIZE_PLAIN,
    WAKE_SIZE_CHAR,
    WAKE_SIZE_SHORT,
    WAKE_SIZE_LONG,    /* l; also what %C and %S imply */
    WAKE_SIZE_LONGEST, /* ll, L, q */
    WAKE_SIZE_POINTER, /* z, t */
    WAKE_SIZE_64,      /* j */
};

/* Plain text, and the conversion after it. */
struct wake_conversion {
    const char *text;
    size_t text_length;
    int width, precision; /* or WAKE_ABSENT, or WAKE_FROM_ARGUMENT */
    uint16_t position, width_position, precision_position; /* the n of n$, or 0 */
    uint8_t type;                                          /* enum wake_type */
    uint8_t flags, size;
    char letter; /* 0 for text alone */
};

/* Takes the next one from `*format`; false at its end. `traits` are the site's. */
bool wake_conversion_next(const char **format, unsigned traits, struct wake_conversion *conversion);

/* A conversion's flags, width and precision, once the arguments for its stars are known. */
struct wake_format_spec {
    unsigned flags;
    size_t width;
    int precision; /* or WAKE_ABSENT */
};

/* Widths and precisions can ask for gigabytes; a message is cut at this many bytes. */
enum { WAKE_MESSAGE_MAX = 1 << 20 };

static inline struct wake_format_spec wake_format_spec_of(const struct wake_conversion *conversion)
{
    return (struct wake_format_spec){conversion->flags,
                                     conversion->width > 0 ? (size_t)conversion->width : 0,
                                     conversion->precision};
}

void wake_format_spec_set_width(struct wake_format_spec *spec, int argument);
void wake_format_spec_set_precision(struct wake_format_spec *spec, int argument);

#endif
