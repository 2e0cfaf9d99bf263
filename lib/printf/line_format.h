/* The value of WAKELOG_FORMAT and of `show --format`: `json`, or text with {fields}. */
#ifndef WAKE_PRINTF_LINE_FORMAT_H
#define WAKE_PRINTF_LINE_FORMAT_H

#include "lib/printf/fields.h"

enum { WAKE_LINE_FORMAT_MAX = 1024, WAKE_LINE_PIECES_MAX = 128 };

enum wake_line_style { WAKE_LINE_USUAL, WAKE_LINE_JSON, WAKE_LINE_PIECES };

struct wake_line_piece {
    uint8_t field; /* enum wake_field_id, or one of two more in line_format.c */
    uint8_t width; /* in characters */
    bool is_right_aligned;
    uint16_t start,
        length; /* in `text`: literal text, the pattern of a time, or the levels' names */
};

/* Holds no pointer. All zero is the usual line. */
struct wake_line_format {
    enum wake_line_style style;
    bool has_local_time;
    size_t count;
    struct wake_line_piece pieces[WAKE_LINE_PIECES_MAX];
    char text[WAKE_LINE_FORMAT_MAX + 1];
};

/* False after appending what is wrong to `complaint`, unescaped. "" is the usual line. */
bool wake_line_format_parse(struct wake_line_format *format, const char *text,
                            struct wake_buffer *complaint);

/*
 * Appends a record's line and its newline. Local time is `utc_offset` seconds ahead of UTC. False
 * if the payload does not fit.
 */
bool wake_line_format_render(struct wake_buffer *out, const struct wake_line_format *format,
                             const struct wake_field_source *source, int32_t utc_offset);

#endif
