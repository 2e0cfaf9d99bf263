/* A growable run of bytes that never calls malloc, so signal handlers and allocators can trace. */
#ifndef WAKE_BASE_BUFFER_H
#define WAKE_BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* All zero is an empty buffer. `failed` stays set once growth fails, so callers check it once. */
struct wake_buffer {
    char *data;
    size_t length, capacity;
    bool mapped, failed;
};

/* Starts in `array`, and moves to pages of its own only if it outgrows that. */
#define WAKE_BUFFER_IN(array) \
    ((struct wake_buffer){(char *)(array), 0, sizeof(array), false, false})
#define WAKE_SCOPED_BUFFER __attribute__((cleanup(wake_buffer_free))) struct wake_buffer

bool wake_buffer_grow(struct wake_buffer *buffer, size_t extra);
/* Reserves `extra` bytes that are all about to be written, which is cheaper in one go. */
bool wake_buffer_expect(struct wake_buffer *buffer, size_t extra);
void wake_buffer_free(struct wake_buffer *buffer);

/* Room for `extra` bytes at the end, or NULL. The caller adds what it used to `length`. */
static inline char *wake_buffer_reserve(struct wake_buffer *buffer, size_t extra)
{
    if ((!buffer->data || extra > buffer->capacity - buffer->length) &&
        !wake_buffer_grow(buffer, extra))
        return NULL;
    return buffer->data + buffer->length;
}

static inline void wake_buffer_add(struct wake_buffer *buffer, const void *bytes, size_t length)
{
    char *end = length ? wake_buffer_reserve(buffer, length) : NULL;
    if (end) {
        memcpy(end, bytes, length);
        buffer->length += length;
    }
}

static inline void wake_buffer_add_text(struct wake_buffer *buffer, const char *text)
{
    wake_buffer_add(buffer, text, strlen(text));
}

static inline void wake_buffer_add_char(struct wake_buffer *buffer, char c)
{
    wake_buffer_add(buffer, &c, 1);
}

/* Appends `length` zero bytes and returns them, or NULL. */
void *wake_buffer_add_zeros(struct wake_buffer *buffer, size_t length);

/* The contents with a terminator that `length` does not count; "" if there is no room for one. */
const char *wake_buffer_text(struct wake_buffer *buffer);

#endif
