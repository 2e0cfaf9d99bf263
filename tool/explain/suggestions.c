#include "tool/explain/suggestions.h"

#include <strings.h>

#include "tool/base/spelling.h"
#include "tool/explain/fix_commands.h"

enum { NAMES_SHOWN_MAX = 8, FRAGMENT_MIN = 3, NAME_MAX_TRIED = 256 };

/* A site is first as far as what it gets wrong, and then as far as its line. */
#define WRONG_LINE (UINT64_C(1) << 32)
#define WRONG_NUMBER (2 * WRONG_LINE)
#define WRONG_TEXT (4 * WRONG_LINE)

enum { BY_NAMES = WAKE_BY_MODULE | WAKE_BY_FILE | WAKE_BY_FUNC | WAKE_BY_CLASS };

static const struct wake_keyword *const keywords[NAME_FIELDS] = {
    &wake_keyword_module, &wake_keyword_file, &wake_keyword_func, &wake_keyword_class};

static struct wake_operand typed_value(const struct suggestions *suggestions, enum name_field field)
{
    return wake_selector_get(suggestions->rules, &suggestions->rule->selector, keywords[field]);
}

static const char *typed_name(const struct suggestions *suggestions, enum name_field field)
{
    const char *name = typed_value(suggestions, field).text;
    return field == NAME_FILE ? wake_base_name(name) : name;
}

static const char *name_of(const struct site *site, enum name_field field)
{
    const char *name = keywords[field]->of_site(&site->info).text;
    return field == NAME_FILE ? wake_base_name(name) : name;
}

bool rule_applies_to_any(const struct wake_rules *rules, const struct wake_rule *rule,
                         const struct site_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (wake_rule_applies(rules, rule, &list->sites[i]->info))
            return true;
    return false;
}

/* Whether one part of the rule holds, leaving aside that a kernel wants classes named. */
static bool meets(const struct suggestions *suggestions, struct wake_selector part,
                  const struct site *site)
{
    struct wake_site_info info = site->info;
    info.traits = 0;
    return wake_rule_applies(suggestions->rules, &(struct wake_rule){.selector = part}, &info);
}

static bool has_name(const struct suggestions *suggestions, enum name_field field,
                     const struct site *site)
{
    struct wake_selector part = {0};
    wake_selector_set(&part, keywords[field], typed_value(suggestions, field));
    return meets(suggestions, part, site);
}

static bool is_part_of(const char *part, const char *whole)
{
    return strlen(part) >= FRAGMENT_MIN && strcasestr(whole, part);
}

/* The same in another letter case is best, then a near spelling, then a part of the other. */
static const char *find_meant(const struct suggestions *suggestions, enum name_field field)
{
    struct spelling spelling = {.typed = typed_name(suggestions, field)};
    const char *overlapping = NULL, *previous = "";
    if (strlen(spelling.typed) > NAME_MAX_TRIED)
        return NULL;
    for (size_t i = 0; i < suggestions->list->count; i++) {
        const char *name = name_of(suggestions->list->sites[i], field);
        if (!*name || strcmp(name, previous) == 0)
            continue;
        if (strcasecmp(name, spelling.typed) == 0)
            return name;
        spelling_offer(&spelling, name);
        if (!overlapping && (is_part_of(name, spelling.typed) || is_part_of(spelling.typed, name)))
            overlapping = name;
        previous = name;
    }
    return spelling.closest ? spelling.closest : overlapping;
}

static bool is_unknown_name(const struct suggestions *suggestions, enum name_field field)
{
    for (size_t i = 0; i < suggestions->list->count; i++)
        if (has_name(suggestions, field, suggestions->list->sites[i]))
            return false;
    return typed_value(suggestions, field).given;
}

static bool holds_near_word(const char *format, const char *typed)
{
    char words[NAME_MAX_TRIED];
    struct spelling spelling = {.typed = typed};
    snprintf(words, sizeof words, "%s", format);
    for (char *rest = words; rest && !spelling.closest;)
        spelling_offer(&spelling, strsep(&rest, " \t\n\"'.,:;=()[]"));
    return spelling.closest != NULL;
}

/* The more of the typed text's start that the format holds, in any letter case, the nearer. */
static uint64_t format_distance(const struct suggestions *suggestions, const struct site *site)
{
    uint32_t offset = suggestions->rule->selector.format;
    if (meets(suggestions, (struct wake_selector){.format = offset}, site))
        return 0;
    const char *typed = wake_rules_string(suggestions->rules, offset);
    char start[NAME_MAX_TRIED];
    snprintf(start, sizeof start, "%s", typed + (*typed == '^'));
    size_t length = strlen(start);
    for (unsigned halvings = 0; halvings < 2; halvings++, start[length /= 2] = '\0')
        if (is_part_of(start, site->info.format))
            return WRONG_LINE + halvings;
    return holds_near_word(site->info.format, typed) ? WRONG_LINE : WRONG_TEXT;
}

static uint64_t distance_of(const struct suggestions *suggestions, const struct site *site)
{
    const struct wake_selector *wanted = &suggestions->rule->selector;
    uint64_t distance = format_distance(suggestions, site);
    for (enum name_field field = 0; field < NAME_FIELDS; field++) {
        const char *meant = suggestions->meant[field];
        if (meant ? strcmp(meant, name_of(site, field)) != 0 : !has_name(suggestions, field, site))
            distance += WRONG_TEXT;
    }
    if (!meets(suggestions, suggestions->numbers, site))
        distance += WRONG_NUMBER;
    if (site->info.line < wanted->first_line)
        distance += WRONG_LINE + wanted->first_line - site->info.line;
    else if (wanted->last_line && site->info.line > wanted->last_line)
        distance += WRONG_LINE + site->info.line - wanted->last_line;
    return distance;
}

static void keep_if_near(struct suggestions *suggestions, struct near_site candidate)
{
    if (suggestions->count < SUGGESTED_SITES_MAX)
        suggestions->count++;
    else if (candidate.distance >= suggestions->sites[SUGGESTED_SITES_MAX - 1].distance)
        return;
    size_t at = suggestions->count - 1;
    for (; at > 0 && suggestions->sites[at - 1].distance > candidate.distance; at--)
        suggestions->sites[at] = suggestions->sites[at - 1];
    suggestions->sites[at] = candidate;
}

void suggestions_find(struct suggestions *suggestions, const struct wake_rules *rules,
                      const struct wake_rule *rule, const struct site_list *list)
{
    *suggestions = (struct suggestions){.rules = rules, .rule = rule, .list = list};
    suggestions->numbers =
        wake_selector_part(&rule->selector, ~(unsigned)(BY_NAMES | WAKE_BY_FORMAT | WAKE_BY_LINE));
    bool all_corrected = true;
    for (enum name_field field = 0; field < NAME_FIELDS; field++) {
        if (!is_unknown_name(suggestions, field))
            continue;
        suggestions->is_unknown[field] = suggestions->lacks_a_name = true;
        suggestions->meant[field] = find_meant(suggestions, field);
        all_corrected &= suggestions->meant[field] != NULL;
    }
    suggestions->is_misspelt = suggestions->lacks_a_name && all_corrected;

    for (size_t i = 0; i < list->count; i++)
        keep_if_near(suggestions,
                     (struct near_site){list->sites[i], distance_of(suggestions, list->sites[i])});
    /* Where a level or a mask is all that was asked for, no site is nearer than another. */
    const struct wake_selector *wanted = &rule->selector;
    bool names_a_place = wanted->file || wanted->func || wanted->module || wanted->format;
    suggestions->is_plausible =
        suggestions->count &&
        suggestions->sites[0].distance < (names_a_place ? WRONG_TEXT : WRONG_NUMBER);
    while (suggestions->count && suggestions->sites[suggestions->count - 1].distance / WRONG_LINE >
                                     suggestions->sites[0].distance / WRONG_LINE)
        suggestions->count--;
}

static void print_known_names(FILE *out, const struct suggestions *suggestions,
                              enum name_field field)
{
    WAKE_SCOPED_BUFFER text = {0};
    const char *shown[NAMES_SHOWN_MAX + 1];
    size_t count = 0;
    for (size_t i = 0; i < suggestions->list->count && count <= NAMES_SHOWN_MAX; i++) {
        const char *name = name_of(suggestions->list->sites[i], field);
        bool is_new = *name;
        for (size_t j = 0; j < count; j++)
            is_new &= strcmp(shown[j], name) != 0;
        if (!is_new)
            continue;
        wake_buffer_add_text(&text, count ? ", " : "");
        wake_buffer_add_text(&text, count < NAMES_SHOWN_MAX ? name : "and more");
        shown[count++] = name;
    }
    say(out, "  There is no %s '%s', only: %s", keywords[field]->name,
        typed_name(suggestions, field), count ? wake_buffer_text(&text) : "sites without one");
}

void suggestions_print(FILE *out, const struct suggestions *suggestions)
{
    for (enum name_field field = 0; field < NAME_FIELDS; field++) {
        if (suggestions->meant[field])
            say(out, "  There is no %s '%s'; did you mean '%s'?", keywords[field]->name,
                typed_value(suggestions, field).text, suggestions->meant[field]);
        else if (suggestions->is_unknown[field])
            print_known_names(out, suggestions, field);
    }
    if (!suggestions->count || (suggestions->lacks_a_name && !suggestions->is_plausible))
        return;
    if (suggestions->sites[0].distance == 0 && !suggestions->lacks_a_name)
        say(out, "  In the kernel a rule reaches a site that has a class only by naming it.");
    say(out, "  The nearest sites:");
    for (size_t i = 0; i < suggestions->count; i++)
        print_site(out, "    ", &suggestions->sites[i].site->info,
                   suggestions->sites[i].site->flags);
}

void suggestions_add_selector(struct wake_buffer *out, const struct suggestions *suggestions)
{
    const struct wake_selector *wanted = &suggestions->rule->selector;
    const struct site *site = suggestions->sites[0].site;
    bool names_alone = !(wake_selector_keywords(wanted) & ~(unsigned)(BY_NAMES | WAKE_BY_LEVEL));
    if (!names_alone || !suggestions->is_misspelt || suggestions->sites[0].distance) {
        add_site_selector(out, &site->info);
        return;
    }
    for (enum name_field field = 0; field < NAME_FIELDS; field++)
        if (typed_value(suggestions, field).given)
            wake_keyword_write(out, keywords[field],
                               (struct wake_operand){.text = name_of(site, field)});
    struct wake_operand levels = wake_selector_get(suggestions->rules, wanted, &wake_keyword_level);
    if (levels.given)
        wake_keyword_write(out, &wake_keyword_level, levels);
}
