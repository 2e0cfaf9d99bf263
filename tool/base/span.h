/* The cursor through which the bytes of cores and crash blocks are read. It needs no alignment. */
#ifndef WAKE_TOOL_BASE_SPAN_H
#define WAKE_TOOL_BASE_SPAN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct span {
    const unsigned char *bytes;
    size_t size;
};

/* As much of that part as there is. */
static inline struct span span_part(struct span whole, uint64_t offset, uint64_t size)
{
    if (offset >= whole.size)
        return (struct span){whole.bytes, 0};
    return (struct span){whole.bytes + offset,
                         size < whole.size - offset ? size : whole.size - offset};
}

/* Moves the first `size` bytes to `part`, if they are all there. */
static inline bool span_take(struct span *span, uint64_t size, struct span *part)
{
    if (size > span->size)
        return false;
    *part = (struct span){span->bytes, size};
    *span = span_part(*span, size, UINT64_MAX);
    return true;
}

static inline bool span_read(struct span *span, void *to, size_t size)
{
    struct span part;
    if (!span_take(span, size, &part))
        return false;
    memcpy(to, part.bytes, size);
    return true;
}

/* Takes a text and its terminator; NULL if there is none. */
static inline const char *span_text(struct span *span)
{
    const unsigned char *end = span->size ? memchr(span->bytes, 0, span->size) : NULL;
    struct span text;
    return end && span_take(span, (size_t)(end - span->bytes) + 1, &text) ? (const char *)text.bytes
                                                                          : NULL;
}

#endif
