#include "lib/printf/conversion.h"

#include <string.h>

#include "lib/format/site.h"
#include "lib/os/text.h"

enum { POSITION_MAX = 4096, EXTENT_MAX = WAKE_MESSAGE_MAX + 1 };

static int take_extent_digits(const char **at)
{
    int number = 0;
    for (; **at >= '0' && **at <= '9'; ++*at)
        if (number < EXTENT_MAX)
            number = number * 10 + (**at - '0');
    return number < EXTENT_MAX ? number : EXTENT_MAX;
}

/* The n of "n$"; or 0, with nothing taken. */
static uint16_t take_position(const char **at)
{
    const char *end = *at;
    int position = take_extent_digits(&end);
    if (*end != '$' || position == 0 || position > POSITION_MAX)
        return 0;
    *at = end + 1;
    return (uint16_t)position;
}

static uint8_t take_format_flags(const char **at)
{
    static const char letters[] = WAKE_FORMAT_FLAGS;
    unsigned flags = 0;
    for (const char *found; **at && **at <= 'I' && (found = strchr(letters, **at)); ++*at)
        flags |= 1U << (found - letters);
    return (uint8_t)flags;
}

static int take_extent(const char **at, uint16_t *position, int fallback)
{
    if (**at == '*') {
        ++*at;
        *position = take_position(at);
        return WAKE_FROM_ARGUMENT;
    }
    return **at >= '0' && **at <= '9' ? take_extent_digits(at) : fallback;
}

/* C23's w32 and wf32. glibc makes every fast type but the smallest a long. */
static enum wake_size take_size_in_bits(const char **at)
{
    bool fast = (*at)[1] == 'f';
    const char *end = *at + (fast ? 2 : 1);
    int bits = take_extent_digits(&end);
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
        return WAKE_SIZE_PLAIN;
    *at = end;
    if (bits == 8)
        return WAKE_SIZE_CHAR;
    if (bits == 64)
        return WAKE_SIZE_64;
    if (fast)
        return WAKE_SIZE_LONG;
    return bits == 16 ? WAKE_SIZE_SHORT : WAKE_SIZE_PLAIN;
}

static enum wake_size take_size(const char **at)
{
    char letter = **at;
    bool doubled = letter && (*at)[1] == letter;
    switch (letter) {
    case 'h':
        *at += doubled ? 2 : 1;
        return doubled ? WAKE_SIZE_CHAR : WAKE_SIZE_SHORT;
    case 'l':
        *at += doubled ? 2 : 1;
        return doubled ? WAKE_SIZE_LONGEST : WAKE_SIZE_LONG;
    case 'L':
    case 'q':
        ++*at;
        return WAKE_SIZE_LONGEST;
    case 'j':
        ++*at;
        return WAKE_SIZE_64;
    case 'z':
    case 'Z':
    case 't':
        ++*at;
        return WAKE_SIZE_POINTER;
    case 'w':
        return take_size_in_bits(at);
    default:
        return WAKE_SIZE_PLAIN;
    }
}

static enum wake_type integer_type(enum wake_size size, unsigned traits, bool is_signed)
{
    static const uint8_t types[][2] = {
        [WAKE_SIZE_PLAIN] = {WAKE_TYPE_UINT32, WAKE_TYPE_INT32},
        [WAKE_SIZE_CHAR] = {WAKE_TYPE_UINT8, WAKE_TYPE_INT8},
        [WAKE_SIZE_SHORT] = {WAKE_TYPE_UINT16, WAKE_TYPE_INT16},
        [WAKE_SIZE_LONG] = {WAKE_TYPE_UINT64, WAKE_TYPE_INT64},
        [WAKE_SIZE_LONGEST] = {WAKE_TYPE_UINT64, WAKE_TYPE_INT64},
        [WAKE_SIZE_POINTER] = {WAKE_TYPE_UINT64, WAKE_TYPE_INT64},
        [WAKE_SIZE_64] = {WAKE_TYPE_UINT64, WAKE_TYPE_INT64},
    };
    if ((size == WAKE_SIZE_LONG && traits & WAKE_TRAIT_LONG_32) ||
        (size == WAKE_SIZE_POINTER && traits & WAKE_TRAIT_SIZE_32))
        size = WAKE_SIZE_PLAIN;
    return types[size][is_signed];
}

static enum wake_type real_type(enum wake_size size, bool as_text)
{
    if (size == WAKE_SIZE_LONGEST)
        return WAKE_TYPE_LONG_DOUBLE_AS_TEXT;
    return as_text ? WAKE_TYPE_DOUBLE_AS_TEXT : WAKE_TYPE_DOUBLE;
}

static enum wake_type type_of_conversion(const struct wake_conversion *conversion, unsigned traits)
{
    bool wide = conversion->size >= WAKE_SIZE_LONG;
    bool alternate = conversion->flags & WAKE_ALTERNATE;
    bool other_libc = traits & WAKE_TRAIT_OTHER_LIBC;
    switch (conversion->letter) {
    case 'd':
    case 'i':
        return integer_type(conversion->size, traits, true);
    case 'u':
    case 'o':
    case 'x':
    case 'X':
    case 'b':
    case 'B':
        return integer_type(conversion->size, traits, false);
    case 'c':
        return wide ? WAKE_TYPE_INT_AS_TEXT : WAKE_TYPE_CHAR;
    case 's':
        return wide ? WAKE_TYPE_POINTER_AS_TEXT : WAKE_TYPE_STRING;
    case 'p':
        return other_libc ? WAKE_TYPE_POINTER_AS_TEXT : WAKE_TYPE_POINTER;
    case 'm':
        return other_libc || alternate || traits & WAKE_TRAIT_OTHER_ERRNO ? WAKE_TYPE_ERRNO_AS_TEXT
                                                                          : WAKE_TYPE_ERRNO;
    case 'e':
    case 'E':
    case 'f':
    case 'F':
        return real_type(conversion->size, false);
    case 'g':
    case 'G': /* C libraries disagree on the zeros that %#g keeps after it rounds up. */
        return real_type(conversion->size, alternate);
    case 'a':
    case 'A':
        return real_type(conversion->size, true);
    case 'n':
        return WAKE_TYPE_IGNORED_POINTER;
    case '%':
    case '\0':
        return WAKE_TYPE_NONE;
    default:
        return traits & WAKE_TRAIT_CUSTOM_TEXT ? WAKE_TYPE_CUSTOM_AS_TEXT : WAKE_TYPE_NONE;
    }
}

/* Reads what follows a '%', and returns its end; NULL if the format ends first. */
static const char *take_specification(const char *at, struct wake_conversion *conversion)
{
    if (*at < 'a') { /* most conversions start with their size or their letter */
        conversion->position = take_position(&at);
        conversion->flags = take_format_flags(&at);
        conversion->width = take_extent(&at, &conversion->width_position, WAKE_ABSENT);
    }
    if (*at == '.') {
        at++;
        conversion->precision = take_extent(&at, &conversion->precision_position, 0);
    }
    conversion->size = (uint8_t)take_size(&at);
    conversion->letter = *at;
    if (*at == 'C' || *at == 'S') {
        conversion->letter = *at == 'C' ? 'c' : 's';
        conversion->size = WAKE_SIZE_LONG;
    }
    return *at ? at + 1 : NULL;
}

/* Microsoft's sizes: I64, I32 and I; w for wide text; and h for narrow, also before C and S. */
static const char *take_windows_specification(const char *start, struct wake_conversion *conversion)
{
    const char *end = take_specification(start, conversion);
    const char *size = start + strspn(start, "0123456789$*.#'+ -");
    if (*size == 'h' && (size[1] == 'C' || size[1] == 'S'))
        conversion->size = WAKE_SIZE_PLAIN;
    if (*size == 'w' && size[1] && strchr("csCS", size[1])) {
        conversion->size = WAKE_SIZE_LONG;
        conversion->letter = (char)(size[1] | 0x20);
        return size + 2;
    }
    if (*size != 'I')
        return end;
    bool has_32 = strncmp(size, "I32", 3) == 0;
    const char *letter = size + (has_32 || strncmp(size, "I64", 3) == 0 ? 3 : 1);
    if (!*letter || !strchr("diouxX", *letter))
        return end;
    /* Unless a width or a precision came before it, the size was taken for a flag and a width. */
    if (conversion->flags & WAKE_LOCAL_DIGITS)
        conversion->width = WAKE_ABSENT;
    conversion->flags &= (uint8_t)~WAKE_LOCAL_DIGITS;
    conversion->size = has_32 ? WAKE_SIZE_PLAIN : WAKE_SIZE_64;
    conversion->letter = *letter;
    return letter + 1;
}

static struct wake_conversion text_alone(const char *text, size_t length)
{
    return (struct wake_conversion){
        .text = text, .text_length = length, .width = WAKE_ABSENT, .precision = WAKE_ABSENT};
}

/* `end` is that of the conversion as printf reads it. Returns its end for printk. */
static const char *read_as_printk(struct wake_conversion *conversion, const char *end)
{
    if (conversion->flags & WAKE_ALTERNATE)
        conversion->flags |= WAKE_PREFIX_ZERO;
    if (conversion->letter != 'p')
        return end;
    conversion->type = WAKE_TYPE_POINTER_AS_TEXT;
    while ((*end >= '0' && *end <= '9') || ((*end | 0x20) >= 'a' && (*end | 0x20) <= 'z'))
        end++;
    return end;
}

bool wake_conversion_next(const char **format, unsigned traits, struct wake_conversion *conversion)
{
    const char *text = *format;
    if (!*text)
        return false;
    const char *percent = wake_find_or_end(text, '%');
    *conversion = text_alone(text, (size_t)(percent - text));
    if (*percent && wake_traits_are_of_windows(traits))
        *format = take_windows_specification(percent + 1, conversion);
    else
        *format = *percent ? take_specification(percent + 1, conversion) : percent;
    if (!*format) {
        /* printf fails on a conversion without a letter; keep it as text, so that it is seen. */
        *conversion = text_alone(text, strlen(text));
        *format = text + conversion->text_length;
    }
    conversion->type = (uint8_t)type_of_conversion(conversion, traits);
    if (traits & WAKE_TRAIT_PRINTK)
        *format = read_as_printk(conversion, *format);
    return true;
}

void wake_format_spec_set_width(struct wake_format_spec *spec, int argument)
{
    int64_t width = argument;
    if (width < 0) {
        spec->flags |= WAKE_LEFT;
        width = -width;
    }
    spec->width = (size_t)(width < EXTENT_MAX ? width : EXTENT_MAX);
}

void wake_format_spec_set_precision(struct wake_format_spec *spec, int argument)
{
    if (argument < 0)
        spec->precision = WAKE_ABSENT;
    else
        spec->precision = argument < EXTENT_MAX ? argument : EXTENT_MAX;
}
