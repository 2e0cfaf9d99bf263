/* The kernel's form of rule: pairs of keyword and value, then flags. */
#include "lib/rules/parser.h"

struct wake_query {
    struct wake_parser *parser;
    struct wake_selector selector;
    struct wake_span keyword; /* the one being read */
};

static bool refuse_repeated_keyword(struct wake_query *query)
{
    return wake_parser_refuse(query->parser, "repeated", query->keyword,
                              "a rule names each thing once; put ; between rules");
}

static bool query_string(struct wake_query *query, uint32_t *field, struct wake_span value)
{
    if (*field)
        return refuse_repeated_keyword(query);
    *field = wake_rules_add_string(query->parser->rules, value);
    return true;
}

static unsigned query_digit(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a' + 10) : UINT8_MAX;
}

static bool query_number(struct wake_span digits, unsigned base, uint32_t *number)
{
    uint64_t value = 0;
    for (const char *c = digits.start; c < digits.end; c++) {
        value = value * base + query_digit(*c);
        if (query_digit(*c) >= base || value > UINT32_MAX)
            return false;
    }
    *number = (uint32_t)value;
    return digits.start < digits.end;
}

/* Nothing at all stands for 0, which is no bound. */
static bool query_line_number(struct wake_span text, uint32_t *line)
{
    if (text.start == text.end)
        return true;
    text.start += *text.start == '+';
    return query_number(text, 10, line);
}

static bool query_line(struct wake_query *query, struct wake_span value)
{
    struct wake_selector *selector = &query->selector;
    if (selector->first_line || selector->last_line)
        return refuse_repeated_keyword(query);

    struct wake_span first, last;
    bool is_range = wake_span_split(value, '-', &first, &last);
    if (!query_line_number(first, &selector->first_line) ||
        !query_line_number(last, &selector->last_line))
        return wake_parser_refuse(query->parser, "bad line number", value,
                                  "give one such as 358, or a range such as 300-400");
    if (!selector->last_line)
        selector->last_line = is_range ? UINT32_MAX : selector->first_line;
    return selector->first_line <= selector->last_line ||
           wake_parser_refuse(query->parser, "bad range", value, "it ends before it starts");
}

static bool query_func(struct wake_query *query, struct wake_span value)
{
    return query_string(query, &query->selector.func, value);
}

static bool starts_function_name(unsigned char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '*' || c == '?' ||
           c >= 0xc0;
}

static bool query_file(struct wake_query *query, struct wake_span value)
{
    struct wake_span name, tail;
    bool has_tail = wake_span_split(value, ':', &name, &tail);
    if (!query_string(query, &query->selector.file, name))
        return false;
    if (!has_tail)
        return true;
    query->keyword = tail;
    bool is_function = tail.start < tail.end && starts_function_name((unsigned char)*tail.start);
    return is_function ? query_func(query, tail) : query_line(query, tail);
}

static bool query_module(struct wake_query *query, struct wake_span value)
{
    return query_string(query, &query->selector.module, value);
}

static bool query_class(struct wake_query *query, struct wake_span value)
{
    return query_string(query, &query->selector.class_name, value);
}

/* Takes what follows a backslash. One that starts no escape stands for itself. */
static char take_format_escape(struct wake_span *rest)
{
    static const char letters[] = "nrtvfae\"\\", meanings[] = "\n\r\t\v\f\a\033\"\\";
    if (rest->start == rest->end)
        return '\\';
    const char *letter = strchr(letters, *rest->start);
    if (letter) {
        rest->start++;
        return meanings[letter - letters];
    }
    unsigned value = 0, digits = 0;
    for (; digits < 3 && value < 32 && rest->start < rest->end && query_digit(*rest->start) < 8;
         digits++)
        value = value * 8 + query_digit(*rest->start++);
    return (char)(digits ? value : '\\');
}

static bool query_format(struct wake_query *query, struct wake_span value)
{
    struct wake_rules *rules = query->parser->rules;
    if (query->selector.format)
        return refuse_repeated_keyword(query);
    query->selector.format = wake_rules_begin_string(rules);
    while (value.start < value.end) {
        char c = *value.start++;
        if (c == '\\')
            c = take_format_escape(&value);
        wake_buffer_add_char(&rules->strings, c);
    }
    wake_buffer_add_char(&rules->strings, '\0');
    return true;
}

static bool query_level(struct wake_query *query, struct wake_span value)
{
    if (query->selector.levels)
        return refuse_repeated_keyword(query);
    struct wake_span first, last;
    bool is_range = wake_span_split(value, '-', &first, &last);
    unsigned from = wake_parse_level(first), to = is_range ? wake_parse_level(last) : from;
    if (!from || !to)
        return wake_parser_refuse(query->parser, "unknown level", value,
                                  "use error, warn, info, debug or trace, or a range such as "
                                  "error-info");
    query->selector.levels = from < to ? wake_level_range(from, to) : wake_level_range(to, from);
    return true;
}

static bool query_detail(struct wake_query *query, struct wake_span value)
{
    if (query->selector.details)
        return refuse_repeated_keyword(query);
    if (value.start == value.end)
        return wake_parser_refuse(query->parser, "no digits after", query->keyword,
                                  "give some from 1 to 9, as in 134");
    return wake_parse_details(query->parser, value, &query->selector.details);
}

static bool query_mask(struct wake_query *query, struct wake_span value)
{
    if (query->selector.options & WAKE_OPTION_MASK)
        return refuse_repeated_keyword(query);
    query->selector.options |= WAKE_OPTION_MASK;
    bool is_hex = wake_span_length(value) >= 2 &&
                  wake_span_is((struct wake_span){value.start, value.start + 2}, "0x");
    struct wake_span digits = {value.start + (is_hex ? 2 : 0), value.end};
    return query_number(digits, is_hex ? 16 : 10, &query->selector.mask) ||
           wake_parser_refuse(query->parser, "bad mask", value,
                              "give a number of up to 32 bits, such as 0x9");
}

typedef bool wake_value_parser(struct wake_query *query, struct wake_span value);

static wake_value_parser *parser_of_keyword(struct wake_span word)
{
    static const struct {
        char name[8];
        wake_value_parser *parse;
    } keywords[] = {
        {"file", query_file},     {"func", query_func},     {"line", query_line},
        {"module", query_module}, {"format", query_format}, {"class", query_class},
        {"level", query_level},   {"detail", query_detail}, {"mask", query_mask},
    };
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (wake_span_is(word, keywords[i].name))
            return keywords[i].parse;
    return NULL;
}

bool wake_is_keyword(struct wake_span word)
{
    return parser_of_keyword(word) != NULL;
}

static bool query_pairs(struct wake_query *query, struct wake_span rest, size_t count)
{
    for (size_t i = 0; i < count; i += 2) {
        wake_take_word(&rest, &query->keyword);
        wake_value_parser *parse = parser_of_keyword(query->keyword);
        if (!parse)
            return wake_parser_refuse(query->parser, "unknown keyword", query->keyword,
                                      "use file, func, line, module, format, class, level, "
                                      "detail or mask");
        if (i + 1 == count)
            return wake_parser_refuse(query->parser, "no value after", query->keyword,
                                      "each keyword takes one");
        struct wake_span value = {0};
        wake_take_word(&rest, &value);
        if (!parse(query, value))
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
    struct wake_query query = {.parser = parser};
    struct wake_rule rule = {0};
    if (!query_pairs(&query, phrase->text, phrase->count - has_flags) ||
        (has_flags && !query_flags(parser, phrase->last, &rule)))
        return false;
    rule.selector = query.selector;
    rule.text = wake_rules_add_string(parser->rules, phrase->text);
    wake_parser_add(parser, rule);
    return true;
}
