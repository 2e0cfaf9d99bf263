#include "tool/base/saved_text.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

static bool is_utf16(const unsigned char *text, size_t length)
{
    if (length >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        return true;
    size_t wide = 0;
    for (size_t at = 0; at + 1 < length && at < 32; at += 2)
        wide += (!text[at] || !text[at + 1]) && isprint(text[at] | text[at + 1]);
    return wide == 16;
}

/* A serial line may put any number of carriage returns beside a newline. */
static bool has_bare_return(const char *text, size_t length)
{
    for (size_t at = 1; at + 1 < length; at++)
        if (text[at] == '\r' && !strchr("\r\n", text[at - 1]) &&
            !isspace((unsigned char)text[at + 1]))
            return true;
    return false;
}

/* Some formats in a kernel's control file have colours of their own. Those of grep end in "[K". */
static bool has_added_escape(const char *text, size_t length)
{
    const char *end = text + length;
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), "\033[", 2)); at++) {
        const char *line = memrchr(text, '\n', (size_t)(at - text));
        line = line ? line : text;
        const char *flags = memmem(line, (size_t)(at - line), " =", 2);
        if (!flags || !memmem(flags, (size_t)(at - flags), " \"", 2) ||
            (end - at > 2 && at[2] == 'K'))
            return true;
    }
    return false;
}

const char *saved_text_flaw(const void *text, size_t length)
{
    if (is_utf16(text, length))
        return "is UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`";
    if (memchr(text, '\0', length))
        return NULL;
    if (has_added_escape(text, length))
        return "has colour codes or other escape sequences; save it without them, as with "
               "--color=never";
    if (has_bare_return(text, length))
        return "has a carriage return alone as a line end; convert it with `tr '\\r' '\\n'`";
    return NULL;
}

char *saved_line_trim(char *line)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    for (char *end = strchr(line, '\0'); end > line && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return line + strspn(line, " \t\r");
}

/* As "$ dmesg", "root@node:~# dmesg", "[me@node ~]$" and "/ # dmesg". */
bool saved_line_is_aside(const char *line)
{
    if (!*line || *line == '#')
        return true;
    size_t before = strcspn(line, "$#%>\"");
    if (!line[before] || line[before] == '"' || (line[before + 1] && line[before + 1] != ' '))
        return false;
    size_t spaces = 0;
    for (size_t at = 0; at < before; at++)
        spaces += line[at] == ' ';
    return spaces <= 3 && !isdigit((unsigned char)*line);
}

static bool read_more(struct line_reader *reader)
{
    struct pollfd pipe = {.fd = reader->fd, .events = POLLIN};
    if (reader->has_ended || (reader->is_pipe && poll(&pipe, 1, 0) <= 0))
        return false;
    reader->end -= reader->start;
    memmove(reader->bytes, reader->bytes + reader->start, reader->end);
    reader->start = 0;
    ssize_t got = read(reader->fd, reader->bytes + reader->end, sizeof reader->bytes - reader->end);
    reader->error = got < 0 ? errno : 0;
    reader->has_ended = got <= 0;
    reader->end += got > 0 ? (size_t)got : 0;
    return true;
}

size_t line_reader_peek(struct line_reader *reader, const char **line)
{
    do {
        size_t left = reader->end - reader->start;
        size_t length = left < SAVED_LINE_MAX ? left : SAVED_LINE_MAX;
        *line = reader->bytes + reader->start;
        const char *newline = memchr(*line, '\n', length);
        if (newline)
            return (size_t)(newline + 1 - *line);
        if (length == SAVED_LINE_MAX || reader->has_ended)
            return length;
    } while (read_more(reader));
    return 0;
}

void line_reader_take(struct line_reader *reader, size_t length)
{
    reader->start += length;
    reader->lines_taken += length && reader->bytes[reader->start - 1] == '\n';
}

const char *line_reader_copy(struct line_reader *reader, char line[SAVED_LINE_MAX + 1])
{
    const char *next = NULL;
    size_t length = line_reader_peek(reader, &next);
    memcpy(line, next, length);
    line[length] = '\0';
    line_reader_take(reader, length);
    if (length < SAVED_LINE_MAX || line[length - 1] == '\n')
        return strlen(line) < length ? "holds a zero byte" : saved_text_flaw(line, length);
    for (bool goes_on = true; goes_on && (length = line_reader_peek(reader, &next));) {
        goes_on = next[length - 1] != '\n';
        line_reader_take(reader, length);
    }
    return "is over 64 KiB, the limit for a line";
}

void line_reader_rewind(struct line_reader *reader)
{
    if (reader->is_pipe)
        return;
    lseek(reader->fd, 0, SEEK_SET);
    reader->start = reader->end = reader->lines_taken = 0;
    reader->has_ended = false;
}
