#include "tool/explain/knowledge.h"

extern const struct target_kind binary_kind;

enum knowledge target_knowledge(const struct target *target)
{
    if (target_has_kernel_sites(target))
        return KNOWS_KERNEL;
    if (target->kind->rules)
        return KNOWS_RULES;
    if (target->kind->start)
        return KNOWS_RUN;
    return target->kind == &binary_kind ? KNOWS_DEFAULTS : KNOWS_FLAGS;
}

void tell_blind_spot(const struct fix_context *fix, bool has_unknown_rule)
{
    enum knowledge knowledge = target_knowledge(fix->target);
    if (knowledge == KNOWS_FLAGS)
        say(fix->out, "  A saved list cannot tell which rules were given, which code ran, or "
                      "where lines went.");
    else if (knowledge == KNOWS_DEFAULTS)
        say(fix->out, "  An executable or library cannot tell which rules a run has, which code it "
                      "reaches, or where its lines go.");
    else if (has_unknown_rule)
        say(fix->out, "  An archive cannot tell which rule did that, or whether the code ran "
                      "since.");
}

static bool asks_for_level(const struct wake_rules *selector)
{
    for (size_t i = 0; i < wake_rules_count(selector); i++)
        if (wake_selector_keywords(&wake_rules_at(selector, i)->selector) & WAKE_BY_LEVEL)
            return true;
    return false;
}

bool tell_unknown_levels(const struct fix_context *fix, const struct wake_rules *selector)
{
    size_t unknown = 0;
    for (size_t i = 0; i < fix->sites.count; i++)
        unknown += !fix->sites.sites[i]->info.level;
    if (!unknown || !asks_for_level(selector))
        return false;
    if (unknown < fix->sites.count) {
        say(fix->out, "%s cannot tell the levels of %zu of its %zu sites.", fix->target->path,
            unknown, fix->sites.count);
        return false;
    }
    say(fix->out, "Unknown: %s cannot tell the levels of its sites.", fix->target->path);
    say(fix->out, "  Leave the level out, or name the program or its trace.");
    return true;
}
