/* Renders brace formats, as {fmt} 12 writes them. */
#ifndef WAKE_PRINTF_BRACES_H
#define WAKE_PRINTF_BRACES_H

#include "include/wakelog/brace_field.h"
#include "lib/printf/line.h"
#include "lib/printf/payload.h"

/* The message of a site that has letters. False if the payload is short. */
bool wake_render_braces(struct wake_buffer *out, const struct wake_entry *entry);

/* The rest serves that function. A field's width and precision are numbers by now. */
struct wake_brace_field {
    struct wake_spec_ spec;
    size_t width;
    int precision; /* or WAKE_ABSENT */
};

/* Pads what was appended since `start`, which is `columns` wide. `usual` is '<' or '>'. */
void wake_pad_field(struct wake_buffer *out, size_t start, size_t columns,
                    const struct wake_brace_field *field, char usual);
/* The same for a number, whose zeros go before the byte at `digits`. */
void wake_pad_brace_number(struct wake_buffer *out, size_t start, size_t digits,
                           const struct wake_brace_field *field);

void wake_add_brace_sign(struct wake_buffer *out, bool negative,
                         const struct wake_brace_field *field);
void wake_add_brace_char(struct wake_buffer *out, char c, const struct wake_brace_field *field);
void wake_add_brace_string(struct wake_buffer *out, const struct wake_value *value,
                           const struct wake_brace_field *field);
void wake_add_brace_real(struct wake_buffer *out, enum wake_type type,
                         const struct wake_value *value, const struct wake_brace_field *field);

#endif
