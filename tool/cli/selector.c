#include "tool/cli/selector.h"

enum { CONTEXT_MAX = 60 };

/* One column for each character, so that the caret lines up. Returns the columns. */
static size_t add_columns(struct wake_buffer *line, const char *start, const char *end)
{
    size_t before = line->length;
    for (const unsigned char *c = (const unsigned char *)start; c < (const unsigned char *)end;
         c++) {
        if (*c < ' ' || *c == 0x7f)
            wake_buffer_add_char(line, ' ');
        else if ((*c & 0xc0) != 0x80)
            wake_buffer_add_char(line, (char)(*c < 0x80 ? *c : '?'));
    }
    return line->length - before;
}

static void add_repeated(struct wake_buffer *line, char c, size_t count)
{
    while (count-- > 0)
        wake_buffer_add_char(line, c);
}

static void point_at(struct wake_buffer *picture, const char *text, size_t length,
                     const struct wake_rule_error *error)
{
    const char *word = text + error->offset, *start = word;
    const char *word_end = word + (error->length < CONTEXT_MAX ? error->length : CONTEXT_MAX);
    const char *end = word_end;
    while (start > text && start[-1] != '\n' && word - start < CONTEXT_MAX)
        start--;
    while (end < text + length && *end != '\n' && end - word < CONTEXT_MAX)
        end++;

    wake_buffer_add_text(picture, "    ");
    size_t indent = add_columns(picture, start, word);
    size_t width = add_columns(picture, word, word_end);
    add_columns(picture, word_end, end);
    wake_buffer_add_text(picture, "\n    ");
    add_repeated(picture, ' ', indent);
    wake_buffer_add_char(picture, '^');
    add_repeated(picture, '~', width ? width - 1 : 0);
}

enum status report_bad_rule(const char *file, const char *text, size_t length,
                            const struct wake_rule_error *error)
{
    WAKE_SCOPED_BUFFER picture = {0};
    point_at(&picture, text, length, error);
    size_t line = 1;
    for (size_t i = 0; i < error->offset; i++)
        line += text[i] == '\n';
    if (file)
        report(STATUS_REFUSED, "%s:%zu: %s", file, line, error->message);
    else
        report(STATUS_REFUSED, "%s", error->message);
    return report_lines(STATUS_REFUSED, wake_buffer_text(&picture));
}

enum status selector_parse(const char *text, struct wake_rules *rules)
{
    struct wake_rule_error error;
    if (wake_rules_parse_selector(rules, text, strlen(text), &error) < 0)
        return report_bad_rule(NULL, text, strlen(text), &error);
    return STATUS_DONE;
}
