/* The table of keywords. It drives parsing, matching, comparing, indexing, storing and writing. */
#ifndef WAKE_RULES_KEYWORDS_H
#define WAKE_RULES_KEYWORDS_H

#include "lib/rules/keyword.h"

/*
 * Each row is defined in text_keywords.c or number_keywords.c, and has its test below. A trace
 * stores a rule's strings in this order, so a new keyword goes last. The third column says whether
 * selector `s` gives it.
 */
#define WAKE_EACH_KEYWORD(ROW)                    \
    ROW(FILE, file, s->file)                      \
    ROW(FUNC, func, s->func)                      \
    ROW(LINE, line, s->first_line | s->last_line) \
    ROW(MODULE, module, s->module)                \
    ROW(FORMAT, format, s->format)                \
    ROW(CLASS, class, s->class_name)              \
    ROW(LEVEL, level, s->levels)                  \
    ROW(DETAIL, detail, s->details)               \
    ROW(MASK, mask, (s->options & WAKE_OPTION_MASK) != 0)

#define WAKE_KEYWORD_ID(ID, name, given) WAKE_KEYWORD_##ID,
#define WAKE_KEYWORD_BIT(ID, name, given) WAKE_BY_##ID = 1 << WAKE_KEYWORD_##ID,
#define WAKE_KEYWORD_DECLARATION(ID, name, given) \
    extern const struct wake_keyword wake_keyword_##name;
#define WAKE_KEYWORD_ADDRESS(ID, name, given) &wake_keyword_##name,
#define WAKE_KEYWORD_IF_GIVEN(ID, name, given) | ((given) ? (unsigned)WAKE_BY_##ID : 0)

enum wake_keyword_id { WAKE_EACH_KEYWORD(WAKE_KEYWORD_ID) WAKE_KEYWORDS };
/* For sets of keywords: WAKE_BY_FILE | WAKE_BY_LINE. */
enum { WAKE_EACH_KEYWORD(WAKE_KEYWORD_BIT) };
WAKE_EACH_KEYWORD(WAKE_KEYWORD_DECLARATION)
extern const struct wake_keyword *const wake_keywords[WAKE_KEYWORDS];

/* NULL if the word is no keyword. */
const struct wake_keyword *wake_keyword_named(struct wake_span word);
/* Appends the keyword, a space, the value and a space. */
void wake_keyword_write(struct wake_buffer *out, const struct wake_keyword *keyword,
                        struct wake_operand value);

/* The set of keywords that the selector gives. Inline, since it runs for each rule and site. */
static inline unsigned wake_selector_keywords(const struct wake_selector *s)
{
    return 0 WAKE_EACH_KEYWORD(WAKE_KEYWORD_IF_GIVEN);
}

/* The whole path, or its end from any slash on. Only a pattern with a slash may span folders. */
bool wake_path_matches(const char *pattern, const char *path);
/* A pattern with "::" is for the full name, or its end from any "::" on. */
bool wake_full_name_matches(const char *pattern, const char *name);

/* Whether a keyword selects a site. Inline, since it runs for each rule and site. */
#define WAKE_SELECTS(name)                                                                \
    static inline bool wake_##name##_selects(__attribute__((unused)) const char *strings, \
                                             const struct wake_selector *s,               \
                                             const struct wake_site_info *site)

static inline bool wake_selects_bit(uint32_t set, unsigned bit)
{
    return bit < 32 && (set >> bit & 1);
}

WAKE_SELECTS(file)
{
    return wake_path_matches(strings + s->file, site->file);
}

WAKE_SELECTS(func)
{
    return wake_wildcard_match(strings + s->func, site->func) ||
           (site->full_func && wake_full_name_matches(strings + s->func, site->full_func));
}

WAKE_SELECTS(line)
{
    return site->line >= s->first_line && (!s->last_line || site->line <= s->last_line);
}

WAKE_SELECTS(module)
{
    return wake_wildcard_match(strings + s->module, site->module);
}

WAKE_SELECTS(format)
{
    const char *pattern = strings + s->format, *format = site->format;
    if (*pattern != '^')
        return strstr(format, pattern) != NULL;
    for (pattern++; *pattern && *pattern == *format; pattern++)
        format++;
    return !*pattern;
}

WAKE_SELECTS(class)
{
    return *site->class_name && strcmp(strings + s->class_name, site->class_name) == 0;
}

WAKE_SELECTS(level)
{
    return wake_selects_bit(s->levels, site->level);
}

WAKE_SELECTS(detail)
{
    return wake_selects_bit(s->details, site->detail);
}

WAKE_SELECTS(mask)
{
    return (site->class_bit && wake_selects_bit(s->mask, site->class_bit)) ||
           (site->level == WAKE_LEVEL_ERROR && wake_selects_bit(s->mask, 0));
}

/* These cost more to test. */
#define WAKE_KEYWORD_IS_TEXT(ID) \
    (WAKE_BY_##ID & (WAKE_BY_FILE | WAKE_BY_FUNC | WAKE_BY_MODULE | WAKE_BY_FORMAT | WAKE_BY_CLASS))

/* The selector with only that set of its keywords. */
struct wake_selector wake_selector_part(const struct wake_selector *selector, unsigned keywords);
void wake_selector_set(struct wake_selector *selector, const struct wake_keyword *keyword,
                       struct wake_operand value);

/* With `rules` NULL, `text` is left empty. */
static inline struct wake_operand wake_selector_get(const struct wake_rules *rules,
                                                    const struct wake_selector *selector,
                                                    const struct wake_keyword *keyword)
{
    const void *field = (const char *)selector + keyword->offset;
    struct wake_operand value = {.text = ""};
    if (keyword->field == WAKE_OPERAND_8)
        value.number = *(const uint8_t *)field;
    else if (keyword->field == WAKE_OPERAND_16)
        value.number = *(const uint16_t *)field;
    else
        value.number = *(const uint32_t *)field;
    if (keyword->field == WAKE_OPERAND_RANGE)
        value.last = ((const uint32_t *)field)[1];
    if (keyword->field == WAKE_OPERAND_STRING && rules)
        value.text = wake_rules_string(rules, value.number);
    value.given = keyword->option ? selector->options & keyword->option : value.number | value.last;
    return value;
}

#endif
