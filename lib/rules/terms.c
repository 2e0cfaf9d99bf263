#include "lib/rules/terms.h"

#include "lib/base/duration.h"
#include "lib/os/clock.h"
#include "lib/rules/condition.h"

enum {
    TERM_CALLS_MAX = 1000000,
    TERM_PERIOD_MS_MAX = 24 * 3600 * 1000,
    TERM_CONDITIONS_LENGTH_MAX = 4096,
};

bool wake_is_term(struct wake_span word)
{
    return wake_span_is(word, "if") || wake_span_is(word, "limit") || wake_span_is(word, "for") ||
           wake_span_is(word, "reset");
}

/* A number alone is seconds. In a period a unit alone is one of it. */
static bool read_term_duration(struct wake_span word, bool is_period, uint64_t *ns)
{
    char room[64];
    WAKE_SCOPED_BUFFER text = WAKE_BUFFER_IN(room);
    if (word.start == word.end)
        return false;
    wake_buffer_add_text(&text, is_period && *word.start > '9' ? "1" : "");
    wake_buffer_add(&text, word.start, wake_span_length(word));
    if (strspn(wake_buffer_text(&text), "0123456789.") == text.length)
        wake_buffer_add_char(&text, 's');
    const char *at = wake_buffer_text(&text);
    return wake_take_duration(&at, ns) && !*at && *ns > 0 && *ns < INT64_MAX;
}

static bool parse_lifetime_term(struct wake_parser *parser, struct wake_span value,
                                struct wake_terms *terms)
{
    uint64_t ns = 0;
    if (!read_term_duration(value, false, &ns))
        return wake_parser_refuse(parser, "bad time", value,
                                  "for takes a time such as 500ms, 30s, 5m or 2h");
    /* The rules of a batch that last equally long end together. */
    parser->now = parser->now ? parser->now : wake_boot_ns();
    terms->deadline = parser->now + ns;
    return true;
}

static bool parse_limit_term(struct wake_parser *parser, struct wake_span value,
                             struct wake_terms *terms)
{
    struct wake_span count, period;
    uint64_t calls = 0, ns = WAKE_NS_PER_S;
    bool has_period = wake_span_split(value, '/', &count, &period);
    if (!wake_span_to_integer(count, &calls) || !calls || calls > TERM_CALLS_MAX ||
        (has_period && !read_term_duration(period, true, &ns)) || ns < WAKE_NS_PER_MS ||
        ns / WAKE_NS_PER_MS > TERM_PERIOD_MS_MAX)
        return wake_parser_refuse(parser, "bad rate", value,
                                  "limit takes from 1 to 1000000 calls in a period from 1ms to 1d, "
                                  "such as 10/s, 100/m or 5/10s");
    terms->limit = (uint32_t)calls;
    terms->period_ms = (uint32_t)(ns / WAKE_NS_PER_MS);
    return true;
}

/* No other string is added while a rule's terms are read, so its conditions grow in place. */
static void store_condition(struct wake_rules *rules, struct wake_span text,
                            struct wake_terms *terms)
{
    if (!terms->conditions)
        terms->conditions = wake_rules_begin_string(rules);
    else if (!rules->strings.failed)
        rules->strings.data[rules->strings.length - 1] = ' ';
    wake_buffer_add_text(&rules->strings, "if ");
    wake_buffer_add(&rules->strings, text.start, wake_span_length(text));
    wake_buffer_add_char(&rules->strings, '\0');
}

/* `word` is the condition's first word, which is all of it if it stood in quotes. */
static bool parse_condition_term(struct wake_parser *parser, struct wake_span word,
                                 struct wake_span *rest, struct wake_terms *terms)
{
    bool is_quoted = word.end != rest->start;
    struct wake_span left = {word.start, is_quoted ? word.end : rest->end};
    struct wake_condition condition;
    struct wake_condition_fault fault;
    if (!wake_take_condition(&left, &condition, &fault))
        return wake_parser_refuse(parser, fault.problem, fault.word, fault.remedy);
    if (is_quoted && left.start != left.end)
        return wake_parser_refuse(parser, "bad condition", word,
                                  "put quotes round the text alone, as in queue==\"bulk mail\"");
    if (!is_quoted)
        rest->start = left.start;
    store_condition(parser->rules, (struct wake_span){word.start, left.start}, terms);
    return parser->rules->strings.length <= terms->conditions + TERM_CONDITIONS_LENGTH_MAX ||
           wake_parser_refuse(parser, "too long a condition at", word,
                              "a rule's conditions have up to 4096 bytes");
}

bool wake_parse_term(struct wake_parser *parser, struct wake_span word, struct wake_span *rest,
                     struct wake_terms *terms)
{
    struct wake_span value;
    bool is_condition = wake_span_is(word, "if"), is_limit = wake_span_is(word, "limit");
    if (!is_condition && !terms->first_effect.start)
        terms->first_effect = word;
    if (wake_span_is(word, "reset")) {
        terms->reset = true;
        return true;
    }
    enum wake_token token = wake_take_word(rest, &value);
    if (token == WAKE_TOKEN_END_OF_RULE)
        return wake_parser_refuse(parser, "no value after", word,
                                  "write if conn==813, limit 10/s or for 30s");
    if (token != WAKE_TOKEN_WORD)
        return wake_parser_refuse(parser, wake_token_problem(token), value,
                                  wake_token_remedy(token));
    if (is_condition)
        return parse_condition_term(parser, value, rest, terms);
    if (is_limit ? terms->limit != 0 : terms->deadline != 0)
        return wake_parser_refuse(parser, "repeated", word,
                                  "a rule names each thing once; put ; between rules");
    return (is_limit ? parse_limit_term : parse_lifetime_term)(parser, value, terms);
}

void wake_terms_apply(struct wake_rules *rules, size_t first, const struct wake_terms *terms)
{
    for (size_t i = first; i < wake_rules_count(rules); i++) {
        struct wake_rule *rule = wake_rules_at(rules, i);
        rule->conditions = rule->conditions ? rule->conditions : terms->conditions;
        rule->deadline = rule->deadline ? rule->deadline : terms->deadline;
        if (!rule->limit && !(rule->selector.options & WAKE_OPTION_IMPLIED)) {
            rule->limit = terms->limit;
            rule->period_ms = terms->period_ms;
        }
    }
}

bool wake_rules_add_term(struct wake_rules *rules, const char *word, const char *value,
                         struct wake_rule_error *error)
{
    struct wake_parser parser = {.rules = rules, .batch = value, .error = error};
    struct wake_terms terms = {0};
    bool is_limit = strcmp(word, "limit") == 0;
    if (!(is_limit ? parse_limit_term : parse_lifetime_term)(&parser, wake_span_of(value), &terms))
        return false;
    wake_terms_apply(rules, 0, &terms);
    return true;
}
