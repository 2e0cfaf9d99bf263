#include "lib/base/buffer.h"

#include <stdint.h>

#include "lib/os/memory.h"

enum { FIRST_MAPPING = 16 * 1024 };

bool wake_buffer_grow(struct wake_buffer *buffer, size_t extra)
{
    if (buffer->failed || extra > SIZE_MAX / 4 - buffer->length) {
        buffer->failed = true;
        return false;
    }
    size_t capacity = FIRST_MAPPING;
    while (capacity < buffer->length + extra)
        capacity *= 2;
    /* Copied, since the sanitizers do not follow a mapping that moves. */
    char *data = wake_map_pages(capacity);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    if (buffer->data)
        memcpy(data, buffer->data, buffer->length);
    if (buffer->mapped)
        wake_unmap(buffer->data, buffer->capacity);
    *buffer = (struct wake_buffer){data, buffer->length, capacity, true, false};
    return true;
}

bool wake_buffer_expect(struct wake_buffer *buffer, size_t extra)
{
    if (!wake_buffer_reserve(buffer, extra))
        return false;
    if (buffer->mapped)
        wake_pages_expect(buffer->data, buffer->length + extra);
    return true;
}

void wake_buffer_free(struct wake_buffer *buffer)
{
    if (buffer->mapped)
        wake_unmap(buffer->data, buffer->capacity);
    *buffer = (struct wake_buffer){0};
}

void *wake_buffer_add_zeros(struct wake_buffer *buffer, size_t length)
{
    char *end = wake_buffer_reserve(buffer, length);
    if (!end)
        return NULL;
    buffer->length += length;
    return memset(end, 0, length);
}

const char *wake_buffer_text(struct wake_buffer *buffer)
{
    char *end = wake_buffer_reserve(buffer, 1);
    if (!end)
        return "";
    *end = '\0';
    return buffer->data;
}
