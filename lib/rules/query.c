#include "lib/rules/query.h"

#include "lib/os/text.h"
#include "lib/rules/keywords.h"

static bool query_value(struct wake_parser *parser, const struct wake_keyword *keyword,
                        struct wake_pair pair, struct wake_selector *selector)
{
    struct wake_operand value = {0};
    if (wake_selector_get(NULL, selector, keyword).given)
        return wake_parser_refuse(parser, "repeated", pair.keyword,
                                  "a rule names each thing once; put ; between rules");
    if (!keyword->parse(parser, pair, &value))
        return false;
    wake_selector_set(selector, keyword, value);
    return true;
}

static bool starts_function_name(unsigned char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '*' || c == '?' ||
           c >= 0xc0;
}

/* `file NAME:TAIL` is short for two pairs. The tail is a function or a line. */
static bool query_pair(struct wake_parser *parser, const struct wake_keyword *keyword,
                       struct wake_pair pair, struct wake_selector *selector)
{
    struct wake_span name, tail;
    if (keyword != &wake_keyword_file || !wake_span_split(pair.value, ':', &name, &tail))
        return query_value(parser, keyword, pair, selector);
    bool is_function = tail.start < tail.end && starts_function_name((unsigned char)*tail.start);
    return query_value(parser, keyword, (struct wake_pair){pair.keyword, name}, selector) &&
           query_value(parser, is_function ? &wake_keyword_func : &wake_keyword_line,
                       (struct wake_pair){tail, tail}, selector);
}

static bool refuse_unknown_keyword(struct wake_parser *parser, struct wake_span word)
{
    char room[128];
    WAKE_SCOPED_BUFFER remedy = WAKE_BUFFER_IN(room);
    wake_buffer_add_text(&remedy, "use ");
    for (size_t id = 0; id < WAKE_KEYWORDS; id++) {
        wake_buffer_add_text(&remedy, wake_keywords[id]->name);
        wake_buffer_add_text(&remedy, ", ");
    }
    wake_buffer_add_text(&remedy, "if, limit, for or reset");
    return wake_parser_refuse(parser, "unknown keyword", word, wake_buffer_text(&remedy));
}

bool wake_is_place(struct wake_span word)
{
    struct wake_span name, tail;
    if (!wake_span_split(word, ':', &name, &tail) || tail.start == tail.end || *tail.start < '0' ||
        *tail.start > '9')
        return false;
    /* The dot in a.b_debug:1 is a module's. */
    const char *dot = wake_find_last(name.start, '.', wake_span_length(name));
    return (dot && !memchr(dot, '_', (size_t)(name.end - dot)) &&
            !memchr(name.start, '=', wake_span_length(name))) ||
           wake_span_is(name, "vlog");
}

static bool query_pairs(struct wake_parser *parser, const struct wake_span *words, size_t count,
                        struct wake_selector *selector)
{
    for (size_t i = 0; i < count; i++) {
        struct wake_pair pair = {words[i], words[i]};
        const struct wake_keyword *keyword = wake_keyword_named(pair.keyword);
        if (!keyword && !wake_is_place(pair.keyword))
            return refuse_unknown_keyword(parser, pair.keyword);
        if (keyword && ++i == count)
            return wake_parser_refuse(parser, "no value after", pair.keyword,
                                      "each keyword takes one");
        pair.value = words[i];
        if (!query_pair(parser, keyword ? keyword : &wake_keyword_file, pair, selector))
            return false;
    }
    return true;
}

static bool query_flags(struct wake_parser *parser, struct wake_span word, struct wake_rule *rule)
{
    uint8_t flags = 0;
    for (const char *letter = word.start + 1; letter < word.end; letter++) {
        int flag = wake_flag_of_letter(*letter);
        if (flag < 0)
            return wake_parser_refuse(parser, "unknown flag in", word,
                                      "the flags are p, r, m, f, s, l and t, or _ for none");
        flags |= (uint8_t)flag;
    }
    if (*word.start == '-')
        rule->clear = flags;
    else
        rule->set = flags;
    if (*word.start == '=')
        rule->clear = WAKE_FLAGS_ALL;
    return true;
}

bool wake_parse_query(struct wake_parser *parser, const struct wake_phrase *phrase, bool has_flags)
{
    struct wake_rule rule = {0};
    if (!query_pairs(parser, phrase->words, phrase->count - has_flags, &rule.selector) ||
        (has_flags && !query_flags(parser, phrase->words[phrase->count - 1], &rule)))
        return false;
    rule.text = wake_rules_add_string(parser->rules, phrase->text);
    wake_parser_add(parser, rule);
    return true;
}
