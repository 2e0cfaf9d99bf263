/* Cuts a batch into rules and hands each to the parser of its form. */
#include <errno.h>

#include "lib/rules/index.h"
#include "lib/rules/list.h"
#include "lib/rules/query.h"
#include "lib/rules/short_forms.h"
#include "lib/rules/terms.h"

enum { RULE_BATCH_MAX = 16 << 20 };

/* Collects a rule's terms in `terms`, and its other words in `words`. */
static bool take_phrase(struct wake_parser *parser, struct wake_span *rest,
                        struct wake_buffer *words, struct wake_phrase *phrase,
                        struct wake_terms *terms)
{
    struct wake_span word = {0};
    enum wake_token token;
    bool is_value = false;
    while ((token = wake_take_word(rest, &word)) == WAKE_TOKEN_WORD) {
        bool quoted = word.end != rest->start;
        phrase->text.start = phrase->text.start ? phrase->text.start : word.start - quoted;
        if (is_value || parser->origin == WAKE_ORIGIN_MTL_LOG || !wake_is_term(word)) {
            wake_buffer_add(words, &word, sizeof word);
            is_value = !is_value && wake_keyword_named(word);
        } else if (!wake_parse_term(parser, word, rest, terms)) {
            return false;
        }
        phrase->text.end = rest->start;
    }
    phrase->words = (const void *)words->data;
    phrase->count = words->length / sizeof word;
    phrase->ends_in_value =
        phrase->count > 1 && !is_value && wake_keyword_named(phrase->words[phrase->count - 2]);
    parser->rules->rules.failed |= words->failed;
    return token == WAKE_TOKEN_END_OF_RULE ||
           wake_parser_refuse(parser, wake_token_problem(token), word, wake_token_remedy(token));
}

static struct wake_span last_word_of(const struct wake_phrase *phrase)
{
    return phrase->count ? phrase->words[phrase->count - 1] : phrase->text;
}

static bool ends_in_flags(const struct wake_phrase *phrase)
{
    struct wake_span last = last_word_of(phrase);
    return phrase->count && wake_span_length(last) > 0 && strchr("+-=", *last.start);
}

static bool starts_as_query(const struct wake_phrase *phrase)
{
    return !phrase->count || wake_keyword_named(*phrase->words) || wake_is_place(*phrase->words);
}

static bool parse_short_form(struct wake_parser *parser, const struct wake_phrase *phrase)
{
    return wake_is_severity(*phrase->words) ? wake_parse_severity_list(parser, phrase)
                                            : wake_parse_thresholds(parser, phrase);
}

static bool parse_rule_phrase(struct wake_parser *parser, const struct wake_phrase *phrase,
                              const struct wake_terms *terms)
{
    if (parser->origin == WAKE_ORIGIN_MTL_LOG)
        return wake_parse_severity_list(parser, phrase);
    if (!phrase->count && terms->reset && !terms->conditions && !terms->limit && !terms->deadline)
        return true;
    if (ends_in_flags(phrase))
        return wake_parse_query(parser, phrase, true);
    if (starts_as_query(phrase))
        return wake_parser_refuse(parser, "expected flags at or after", last_word_of(phrase),
                                  "a rule ends in flags such as +p, -p or =_");
    return parse_short_form(parser, phrase);
}

static bool parse_selector_phrase(struct wake_parser *parser, const struct wake_phrase *phrase,
                                  const struct wake_terms *terms)
{
    if (terms->first_effect.start)
        return wake_parser_refuse(parser, "unexpected", terms->first_effect,
                                  "limit, for and reset belong to rules, not to selectors");
    if (!phrase->ends_in_value && ends_in_flags(phrase))
        return wake_parser_refuse(parser, "unexpected flags", last_word_of(phrase),
                                  "a selector is a rule without its flags");
    if (starts_as_query(phrase) || (phrase->count > 1 && !wake_is_severity(*phrase->words)))
        return wake_parse_query(parser, phrase, false);
    return parse_short_form(parser, phrase);
}

typedef bool wake_phrase_parser(struct wake_parser *parser, const struct wake_phrase *phrase,
                                const struct wake_terms *terms);

static bool parse_phrase(struct wake_parser *parser, struct wake_span *rest,
                         wake_phrase_parser *parse)
{
    struct wake_span room[24];
    WAKE_SCOPED_BUFFER words = WAKE_BUFFER_IN(room);
    struct wake_phrase phrase = {0};
    struct wake_terms terms = {0};
    size_t first = wake_rules_count(parser->rules);
    if (!take_phrase(parser, rest, &words, &phrase, &terms) ||
        (phrase.text.start && !parse(parser, &phrase, &terms)))
        return false;
    wake_terms_apply(parser->rules, first, &terms);
    if (terms.reset) {
        parser->resets = true;
        parser->reset_before = first;
    }
    return true;
}

static bool parse_phrases(struct wake_parser *parser, size_t length, wake_phrase_parser *parse)
{
    struct wake_span rest = {parser->batch, parser->batch + length};
    const char *zero = memchr(rest.start, '\0', length);
    if (zero)
        return wake_parser_refuse(parser, "unexpected byte", (struct wake_span){zero, zero + 1},
                                  "rules are text in UTF-8 or ASCII, not UTF-16");
    if (length > RULE_BATCH_MAX)
        return wake_parser_refuse(parser, "too many rules in", rest, "the limit is 16 MiB");
    while (rest.start < rest.end)
        if (!parse_phrase(parser, &rest, parse))
            return false;
    return true;
}

/* A reset also undoes the rules before it in its own batch. */
static void reset_batch(struct wake_rules *rules, size_t undone)
{
    rules->reset = true;
    if (!undone)
        return;
    rules->rules.length -= undone * sizeof(struct wake_rule);
    memmove(rules->rules.data, wake_rules_at(rules, undone), rules->rules.length);
    wake_rules_reindex(rules);
}

static int parse_all_or_nothing(struct wake_parser *parser, size_t length,
                                wake_phrase_parser *parse)
{
    const struct wake_rules before = *parser->rules;
    if (length && !parse_phrases(parser, length, parse)) {
        wake_rules_roll_back(parser->rules, &before);
        return -EINVAL;
    }
    if (!wake_rules_commit(parser->rules, &before)) {
        *parser->error = (struct wake_rule_error){.message = "no memory for the rules"};
        return -ENOMEM;
    }
    if (parser->resets)
        reset_batch(parser->rules, parser->reset_before);
    return 0;
}

int wake_rules_parse(struct wake_rules *rules, const char *text, size_t length,
                     enum wake_origin origin, struct wake_rule_error *error)
{
    struct wake_parser parser = {.rules = rules, .batch = text, .origin = origin, .error = error};
    return parse_all_or_nothing(&parser, length, parse_rule_phrase);
}

int wake_rules_parse_selector(struct wake_rules *rules, const char *text, size_t length,
                              struct wake_rule_error *error)
{
    static const char everything[] = "line 0";
    struct wake_parser parser = {
        .rules = rules, .batch = text, .origin = WAKE_ORIGIN_COMMAND, .error = error};
    size_t count = wake_rules_count(rules);
    int result = parse_all_or_nothing(&parser, length, parse_selector_phrase);
    if (result < 0 || wake_rules_count(rules) > count)
        return result;
    parser.batch = everything;
    return parse_all_or_nothing(&parser, strlen(everything), parse_selector_phrase);
}
