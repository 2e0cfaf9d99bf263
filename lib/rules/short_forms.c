#include "lib/rules/short_forms.h"

#include "lib/os/text.h"
#include "lib/rules/keywords.h"

/*
 * Of the sites in `scope`, exactly those in `chosen` print; none if it is NULL. The rule that
 * clears covers the whole scope, so that it makes any earlier short form of that scope forgettable.
 */
static void print_exactly(struct wake_parser *parser, struct wake_span text,
                          struct wake_selector scope, const struct wake_selector *chosen)
{
    uint32_t typed = wake_rules_add_string(parser->rules, text);
    scope.options = chosen ? WAKE_OPTION_IMPLIED : 0;
    wake_parser_add(parser,
                    (struct wake_rule){.selector = scope, .text = typed, .clear = WAKE_FLAG_PRINT});
    if (chosen)
        wake_parser_add(
            parser, (struct wake_rule){.selector = *chosen, .text = typed, .set = WAKE_FLAG_PRINT});
}

static bool names_output(struct wake_span word, struct wake_span *path)
{
    struct wake_span name;
    return wake_span_split(word, ':', &name, path) && wake_span_is(name, "file");
}

bool wake_is_severity(struct wake_span word)
{
    struct wake_span path;
    size_t length = wake_span_length(word);
    return wake_span_is(word, "all") || names_output(word, &path) ||
           (memchr(word.start, ':', length) && !memchr(word.start, '=', length));
}

static bool parse_output_word(struct wake_parser *parser, struct wake_span word,
                              struct wake_span path)
{
    struct wake_rules *rules = parser->rules;
    if (parser->origin == WAKE_ORIGIN_COMMAND)
        return wake_parser_refuse(parser, "cannot accept", word,
                                  "only the program's own environment or wake_control may say "
                                  "where it prints");
    if (path.start == path.end)
        return wake_parser_refuse(parser, "no path in", word,
                                  "give a file, - for stderr or > for stdout");

    rules->output = wake_rules_begin_string(rules);
    if (wake_span_is(path, "-") || wake_span_is(path, ">")) {
        wake_buffer_add_text(&rules->strings, *path.start == '-' ? "stderr" : "stdout");
    } else {
        /* A file that is named "syslog" is still a file. */
        if (!memchr(path.start, '/', wake_span_length(path)))
            wake_buffer_add_text(&rules->strings, "./");
        wake_buffer_add(&rules->strings, path.start, wake_span_length(path));
    }
    wake_buffer_add_char(&rules->strings, '\0');
    return true;
}

static bool parse_severity_word(struct wake_parser *parser, struct wake_span word)
{
    struct wake_selector scope = {0};
    struct wake_span name, value;
    if (!wake_is_severity(word))
        return wake_parser_refuse(parser, "bad severity", word,
                                  "a severity list holds only words such as debug:12, "
                                  "MODULE_trace:all and all");
    if (names_output(word, &value))
        return parse_output_word(parser, word, value);
    if (!wake_span_split(word, ':', &name, &value)) {
        print_exactly(parser, word, scope, &scope);
        return true;
    }

    const char *underscore = wake_find_last(name.start, '_', wake_span_length(name));
    if (underscore && underscore > name.start) {
        scope.module =
            wake_rules_add_string(parser->rules, (struct wake_span){name.start, underscore});
        name.start = underscore + 1;
    }
    unsigned level = wake_parse_level(name);
    if (!level)
        return wake_parser_refuse(parser, "unknown level in", word,
                                  "use error, warn, info, debug or trace");
    scope.levels = wake_level_range(level, level);

    struct wake_selector chosen = scope;
    if (!wake_parse_details(parser, value, &chosen.details))
        return false;
    print_exactly(parser, word, scope, chosen.details ? &chosen : NULL);
    return true;
}

bool wake_parse_severity_list(struct wake_parser *parser, const struct wake_phrase *phrase)
{
    for (size_t i = 0; i < phrase->count; i++)
        if (!parse_severity_word(parser, phrase->words[i]))
            return false;
    return true;
}

/* Passes over the item unless it is of the sort that `for_modules` asks for. */
static bool parse_threshold(struct wake_parser *parser, struct wake_span item, bool for_modules)
{
    struct wake_span module, name;
    bool has_module = wake_span_split(item, '=', &module, &name);
    if (!has_module)
        name = item;
    unsigned level = wake_parse_level(name);
    if (!level && !wake_span_is(name, "off")) {
        if (has_module)
            return wake_parser_refuse(parser, "unknown level in", item,
                                      "use error, warn, info, debug, trace or off");
        if (wake_is_severity(item) || wake_keyword_named(item))
            return wake_parser_refuse(parser, "a mixture of forms at", item,
                                      "put ; between rules, and spaces between a rule's words");
        return wake_parser_refuse(parser, "unknown word", item,
                                  "expected a level such as debug, MODULE=LEVEL, LEVEL:DETAILS, "
                                  "or a keyword such as file, func or module");
    }
    if (has_module && module.start == module.end)
        return wake_parser_refuse(parser, "no module in", item, "write MODULE=LEVEL");
    if (has_module != for_modules)
        return true;

    struct wake_selector scope = {0};
    if (has_module)
        scope.module = wake_rules_add_string(parser->rules, module);
    struct wake_selector chosen = scope;
    chosen.levels = wake_level_range(WAKE_LEVEL_ERROR, level);
    print_exactly(parser, item, scope, level ? &chosen : NULL);
    return true;
}

static bool parse_threshold_items(struct wake_parser *parser, const struct wake_phrase *phrase,
                                  bool for_modules)
{
    for (size_t i = 0; i < phrase->count; i++) {
        struct wake_span word = phrase->words[i], item;
        do {
            wake_span_split(word, ',', &item, &word);
            if (!parse_threshold(parser, item, for_modules))
                return false;
        } while (word.start < word.end);
    }
    return true;
}

/* As in RUST_LOG, a module's own level beats the general one wherever that stands in the rule. */
bool wake_parse_thresholds(struct wake_parser *parser, const struct wake_phrase *phrase)
{
    return parse_threshold_items(parser, phrase, false) &&
           parse_threshold_items(parser, phrase, true);
}
