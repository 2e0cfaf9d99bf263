#include "tool/base/bytes.h"

#include <stdlib.h>

#include "tool/base/report.h"

enum { NUMBER_BYTES_MAX = 10, MORE = 0x80 };

uint8_t *put_space(struct wake_buffer *out, size_t length)
{
    char *space = wake_buffer_reserve(out, length);
    if (!space)
        exit((int)report(STATUS_REFUSED, "out of memory"));
    out->length += length;
    return (uint8_t *)space;
}

void put_bytes(struct wake_buffer *out, const void *bytes, size_t length)
{
    if (length)
        memcpy(put_space(out, length), bytes, length);
}

void put_number(struct wake_buffer *out, uint64_t number)
{
    uint8_t *space = put_space(out, NUMBER_BYTES_MAX);
    size_t used = 0;
    for (; number >= MORE; number >>= 7)
        space[used++] = (uint8_t)(number | MORE);
    space[used++] = (uint8_t)number;
    out->length -= NUMBER_BYTES_MAX - used;
}

void put_signed(struct wake_buffer *out, uint64_t number)
{
    put_number(out, number << 1 ^ -(number >> 63));
}

void put_text(struct wake_buffer *out, const char *text)
{
    put_bytes(out, text, strlen(text) + 1);
}

static uint64_t give_up(struct byte_cursor *in)
{
    in->failed = true;
    in->left = 0;
    return 0;
}

const uint8_t *take_bytes(struct byte_cursor *in, uint64_t length)
{
    const uint8_t *bytes = in->next;
    if (in->failed || length > in->left) {
        give_up(in);
        return NULL;
    }
    in->next += length;
    in->left -= length;
    return bytes;
}

struct byte_cursor cursor_part(struct byte_cursor whole, uint64_t offset, uint64_t length)
{
    if (offset >= whole.left)
        return (struct byte_cursor){.next = whole.next};
    size_t room = whole.left - offset;
    return (struct byte_cursor){.next = whole.next + offset, .left = length < room ? length : room};
}

bool take_part(struct byte_cursor *in, uint64_t length, struct byte_cursor *part)
{
    const uint8_t *bytes = take_bytes(in, length);
    *part = (struct byte_cursor){bytes, in->failed ? 0 : length, in->failed};
    return !in->failed;
}

bool take_copy(struct byte_cursor *in, void *to, size_t length)
{
    const uint8_t *bytes = take_bytes(in, length);
    if (bytes)
        memcpy(to, bytes, length);
    return bytes != NULL;
}

uint64_t take_number(struct byte_cursor *in)
{
    uint64_t number = 0;
    for (unsigned shift = 0; in->left && shift < 64; shift += 7) {
        uint8_t byte = *in->next++;
        in->left--;
        number |= (uint64_t)(byte & (MORE - 1)) << shift;
        if (byte < MORE)
            return number;
    }
    return give_up(in);
}

uint64_t take_signed(struct byte_cursor *in)
{
    uint64_t folded = take_number(in);
    return folded >> 1 ^ -(folded & 1);
}

uint64_t take_at_most(struct byte_cursor *in, uint64_t limit)
{
    uint64_t number = take_number(in);
    return number <= limit ? number : give_up(in);
}

const char *take_text(struct byte_cursor *in)
{
    size_t length = in->left ? strnlen((const char *)in->next, in->left) : 0;
    const uint8_t *text = take_bytes(in, length + 1);
    return text ? (const char *)text : "";
}
