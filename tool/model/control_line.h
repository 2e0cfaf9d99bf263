/*
 * One line of a dynamic debug control file, which is also one line of `wakelog list`:
 *
 *   net/port.c:358 [ipoib]port_event =pr "port %d is up\n" class:LINK
 */
#ifndef WAKE_TOOL_MODEL_CONTROL_LINE_H
#define WAKE_TOOL_MODEL_CONTROL_LINE_H

#include "lib/base/buffer.h"
#include "lib/format/site.h"

#define CONTROL_HEADER "# filename:lineno [module]function flags format"

struct control_line {
    struct wake_site_info info; /* a kernel's site of level debug and detail 1 */
    char *format;               /* the same as info.format, unescaped */
    unsigned flags;
};

/*
 * Cuts up `text`, a line without its newline, and points `line` into it. Takes every kernel since
 * 2.6.30. A class that the kernel cannot name is called as listed: "unknown, _id:9".
 */
bool control_line_parse(char *text, struct control_line *line);

/* Appends the line and its newline, with control characters escaped. */
void control_line_write(struct wake_buffer *out, const struct wake_site_info *site, unsigned flags);
/* The same, but of the format only what a kernel escapes: tab, newline and carriage return. */
void control_line_write_verbatim(struct wake_buffer *out, const struct wake_site_info *site,
                                 unsigned flags);
/* Ends the line with a comment that holds these conditions, each of which ends in a newline. */
void control_line_add_conditions(struct wake_buffer *line, char *conditions);

/* Appends `text` with the escapes of control_line_write, which the keyword `format` reads. */
void control_text_write(struct wake_buffer *out, const char *text);

#endif
