/* Conversions from register_printf_specifier. libc formats them at the call. */
#include <errno.h>

#include "lib/os/system.h"
#include "lib/printf/libc_format.h"

static uint8_t passing_of_letter(char letter)
{
    switch (letter) {
    case 'p':
        return WAKE_PASS_POINTER;
    case 'l':
        return WAKE_PASS_INT64;
    case 'd':
        return WAKE_PASS_DOUBLE;
    case 'D':
        return WAKE_PASS_LONG_DOUBLE;
    default:
        return WAKE_PASS_INT;
    }
}

void wake_custom_describe(struct wake_custom *custom, const struct wake_conversion *conversion)
{
    static const char sizes[][3] = {"", "hh", "h", "l", "ll", "z", "j"};
    char alone[sizeof custom->letters + 1] = "%", takes[WAKE_CUSTOM_ARGUMENTS_MAX + 1];
    size_t size_length = strlen(sizes[conversion->size]);
    *custom = (struct wake_custom){0};
    memcpy(custom->letters, sizes[conversion->size], size_length);
    custom->letters[size_length] = conversion->letter;
    memcpy(alone + 1, custom->letters, sizeof custom->letters);
    wake_custom_arguments(alone, takes);

    /* Several arguments are passed on as pointers, so each must travel as one does. */
    const char *passable = takes[0] && takes[1] ? (sizeof(void *) == 8 ? "ipl" : "ip") : "ipldD";
    custom->is_opaque = takes[strspn(takes, passable)];
    for (; !custom->is_opaque && takes[custom->count]; custom->count++)
        custom->passing[custom->count] = passing_of_letter(takes[custom->count]);
}

static uintptr_t custom_word(const struct wake_custom *custom, size_t index)
{
    const union wake_argument *argument = &custom->arguments[index];
    return custom->passing[index] == WAKE_PASS_POINTER ? (uintptr_t)argument->pointer
                                                       : (uintptr_t)argument->integer;
}

void wake_add_custom(struct wake_buffer *out, const struct wake_custom *custom,
                     const struct wake_format_spec *spec)
{
    const char *letters = custom->letters;
    const union wake_argument *first = custom->arguments;
    if (custom->is_opaque || !WAKE_LIBC_IS_GLIBC) {
        wake_add_specification(out, spec);
        wake_buffer_add_char(out, letters[strlen(letters) - 1]);
    } else if (custom->passing[0] == WAKE_PASS_DOUBLE) {
        wake_add_by_libc(out, spec, letters, errno, first->real);
    } else if (custom->passing[0] == WAKE_PASS_LONG_DOUBLE) {
        wake_add_by_libc(out, spec, letters, errno, first->long_real);
    } else if (custom->passing[0] == WAKE_PASS_INT64 && custom->count == 1) {
        wake_add_by_libc(out, spec, letters, errno, first->integer);
    } else {
        wake_add_by_libc(out, spec, letters, errno, custom_word(custom, 0), custom_word(custom, 1),
                         custom_word(custom, 2), custom_word(custom, 3));
    }
}
