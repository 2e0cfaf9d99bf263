#include "lib/printf/escape.h"

#include "lib/printf/digits.h"

/* How many of these eight bytes come before the first that is not printable. */
static inline size_t printable_in_word(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    word = wake_little_endian(word);
    /* A byte below ' ' borrows into its top bit, and one above '~' has it or carries into it. */
    uint64_t marks =
        ((word - WAKE_EACH_BYTE(' ')) | (word + WAKE_EACH_BYTE(1)) | word) & WAKE_EACH_BYTE(0x80);
    return marks ? (size_t)__builtin_ctzll(marks) / 8 : sizeof word;
}

static inline size_t printable_bytes(const char *text, size_t length)
{
    size_t span = 0;
    if (length < sizeof(uint64_t)) {
        while (span < length && text[span] >= ' ' && text[span] <= '~')
            span++;
        return span;
    }
    /* The last word may overlap the one before. */
    size_t last = length - sizeof(uint64_t);
    while (span < last && printable_in_word(text + span) == sizeof(uint64_t))
        span += sizeof(uint64_t);
    span = span < last ? span : last;
    return span + printable_in_word(text + span);
}

size_t wake_printable_span(const char *text, size_t length)
{
    return printable_bytes(text, length);
}

size_t wake_decode_utf8(const char *text, size_t length, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t size = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || size > length)
        return 0;
    *code &= 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= least[size] && *code <= 0x10ffff && !is_surrogate ? size : 0;
}

bool wake_is_control(uint32_t code)
{
    /* The last two ranges hold Unicode's line separators and its overrides of direction. */
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static inline void add_escaped_byte(struct wake_buffer *out, char byte, bool indents)
{
    if (byte == '\n' && indents) {
        wake_buffer_add_text(out, "\n    ");
    } else if (byte == '\n' || byte == '\t' || byte == '\r') {
        const char escape[] = {'\\', (char)(byte == '\n' ? 'n' : byte == '\t' ? 't' : 'r')};
        wake_buffer_add(out, escape, sizeof escape);
    } else {
        /* Reserves no more than it adds, or the buffer could move under wake_escape_lines. */
        static const char hex[] = "0123456789abcdef";
        const char escape[] = {'\\', 'x', hex[(unsigned char)byte >> 4], hex[byte & 0xf]};
        wake_buffer_add(out, escape, sizeof escape);
    }
}

/* The bytes at the start that stand for themselves: a run of ASCII, or one other character. */
static inline size_t unescaped_bytes(const char *text, size_t length)
{
    if ((unsigned char)*text < ' ')
        return 0;
    if ((unsigned char)*text < 0x80)
        return printable_bytes(text, length);
    uint32_t code;
    size_t size = wake_decode_utf8(text, length, &code);
    return size && !wake_is_control(code) ? size : 0;
}

static void add_with_escapes(struct wake_buffer *out, const char *text, size_t length, bool indents)
{
    while (length > 0) {
        size_t size = unescaped_bytes(text, length);
        if (size) {
            wake_buffer_add(out, text, size);
        } else {
            add_escaped_byte(out, *text, indents);
            size = 1;
        }
        text += size;
        length -= size;
    }
}

void wake_add_escaped(struct wake_buffer *out, const char *text, size_t length)
{
    size_t plain = wake_printable_span(text, length);
    wake_buffer_add(out, text, plain);
    if (plain < length)
        add_with_escapes(out, text + plain, length - plain, false);
}

void wake_escape_lines(struct wake_buffer *out, size_t start)
{
    if (start >= out->length)
        return;
    start += wake_printable_span(out->data + start, out->length - start);
    size_t length = out->length - start;
    if (!length)
        return;
    /* The rest moves beyond where its escaped form can reach: a byte grows to five at most. */
    size_t distance = 5 * length;
    bool has_room = wake_buffer_reserve(out, distance) != NULL;
    out->length = start;
    if (has_room)
        add_with_escapes(out, memcpy(out->data + start + distance, out->data + start, length),
                         length, true);
}
