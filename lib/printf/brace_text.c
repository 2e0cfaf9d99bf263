/* Strings and characters in a brace format, and the padding of any field. */
#include "lib/printf/braces.h"
#include "lib/printf/escape.h"
#include "lib/printf/number.h"

struct code_range {
    uint32_t first, last;
};

static bool is_in_ranges(uint32_t code, const struct code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return true;
    return false;
}

/* The ranges are those of the C++20 standard, [format.string.std]. */
static size_t columns_of(uint32_t code)
{
    static const struct code_range wide[] = {
        {0x1100, 0x115f},   {0x2329, 0x232a},  {0x2e80, 0x303e},   {0x3040, 0xa4cf},
        {0xac00, 0xd7a3},   {0xf900, 0xfaff},  {0xfe10, 0xfe19},   {0xfe30, 0xfe6f},
        {0xff00, 0xff60},   {0xffe0, 0xffe6},  {0x1f300, 0x1f64f}, {0x1f900, 0x1f9ff},
        {0x20000, 0x2fffd}, {0x30000, 0x3fffd}};
    return 1 + is_in_ranges(code, wide, sizeof wide / sizeof *wide);
}

/* Controls, format characters, separators but the space, private use, and the empty planes. */
static bool is_unprintable(uint32_t code)
{
    static const struct code_range hidden[] = {
        {0, 0x1f},          {0x7f, 0xa0},       {0xad, 0xad},       {0x600, 0x605},
        {0x61c, 0x61c},     {0x6dd, 0x6dd},     {0x70f, 0x70f},     {0x890, 0x891},
        {0x8e2, 0x8e2},     {0x1680, 0x1680},   {0x180e, 0x180e},   {0x2000, 0x200f},
        {0x2028, 0x202f},   {0x205f, 0x206f},   {0x3000, 0x3000},   {0xd800, 0xf8ff},
        {0xfdd0, 0xfdef},   {0xfeff, 0xfeff},   {0xfff0, 0xfffb},   {0xfffe, 0xffff},
        {0x110bd, 0x110bd}, {0x110cd, 0x110cd}, {0x13430, 0x1343f}, {0x1bca0, 0x1bca3},
        {0x1d173, 0x1d17a}, {0x1fffe, 0x1ffff}, {0x2fa1e, 0x2ffff}, {0x323b0, 0xe00ff},
        {0xe01f0, 0x10ffff}};
    return is_in_ranges(code, hidden, sizeof hidden / sizeof *hidden);
}

static void insert_fill(struct wake_buffer *out, size_t offset, const char *fill, size_t size,
                        size_t count)
{
    if (!wake_buffer_reserve(out, count * size) || offset > out->length)
        return;
    memmove(out->data + offset + count * size, out->data + offset, out->length - offset);
    for (size_t i = 0; i < count; i++)
        memcpy(out->data + offset + i * size, fill, size);
    out->length += count * size;
}

void wake_pad_field(struct wake_buffer *out, size_t start, size_t columns,
                    const struct wake_brace_field *field, char usual)
{
    const struct wake_spec_ *spec = &field->spec;
    if (columns >= field->width)
        return;
    bool has_zeros = spec->wake_zeros && !spec->wake_align;
    int align = spec->wake_align ? spec->wake_align : has_zeros ? '>' : usual;
    const char *fill = spec->wake_fill_size ? spec->wake_fill : has_zeros ? "0" : " ";
    size_t size = spec->wake_fill_size ? (size_t)spec->wake_fill_size : 1;
    size_t padding = field->width - columns;
    size_t before = align == '>' ? padding : align == '^' ? padding / 2 : 0;
    insert_fill(out, start, fill, size, before);
    insert_fill(out, out->length, fill, size, padding - before);
}

void wake_pad_brace_number(struct wake_buffer *out, size_t start, size_t digits,
                           const struct wake_brace_field *field)
{
    bool has_zeros = field->spec.wake_zeros && !field->spec.wake_align;
    wake_pad_field(out, has_zeros ? digits : start, out->length - start, field, '>');
}

void wake_add_brace_sign(struct wake_buffer *out, bool negative,
                         const struct wake_brace_field *field)
{
    char sign = field->spec.wake_sign;
    wake_add_sign(out, negative, sign == '+' ? WAKE_PLUS : sign == ' ' ? WAKE_SPACE : 0);
}

static void add_code_escape(struct wake_buffer *out, uint32_t code)
{
    wake_buffer_add_text(out, code < 0x100 ? "\\x" : code < 0x10000 ? "\\u" : "\\U");
    int digits = code < 0x100 ? 2 : code < 0x10000 ? 4 : 8;
    wake_add_integer(out, code, 'x', &(struct wake_format_spec){.precision = digits});
}

/* Appends what {:?} writes in place of a character. False if it stands for itself. */
static bool add_debug_escape(struct wake_buffer *out, uint32_t code, char quote)
{
    if (code == '\n' || code == '\r' || code == '\t') {
        wake_buffer_add_text(out, code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t");
    } else if (code == '\\' || code == (uint32_t)quote) {
        wake_buffer_add_char(out, '\\');
        wake_buffer_add_char(out, (char)code);
    } else if (is_unprintable(code)) {
        add_code_escape(out, code);
    } else {
        return false;
    }
    return true;
}

/* It counts as one column, even in quotes. */
void wake_add_brace_char(struct wake_buffer *out, char c, const struct wake_brace_field *field)
{
    size_t start = out->length;
    if (field->spec.wake_type == '?') {
        wake_buffer_add_char(out, '\'');
        if (c & 0x80)
            add_code_escape(out, (unsigned char)c);
        else if (!add_debug_escape(out, (unsigned char)c, '\''))
            wake_buffer_add_char(out, c);
        wake_buffer_add_char(out, '\'');
    } else {
        wake_buffer_add_char(out, c);
    }
    wake_pad_field(out, start, 1, field, '<');
}

static void add_quoted_string(struct wake_buffer *out, const char *text, size_t length)
{
    wake_buffer_add_char(out, '"');
    for (size_t at = 0; at < length;) {
        uint32_t code = 0;
        size_t size = wake_decode_utf8(text + at, length - at, &code);
        if (!size)
            add_code_escape(out, (unsigned char)text[at]);
        else if (!add_debug_escape(out, code, '"'))
            wake_buffer_add(out, text + at, size);
        at += size ? size : 1;
    }
    wake_buffer_add_char(out, '"');
}

/* Cuts what was appended since `start` to `most` columns, and returns how many are left. */
static size_t cut_to_columns(struct wake_buffer *out, size_t start, size_t most)
{
    size_t columns = 0;
    for (size_t at = start; at < out->length;) {
        uint32_t code = 0;
        size_t size = wake_decode_utf8(out->data + at, out->length - at, &code);
        size_t more = size ? columns_of(code) : 1;
        if (columns + more > most) {
            out->length = at;
            break;
        }
        columns += more;
        at += size ? size : 1;
    }
    return columns;
}

void wake_add_brace_string(struct wake_buffer *out, const struct wake_value *value,
                           const struct wake_brace_field *field)
{
    size_t start = out->length;
    if (value->kind == WAKE_VALUE_NULL)
        wake_buffer_add_text(out, "(null)");
    else if (field->spec.wake_type == '?')
        add_quoted_string(out, value->text, value->length);
    else
        wake_buffer_add(out, value->text, value->length);
    size_t whole = out->length, columns = 0;
    if (field->width || field->precision != WAKE_ABSENT)
        columns =
            cut_to_columns(out, start, field->precision < 0 ? SIZE_MAX : (size_t)field->precision);
    if (value->is_cut && out->length == whole)
        wake_buffer_add_text(out, WAKE_CUT_MARK);
    wake_pad_field(out, start, columns, field, '<');
}
