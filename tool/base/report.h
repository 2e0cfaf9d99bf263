/* Errors of the command, and the exit status that goes with each. */
#ifndef WAKE_TOOL_BASE_REPORT_H
#define WAKE_TOOL_BASE_REPORT_H

#include <stdio.h>

#include "lib/base/buffer.h"

enum status {
    STATUS_DONE = 0,
    STATUS_NO_MATCH = 1, /* or no such target */
    STATUS_REFUSED = 2,  /* bad usage, a bad rule or an unreadable file; nothing changed */
    STATUS_DAMAGED = 3,
};

enum { REPORT_MAX = 8192 }; /* a longer message is cut */

/* Prints "wakelog: MESSAGE" on stderr with its arguments escaped, and returns `status`. */
__attribute__((format(printf, 2, 3))) enum status report(enum status status, const char *format,
                                                         ...);
/* Goes on with a text whose newlines are our own, such as a rule with a mark below it. */
enum status report_lines(enum status status, const char *text);

/* One line, with control characters escaped: the texts come from files that anyone could write. */
__attribute__((format(printf, 2, 3))) void say(FILE *out, const char *format, ...);

void escape_keeping_newlines(struct wake_buffer *out, const char *text, size_t length);

#endif
