#include "tool/explain/no_match.h"

#include <ctype.h>

#include "tool/explain/knowledge.h"
#include "tool/explain/suggestions.h"
#include "tool/sources/kernel/kernel.h"
#include "tool/sources/trace/trace.h"

enum { FILES_SHOWN_MAX = 5 };
/* A removal marker knows no more than a file, a module and a level. */
enum { KNOWN_TO_MARKER = WAKE_BY_FILE | WAKE_BY_MODULE | WAKE_BY_LEVEL };

/* The chattiest level that the rule could have meant and the build removed, or 0. */
static unsigned removed_level(const struct wake_rules *rules, const struct wake_rule *rule,
                              const struct site *marker)
{
    struct wake_site_info site = marker->info;
    site.kind = WAKE_KIND_LOG_;
    site.traits = 0;
    const struct wake_rule known = {.selector =
                                        wake_selector_part(&rule->selector, KNOWN_TO_MARKER)};
    for (site.level = WAKE_LEVEL_TRACE; site.level > marker->info.level; site.level--)
        if (wake_rule_applies(rules, &known, &site))
            return site.level;
    return 0;
}

static const char *level_macro(unsigned level, char name[32])
{
    snprintf(name, 32, level ? "WAKE_LEVEL_%s" : "0", wake_level_name(level));
    for (char *c = name; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return name;
}

/* Names the files that may have held what the rule means. Returns the level to rebuild at, or 0. */
static unsigned tell_removal(const struct fix_context *fix, const struct wake_rules *rules,
                             const struct wake_rule *rule)
{
    unsigned needed = 0;
    size_t files = 0;
    unsigned given = wake_selector_keywords(&rule->selector);
    /* In a kernel most markers belong to other drivers. */
    if (!(given & KNOWN_TO_MARKER) && target_has_kernel_sites(fix->target))
        return 0;
    bool is_guess = given & ~(unsigned)(KNOWN_TO_MARKER | WAKE_BY_LINE | WAKE_BY_DETAIL);
    for (size_t i = 0; i < fix->sites.removed_count; i++) {
        const struct site *marker = fix->sites.removed[i];
        unsigned level = removed_level(rules, rule, marker);
        char macro[32];
        if (level && files++ < FILES_SHOWN_MAX)
            say(fix->out, "%s by the build: %s kept no sites beyond -DWAKE_MAX_LEVEL=%s.",
                is_guess ? "Perhaps removed" : "Removed", marker->info.file,
                level_macro(marker->info.level, macro));
        needed = level > needed ? level : needed;
    }
    if (files > FILES_SHOWN_MAX)
        say(fix->out, "The same goes for %zu more files.", files - FILES_SHOWN_MAX);
    return needed;
}

static void suggest_rebuild(const struct fix_context *fix, unsigned level)
{
    char macro[32];
    say(fix->out, "  To keep the removed sites, rebuild with:");
    say(fix->out, "    -DWAKE_MAX_LEVEL=%s", level_macro(level, macro));
}

static bool is_explicit(const struct wake_rule *rule)
{
    return !(rule->selector.options & WAKE_OPTION_IMPLIED);
}

void explain_partial_removal(const struct fix_context *fix, const struct wake_rules *selector)
{
    for (size_t i = 0; i < wake_rules_count(selector); i++) {
        const struct wake_rule *rule = wake_rules_at(selector, i);
        const struct wake_selector *wanted = &rule->selector;
        bool is_narrow = wanted->func || wanted->format || wanted->last_line;
        bool switches_off = rule->clear && !rule->set;
        if (is_narrow || switches_off)
            continue;
        unsigned level = tell_removal(fix, selector, rule);
        if (level) {
            suggest_rebuild(fix, level);
            return;
        }
    }
}

static bool name_the_same(const struct wake_rules *a, const struct wake_selector *in_a,
                          const struct wake_rules *b, const struct wake_selector *in_b)
{
    for (size_t id = 0; id < WAKE_KEYWORDS; id++) {
        const struct wake_keyword *keyword = wake_keywords[id];
        struct wake_operand one = wake_selector_get(a, in_a, keyword);
        struct wake_operand other = wake_selector_get(b, in_b, keyword);
        if (keyword->field == WAKE_OPERAND_STRING && one.given && other.given &&
            strcmp(one.text, other.text) == 0)
            return true;
    }
    return false;
}

/* Quotes the newest remembered rule that is about the same code and has matched nothing yet. */
static bool tell_waiting_rule(const struct fix_context *fix, const struct wake_rules *rules,
                              const struct wake_rule *rule)
{
    WAKE_SCOPED_RULES remembered = {0};
    if (fix->target->kind->rules)
        fix->target->kind->rules(fix->target, &remembered);
    for (size_t i = wake_rules_count(&remembered); i-- > 0;) {
        const struct wake_rule *waiting = wake_rules_at(&remembered, i);
        if (name_the_same(&remembered, &waiting->selector, rules, &rule->selector) &&
            !rule_applies_to_any(&remembered, waiting, &fix->sites)) {
            say(fix->out,
                "Not loaded yet: the rule '%s' is pending, and applies when such code is loaded.",
                wake_rules_string(&remembered, waiting->text));
            return true;
        }
    }
    return false;
}

static void suggest_pending(const struct fix_context *fix, const struct wake_rules *selector)
{
    WAKE_SCOPED_BUFFER rules = {0};
    if (target_has_kernel_sites(fix->target) && !fix->target->kind->rules) {
        say(fix->out, "  To see which sites there are:");
        say(fix->out, "    wakelog list kernel");
        return;
    }
    add_selection(&rules, selector, "+p");
    say(fix->out, "  If it is in code that is not loaded yet, such as a plugin:");
    suggest_rules(fix, "--pending", &rules);
}

static void suggest_corrected_rule(const struct fix_context *fix,
                                   const struct suggestions *suggestions)
{
    const struct wake_rule *rule = suggestions->rule;
    WAKE_SCOPED_BUFFER rules = {0};
    suggestions_add_selector(&rules, suggestions);
    if (rule->conditions) {
        wake_buffer_add_text(&rules, wake_rules_string(suggestions->rules, rule->conditions));
        wake_buffer_add_char(&rules, ' ');
    }
    char flags[WAKE_FLAGS_TEXT_MAX];
    if (rule->clear == WAKE_FLAGS_ALL)
        wake_buffer_add_char(&rules, '=');
    else
        wake_buffer_add_char(&rules, rule->clear ? '-' : '+');
    unsigned named = rule->clear && rule->clear != WAKE_FLAGS_ALL ? rule->clear : rule->set;
    wake_buffer_add_text(&rules, rule->set || rule->clear ? wake_flags_text(named, flags) : "p");
    say(fix->out, "  If you meant the nearest:");
    suggest_rules(fix, "", &rules);
}

static void explain_no_sites(const struct fix_context *fix, const struct wake_rules *selector)
{
    say(fix->out, "No such site: %s has no sites at all.", fix->target->path);
    if (fix->target->program.pid || target_has_kernel_sites(fix->target)) {
        suggest_pending(fix, selector);
        return;
    }
    say(fix->out, "  Its sites may all be in libraries, or it was built with -DWAKE_DISABLE.");
    say(fix->out, "  Name the library or the running program, or rebuild with:");
    say(fix->out, "    -UWAKE_DISABLE $(pkg-config --cflags --libs wakelog)");
}

/* A removal is the likeliest cause, unless a name is a slip away from one that exists. */
static void explain_removal(const struct fix_context *fix, const struct suggestions *suggestions,
                            unsigned level)
{
    if (suggestions->is_plausible && !suggestions->is_misspelt)
        suggestions_print(fix->out, suggestions);
    suggest_rebuild(fix, level);
    if (suggestions->is_plausible && suggestions->is_misspelt) {
        suggestions_print(fix->out, suggestions);
        suggest_corrected_rule(fix, suggestions);
    }
}

static void explain_waiting(const struct fix_context *fix, const struct suggestions *suggestions)
{
    if (suggestions->is_plausible) {
        suggestions_print(fix->out, suggestions);
        suggest_corrected_rule(fix, suggestions);
        return;
    }
    say(fix->out, "  Nothing is left to switch. To see what is loaded:");
    say(fix->out, "    wakelog list %s", fix_context_word(fix));
}

static void explain_unknown(const struct fix_context *fix, const struct suggestions *suggestions)
{
    const struct wake_rules *selector = suggestions->rules;
    say(fix->out, "No such site: nothing matches '%.400s'.",
        wake_rules_string(selector, suggestions->rule->text));
    suggestions_print(fix->out, suggestions);
    if (target_knowledge(fix->target) == KNOWS_RUN)
        say(fix->out, "  An archive cannot tell whether a rule was waiting for such code to load.");
    else if (target_knowledge(fix->target) == KNOWS_DEFAULTS)
        say(fix->out, "  An executable or library cannot tell which sites other libraries have.");
    bool is_kernel = target_has_kernel_sites(fix->target);
    if (!suggestions->is_plausible || (suggestions->lacks_a_name && !is_kernel))
        suggest_pending(fix, selector);
    if (suggestions->is_plausible)
        suggest_corrected_rule(fix, suggestions);
}

/* With wakelog.ko, a rule can wait for it. */
static void explain_absent_module(const struct fix_context *fix,
                                  const struct suggestions *suggestions)
{
    const struct wake_rules *selector = suggestions->rules;
    WAKE_SCOPED_BUFFER rules = {0};
    if (!tell_waiting_rule(fix, selector, suggestions->rule)) {
        say(fix->out, "Module %s is not loaded.",
            wake_rules_string(selector, suggestions->rule->selector.module));
        add_selection(&rules, selector, suggestions->rule->set & WAKE_FLAG_PRINT ? "+p" : "+r");
        say(fix->out, "  To switch its sites on as it loads:");
        suggest_rules(fix, "--pending", &rules);
    }
    if (suggestions->meant[NAME_MODULE])
        say(fix->out, "  The nearest module that is loaded: %s", suggestions->meant[NAME_MODULE]);
}

static void explain_rule(const struct fix_context *fix, const struct wake_rules *selector,
                         const struct wake_rule *rule)
{
    struct suggestions suggestions;
    suggestions_find(&suggestions, selector, rule, &fix->sites);
    if (target_is_kernel(fix->target)) {
        if (suggestions.meant[NAME_MODULE])
            say(fix->out, "The nearest module that is loaded: %s", suggestions.meant[NAME_MODULE]);
        if (kernel_why_no_sites(fix->out, selector))
            return;
    }
    if (trace_is_kernels(fix->target) && target_is_switchable(fix->target) &&
        kernel_lacks_module(selector, rule)) {
        explain_absent_module(fix, &suggestions);
        return;
    }
    unsigned level = tell_removal(fix, selector, rule);
    if (level)
        explain_removal(fix, &suggestions, level);
    else if (tell_waiting_rule(fix, selector, rule))
        explain_waiting(fix, &suggestions);
    else if (!fix->sites.count)
        explain_no_sites(fix, selector);
    else
        explain_unknown(fix, &suggestions);
}

void explain_no_match(const struct fix_context *fix, const struct wake_rules *selector)
{
    for (size_t i = 0; i < wake_rules_count(selector); i++) {
        if (is_explicit(wake_rules_at(selector, i))) {
            explain_rule(fix, selector, wake_rules_at(selector, i));
            return;
        }
    }
}
