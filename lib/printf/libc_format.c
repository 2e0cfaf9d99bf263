#include "lib/printf/libc_format.h"

#include <stdarg.h>
#include <wchar.h>

#include "lib/format/site.h"
#include "lib/os/text.h"
#include "lib/printf/error_text.h"
#include "lib/printf/number.h"

void wake_add_specification(struct wake_buffer *out, const struct wake_format_spec *spec)
{
    unsigned flags = spec->flags;
    if (flags & WAKE_PLUS)
        flags &= ~(unsigned)WAKE_SPACE;
    if (flags & WAKE_LEFT)
        flags &= ~(unsigned)WAKE_ZEROS;
    wake_buffer_add_char(out, '%');
    for (unsigned bit = 0; bit < sizeof WAKE_FORMAT_FLAGS - 1; bit++)
        if (flags & 1U << bit)
            wake_buffer_add_char(out, WAKE_FORMAT_FLAGS[bit]);
    if (spec->width)
        wake_add_decimal(out, spec->width);
    if (spec->precision != WAKE_ABSENT) {
        wake_buffer_add_char(out, '.');
        wake_add_decimal(out, (uint64_t)spec->precision);
    }
}

void wake_add_by_libc(struct wake_buffer *out, const struct wake_format_spec *spec,
                      const char *letters, int error, ...)
{
    char space[32];
    WAKE_SCOPED_BUFFER format = WAKE_BUFFER_IN(space);
    wake_add_specification(&format, spec);
    wake_buffer_add_text(&format, letters);
    for (size_t room = 64; wake_buffer_reserve(out, room);) {
        va_list value;
        va_start(value, error);
        int length = wake_print_in_c_locale(out->data + out->length, room, error,
                                            wake_buffer_text(&format), value);
        va_end(value);
        if (length < 0)
            return;
        if ((size_t)length < room) {
            out->length += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}

static void add_error_text(struct wake_buffer *out, const char *text,
                           const struct wake_format_spec *spec)
{
    size_t start = out->length;
    wake_buffer_add(out, text,
                    spec->precision < 0 ? strlen(text) : strnlen(text, (size_t)spec->precision));
    wake_pad_text(out, start, spec);
}

void wake_add_error(struct wake_buffer *out, int error, const struct wake_format_spec *spec)
{
    /* Unlike printf's %m, this does not take the lock of the message catalogues. */
    const char *text = wake_error_text(error);
    if (text)
        add_error_text(out, text, spec);
    else
        wake_add_by_libc(out, spec, "m", error);
}

void wake_add_stored_error(struct wake_buffer *out, int error, const struct wake_format_spec *spec)
{
    char space[32];
    WAKE_SCOPED_BUFFER unknown = WAKE_BUFFER_IN(space);
    const char *text = wake_usual_error_text(error);
    if (!text) {
        wake_buffer_add_text(&unknown, error < 0 ? "Unknown error -" : "Unknown error ");
        wake_add_decimal(&unknown, (uint64_t)(error < 0 ? -(int64_t)error : error));
    }
    add_error_text(out, text ? text : wake_buffer_text(&unknown), spec);
}

void wake_add_null(struct wake_buffer *out, const struct wake_format_spec *spec, unsigned traits)
{
    static const char text[] = "(null)";
    size_t length = sizeof text - 1;
    if (spec->precision != WAKE_ABSENT && (size_t)spec->precision < length)
        length = traits & WAKE_TRAIT_OTHER_LIBC ? (size_t)spec->precision : 0;
    wake_buffer_add(out, text, length);
}

/* In the C locale printf fails on anything beyond ASCII. UTF-8 serves the reader better. */
static void add_wide_character(struct wake_buffer *out, uint32_t code)
{
    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        code = 0xfffd;
    if (code < 0x80) {
        wake_buffer_add_char(out, (char)code);
        return;
    }
    int following = 1 + (code >= 0x800) + (code >= 0x10000);
    wake_buffer_add_char(out, (char)(0xff80U >> following | code >> 6 * following));
    while (following-- > 0)
        wake_buffer_add_char(out, (char)(0x80 | (code >> 6 * following & 0x3f)));
}

/* Where a wchar_t has 16 bits, two may make one character. */
static uint32_t take_wide_character(const wchar_t **text)
{
    uint32_t code = (uint32_t) * (*text)++;
    if (sizeof(wchar_t) > 2 || code >> 10 != 0xd800 >> 10 ||
        (uint32_t) * *text >> 10 != 0xdc00 >> 10)
        return code;
    return 0x10000 + ((code & 0x3ff) << 10 | ((uint32_t) * (*text)++ & 0x3ff));
}

static void add_wide_string(struct wake_buffer *out, const wchar_t *text,
                            const struct wake_format_spec *spec, size_t limit)
{
    size_t start = out->length;
    size_t most = spec->precision == WAKE_ABSENT ? SIZE_MAX : (size_t)spec->precision;
    for (size_t used = 0; used < most && used <= limit && *text && !out->failed;) {
        add_wide_character(out, take_wide_character(&text));
        if (out->length - start > most) {
            out->length = start + used;
            return;
        }
        used = out->length - start;
    }
}

void wake_add_libc_format(struct wake_buffer *out, const struct wake_conversion *conversion,
                          const struct wake_format_spec *spec, const union wake_argument *argument,
                          size_t limit)
{
    const char long_letters[] = {'L', conversion->letter, '\0'}, *letters = long_letters + 1;
    size_t start = out->length;
    if (conversion->letter == 'c')
        add_wide_character(out, (uint32_t)argument->integer);
    else if (conversion->letter == 's' && argument->pointer)
        add_wide_string(out, argument->pointer, spec, limit);
    else if (conversion->letter == 's')
        wake_add_null(out, spec, 0);
    else if (conversion->letter == 'm' && !(spec->flags & WAKE_ALTERNATE))
        wake_add_error(out, (int)argument->integer, spec);
    else if (conversion->letter == 'm')
        wake_add_by_libc(out, spec, letters, (int)argument->integer);
    else if (conversion->letter == 'p')
        wake_add_by_libc(out, spec, letters, 0, argument->pointer);
    else if (conversion->size == WAKE_SIZE_LONGEST)
        wake_add_by_libc(out, spec, long_letters, 0, argument->long_real);
    else
        wake_add_by_libc(out, spec, letters, 0, argument->real);
    wake_pad_text(out, start, spec);
}
