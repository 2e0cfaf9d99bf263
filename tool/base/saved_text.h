/* Text as people save it from a terminal or an editor, read line by line. */
#ifndef WAKE_TOOL_BASE_SAVED_TEXT_H
#define WAKE_TOOL_BASE_SAVED_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SAVED_LINE_MAX = 64 * 1024 };
#define SAVED_TEXT_MAX (UINT64_C(1) << 30)

/*
 * What makes this text unreadable, as in "is UTF-16; ...". NULL if nothing does, or it is binary.
 */
const char *saved_text_flaw(const void *text, size_t length);
/* Cuts off a byte order mark, and space at both ends. Returns the line. */
char *saved_line_trim(char *line);
/* Whether a trimmed line is blank, a comment, or a shell's prompt with or without a command. */
bool saved_line_is_aside(const char *line);

/* All zero but `fd` is ready. With `is_pipe` it never waits. */
struct line_reader {
    int fd, error;
    bool is_pipe, has_ended;
    size_t lines_taken;
    size_t start, end;
    char bytes[2 * SAVED_LINE_MAX];
};

/* The next line with its newline, or its first SAVED_LINE_MAX bytes. 0 if there is none for now. */
size_t line_reader_peek(struct line_reader *reader, const char **line);
void line_reader_take(struct line_reader *reader, size_t length);
/* Takes that line as a string. Returns what is wrong with it, as in "is too long", or NULL. */
const char *line_reader_copy(struct line_reader *reader, char line[SAVED_LINE_MAX + 1]);
void line_reader_rewind(struct line_reader *reader);

#endif
