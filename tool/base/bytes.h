/* Writes numbers and texts, and reads untrusted bytes through one cursor. It needs no alignment. */
#ifndef WAKE_TOOL_BASE_BYTES_H
#define WAKE_TOOL_BASE_BYTES_H

#include <stdint.h>

#include "lib/base/buffer.h"

/* Appends `length` bytes for the caller to fill. Ends the command if there is no memory. */
__attribute__((returns_nonnull)) uint8_t *put_space(struct wake_buffer *out, size_t length);
void put_bytes(struct wake_buffer *out, const void *bytes, size_t length);
void put_number(struct wake_buffer *out, uint64_t number);
void put_signed(struct wake_buffer *out, uint64_t number);
void put_text(struct wake_buffer *out, const char *text);

/* After reading past its end it is `failed`, stays so, and gives zeros and empty texts. */
struct byte_cursor {
    const uint8_t *next;
    size_t left;
    bool failed;
};

/* A new cursor over as much of that part as there is. `whole` does not move. */
struct byte_cursor cursor_part(struct byte_cursor whole, uint64_t offset, uint64_t length);

/* These two give false if the bytes are not all there. */
bool take_part(struct byte_cursor *in, uint64_t length, struct byte_cursor *part);
bool take_copy(struct byte_cursor *in, void *to, size_t length);
/* NULL if they are not all there. */
const uint8_t *take_bytes(struct byte_cursor *in, uint64_t length);
uint64_t take_number(struct byte_cursor *in);
uint64_t take_signed(struct byte_cursor *in);
/* A number above `limit` fails the cursor. */
uint64_t take_at_most(struct byte_cursor *in, uint64_t limit);
const char *take_text(struct byte_cursor *in);

#endif
