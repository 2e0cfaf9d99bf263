/* The conversions that are formatted at the call, and what only the C library can write. */
#ifndef WAKE_PRINTF_LIBC_FORMAT_H
#define WAKE_PRINTF_LIBC_FORMAT_H

#include "lib/base/buffer.h"
#include "lib/os/text.h"
#include "lib/printf/conversion.h"

union wake_argument {
    uint64_t integer;
    const void *pointer;
    double real;
    long double long_real;
};

/* Appends the text of a WAKE_STORE_TEXT conversion; for %m `argument` is the error. May stop once
 * that is longer than `limit`. */
void wake_add_libc_format(struct wake_buffer *out, const struct wake_conversion *conversion,
                          const struct wake_format_spec *spec, const union wake_argument *argument,
                          size_t limit);

/* Appends what %m gives for `error`. */
void wake_add_error(struct wake_buffer *out, int error, const struct wake_format_spec *spec);
/* The same for a number from a record, which any platform may have written. */
void wake_add_stored_error(struct wake_buffer *out, int error, const struct wake_format_spec *spec);
/* Appends what %s gives for NULL, less its padding. */
void wake_add_null(struct wake_buffer *out, const struct wake_format_spec *spec, unsigned traits);
/* Appends '%', flags, width and precision, in the order in which glibc repeats them. */
void wake_add_specification(struct wake_buffer *out, const struct wake_format_spec *spec);

/* `letters` are the size and the conversion, and its arguments follow `error`. */
void wake_add_by_libc(struct wake_buffer *out, const struct wake_format_spec *spec,
                      const char *letters, int error, ...);

/* A conversion that is not printf's own. The program may have registered it with libc. */
struct wake_custom {
    char letters[4]; /* its size and its letter */
    uint8_t passing[WAKE_CUSTOM_ARGUMENTS_MAX];
    size_t count;
    bool is_opaque; /* it takes arguments that cannot be fetched or passed on */
    union wake_argument arguments[WAKE_CUSTOM_ARGUMENTS_MAX];
};

/* Fills in all but the arguments. */
void wake_custom_describe(struct wake_custom *custom, const struct wake_conversion *conversion);
void wake_add_custom(struct wake_buffer *out, const struct wake_custom *custom,
                     const struct wake_format_spec *spec);

#endif
