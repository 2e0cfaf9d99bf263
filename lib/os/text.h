/* What only the C library can write, and the searches that ISO C lacks. */
#ifndef WAKE_OS_TEXT_H
#define WAKE_OS_TEXT_H

#include <errno.h>
#include <stdarg.h>
#include <stddef.h>

#include "lib/os/system.h"

/*
 * Inline:
 *   wake_find_or_end(text, wanted)         the first such character, or else the terminator
 *   wake_find_last(bytes, wanted, length)  the last such byte, or NULL
 */

/*
 * Whether errors have the numbers of Linux for x86-64. Every other numbering differs in this one.
 */
#if defined __linux__ && defined EDEADLOCK && EDEADLOCK == 35
#define WAKE_LIBC_HAS_USUAL_ERRNO 1
#else
#define WAKE_LIBC_HAS_USUAL_ERRNO 0
#endif

/* vsnprintf in the C locale, with `error` for %m. Keeps errno. */
int wake_print_in_c_locale(char *to, size_t room, int error, const char *format, va_list value);

/* The English text of an errno; NULL if it is unknown, or cannot be had without a lock. */
const char *wake_error_text(int error);

enum { WAKE_CUSTOM_ARGUMENTS_MAX = 4 };

/*
 * What a conversion that the program has registered with libc takes: a terminated letter for each
 * argument. They are i (int), l (64 bits), p (pointer), d (double), D (long double) and ? (other).
 */
void wake_custom_arguments(const char *conversion, char letters[WAKE_CUSTOM_ARGUMENTS_MAX + 1]);

#endif
