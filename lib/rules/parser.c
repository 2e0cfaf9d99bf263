#include "lib/rules/parser.h"

enum { RULE_WORD_SHOWN_MAX = 72 };

static void add_to_rule_error(struct wake_rule_error *error, const char *text)
{
    size_t used = strlen(error->message);
    size_t length = strnlen(text, sizeof error->message - 1 - used);
    memcpy(error->message + used, text, length);
    error->message[used + length] = '\0';
}

/* Bytes beyond ASCII are spelt out too: a curly quote or a no-break space is often the cause. */
static void add_word_to_rule_error(struct wake_rule_error *error, struct wake_span word)
{
    static const char digits[] = "0123456789abcdef";
    size_t limit = strlen(error->message) + RULE_WORD_SHOWN_MAX;
    for (; word.start < word.end && strlen(error->message) < limit; word.start++) {
        unsigned char c = (unsigned char)*word.start;
        const char plain[] = {(char)c, '\0'};
        const char escaped[] = {'\\', 'x', digits[c >> 4], digits[c & 15], '\0'};
        add_to_rule_error(error, c >= ' ' && c <= '~' ? plain : escaped);
    }
    if (word.start < word.end)
        add_to_rule_error(error, "...");
}

void wake_rule_error_say(struct wake_rule_error *error, const char *problem, struct wake_span word,
                         const char *remedy)
{
    *error = (struct wake_rule_error){0};
    add_to_rule_error(error, problem);
    add_to_rule_error(error, " '");
    add_word_to_rule_error(error, word);
    add_to_rule_error(error, "': ");
    add_to_rule_error(error, remedy);
}

bool wake_parser_refuse(struct wake_parser *parser, const char *problem, struct wake_span word,
                        const char *remedy)
{
    wake_rule_error_say(parser->error, problem, word, remedy);
    parser->error->offset = (size_t)(word.start - parser->batch);
    parser->error->length = wake_span_length(word);
    return false;
}

unsigned wake_parse_level(struct wake_span word)
{
    for (unsigned level = WAKE_LEVEL_ERROR; level <= WAKE_LEVEL_TRACE; level++)
        if (wake_span_is(word, wake_level_name(level)))
            return level;
    return wake_span_is(word, "warning") ? WAKE_LEVEL_WARN : 0;
}

bool wake_parse_details(struct wake_parser *parser, struct wake_span word, uint16_t *details)
{
    *details = 0;
    if (wake_span_is(word, "all")) {
        *details = WAKE_ALL_DETAILS;
        return true;
    }
    for (const char *c = word.start; c < word.end; c++) {
        if (*c < '1' || *c > '9')
            return wake_parser_refuse(parser, "bad details", word,
                                      "give digits from 1 to 9, as in 134, or all");
        *details |= (uint16_t)(1U << (*c - '0'));
    }
    return true;
}

void wake_parser_add(struct wake_parser *parser, struct wake_rule rule)
{
    rule.origin = (uint8_t)parser->origin;
    wake_buffer_add(&parser->rules->rules, &rule, sizeof rule);
}
