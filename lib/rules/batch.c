/* Cuts a batch into rules and hands each to the parser of its form. */
#include <errno.h>

#include "lib/rules/keywords.h"
#include "lib/rules/list.h"
#include "lib/rules/query.h"
#include "lib/rules/short_forms.h"

enum { RULE_BATCH_MAX = 16 << 20 };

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
    if (wake_keyword_named(phrase->first))
        return wake_parser_refuse(parser, "expected flags at or after", phrase->last,
                                  "a rule ends in flags such as +p, -p or =_");
    return parse_short_form(parser, phrase);
}

static bool parse_selector_phrase(struct wake_parser *parser, const struct wake_phrase *phrase)
{
    if (phrase->count % 2 == 1 && ends_in_flags(phrase))
        return wake_parser_refuse(parser, "unexpected flags", phrase->last,
                                  "a selector is a rule without its flags");
    if (wake_keyword_named(phrase->first) ||
        (phrase->count > 1 && !wake_is_severity(phrase->first)))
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
