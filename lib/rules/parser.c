/* Cuts a batch into rules and hands each to the parser of its form. */
#include "lib/rules/parser.h"

#include <errno.h>

enum { RULE_BATCH_MAX = 16 << 20, RULE_WORD_SHOWN_MAX = 72 };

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
                         const char *advice)
{
    *error = (struct wake_rule_error){0};
    add_to_rule_error(error, problem);
    add_to_rule_error(error, " '");
    add_word_to_rule_error(error, word);
    add_to_rule_error(error, "': ");
    add_to_rule_error(error, advice);
}

bool wake_parser_refuse(struct wake_parser *parser, const char *problem, struct wake_span word,
                        const char *advice)
{
    wake_rule_error_say(parser->error, problem, word, advice);
    parser->error->offset = (size_t)(word.start - parser->batch);
    parser->error->length = wake_span_length(word);
    return false;
}

unsigned wake_parse_level(struct wake_span word)
{
    for (unsigned level = WAKE_LEVEL_ERROR; level <= WAKE_LEVEL_TRACE; level++)
        if (wake_span_is(word, wake_level_name(level)))
            return level;
    return 0;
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

static bool take_phrase(struct wake_parser *parser, struct wake_span *rest,
                        struct wake_phrase *phrase)
{
    *phrase = (struct wake_phrase){0};
    struct wake_span word = {0};
    enum wake_token token;
    while ((token = wake_take_word(rest, &word)) == WAKE_TOKEN_WORD) {
        if (phrase->count++ == 0) {
            bool quoted = word.end != rest->start;
            phrase->first = word;
            phrase->text.start = word.start - quoted;
        }
        phrase->last = word;
        phrase->text.end = rest->start;
    }
    return token == WAKE_TOKEN_END_OF_RULE ||
           wake_parser_refuse(parser, "unclosed quote in", word, "close it on the same line");
}

static bool ends_in_flags(const struct wake_phrase *phrase)
{
    return wake_span_length(phrase->last) > 0 && strchr("+-=", *phrase->last.start);
}

static bool parse_short_form(struct wake_parser *parser, const struct wake_phrase *phrase)
{
    return wake_is_severity(phrase->first) ? wake_parse_severity_list(parser, phrase)
                                           : wake_parse_thresholds(parser, phrase);
}

static bool parse_rule_phrase(struct wake_parser *parser, const struct wake_phrase *phrase)
{
    if (parser->origin == WAKE_ORIGIN_MTL_LOG)
        return wake_parse_severity_list(parser, phrase);
    if (ends_in_flags(phrase))
        return wake_parse_query(parser, phrase, true);
    if (wake_is_keyword(phrase->first))
        return wake_parser_refuse(parser, "expected flags at or after", phrase->last,
                                  "a rule ends in flags such as +p, -p or =_");
    return parse_short_form(parser, phrase);
}

static bool parse_selector_phrase(struct wake_parser *parser, const struct wake_phrase *phrase)
{
    if (phrase->count % 2 == 1 && ends_in_flags(phrase))
        return wake_parser_refuse(parser, "unexpected flags", phrase->last,
                                  "a selector is a rule without its flags");
    if (wake_is_keyword(phrase->first) || (phrase->count > 1 && !wake_is_severity(phrase->first)))
        return wake_parse_query(parser, phrase, false);
    return parse_short_form(parser, phrase);
}

typedef bool wake_phrase_parser(struct wake_parser *parser, const struct wake_phrase *phrase);

static bool parse_phrases(struct wake_parser *parser, size_t length, wake_phrase_parser *parse)
{
    struct wake_span rest = {parser->batch, parser->batch + length};
    const char *zero = memchr(rest.start, '\0', length);
    if (zero)
        return wake_parser_refuse(parser, "unexpected byte", (struct wake_span){zero, zero + 1},
                                  "rules are text in UTF-8 or ASCII, not UTF-16");
    if (length > RULE_BATCH_MAX)
        return wake_parser_refuse(parser, "too many rules in", rest, "the limit is 16 MiB");
    while (rest.start < rest.end) {
        struct wake_phrase phrase;
        if (!take_phrase(parser, &rest, &phrase) || (phrase.count && !parse(parser, &phrase)))
            return false;
    }
    return true;
}

static int parse_all_or_nothing(struct wake_parser *parser, size_t length,
                                wake_phrase_parser *parse)
{
    const struct wake_rules before = *parser->rules;
    if (length && !parse_phrases(parser, length, parse)) {
        wake_rules_roll_back(parser->rules, &before);
        return -EINVAL;
    }
    if (wake_rules_commit(parser->rules, &before))
        return 0;
    *parser->error = (struct wake_rule_error){.message = "no memory for the rules"};
    return -ENOMEM;
}

int wake_rules_parse(struct wake_rules *rules, const char *text, size_t length,
                     enum wake_origin origin, struct wake_rule_error *error)
{
    struct wake_parser parser = {rules, text, origin, error};
    return parse_all_or_nothing(&parser, length, parse_rule_phrase);
}

int wake_rules_parse_selector(struct wake_rules *rules, const char *text, size_t length,
                              struct wake_rule_error *error)
{
    static const char everything[] = "line 0";
    struct wake_parser parser = {rules, text, WAKE_ORIGIN_COMMAND, error};
    size_t count = wake_rules_count(rules);
    int result = parse_all_or_nothing(&parser, length, parse_selector_phrase);
    if (result < 0 || wake_rules_count(rules) > count)
        return result;
    parser.batch = everything;
    return parse_all_or_nothing(&parser, strlen(everything), parse_selector_phrase);
}
