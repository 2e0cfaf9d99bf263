/* Keeps logged text from posing as a record or driving a terminal. */
#ifndef WAKE_PRINTF_ESCAPE_H
#define WAKE_PRINTF_ESCAPE_H

#include <stdint.h>

#include "lib/base/buffer.h"

/* How many of the first bytes are printable ASCII. */
size_t wake_printable_span(const char *text, size_t length);

/* The length of the UTF-8 character that `text` starts with, and its code; 0 if it is invalid. */
size_t wake_decode_utf8(const char *text, size_t length, uint32_t *code);

/* Whether a terminal or a line splitter would act on this character. */
bool wake_is_control(uint32_t code);

/* Appends `text` with \t, \r, \n and \xNN for controls and invalid UTF-8. */
void wake_add_escaped(struct wake_buffer *out, const char *text, size_t length);

/* Escapes what was appended since `start` likewise, but keeps newlines and indents after them. */
void wake_escape_lines(struct wake_buffer *out, size_t start);

#endif
