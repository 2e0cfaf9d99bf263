/* The FILE of @FILE. */
#include <errno.h>

#include "lib/os/file.h"
#include "lib/rules/parser.h"

enum { RULE_FILE_MAX = 1 << 20, RULE_FILE_STEP = 4096 };

/* Reads to the end rather than trust a size, since the file may be a pipe. */
static int read_rule_text(int fd, struct wake_buffer *text)
{
    while (text->length <= RULE_FILE_MAX) {
        char *room = wake_buffer_reserve(text, RULE_FILE_STEP);
        if (!room)
            return -ENOMEM;
        int64_t got = wake_file_read(fd, room, RULE_FILE_STEP);
        if (got <= 0)
            return (int)got;
        text->length += (size_t)got;
    }
    return -EFBIG;
}

static void drop_byte_order_mark(struct wake_buffer *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    const size_t length = sizeof mark - 1;
    if (text->length >= length && memcmp(text->data, mark, length) == 0) {
        text->length -= length;
        memmove(text->data, text->data + length, text->length);
    }
}

/* A carriage return is a blank in a rule, so in a file of such lines a comment would hide all. */
static void convert_lone_returns(struct wake_buffer *text)
{
    if (!text->length || memchr(text->data, '\n', text->length))
        return;
    for (size_t i = 0; i < text->length; i++)
        if (text->data[i] == '\r')
            text->data[i] = '\n';
}

int wake_rules_read_file(struct wake_buffer *text, const char *path, struct wake_rule_error *error)
{
    text->length = 0;
    int fd = wake_file_open(path);
    int result = fd < 0 ? fd : read_rule_text(fd, text);
    if (fd >= 0)
        wake_file_close(fd);
    if (result < 0) {
        text->length = 0;
        wake_rule_error_say(error, "cannot read rules from",
                            (struct wake_span){path, strchr(path, 0)},
                            result == -EFBIG ? "it is larger than 1 MiB" : strerror(-result));
        return result;
    }
    drop_byte_order_mark(text);
    convert_lone_returns(text);
    return 0;
}
