#include "tool/explain/conditions.h"

#include "tool/explain/fix_commands.h"
#include "tool/model/control_line.h"

static bool collect_rule(void *list, const struct wake_rule *rule)
{
    wake_buffer_add(list, rule, sizeof *rule);
    return false;
}

static void add_flag_change(struct wake_buffer *out, const char *sign, unsigned flags)
{
    char letters[WAKE_FLAGS_TEXT_MAX];
    wake_buffer_add_text(out, sign);
    wake_buffer_add_text(out, wake_flags_text(flags, letters));
}

static void add_condition(struct wake_buffer *out, const struct wake_rules *rules,
                          const struct wake_rule *rule)
{
    wake_buffer_add_text(out, wake_rules_string(rules, rule->conditions));
    if (rule->limit) {
        char limit[64];
        snprintf(limit, sizeof limit, " limit %u/%.10gs", rule->limit, rule->period_ms / 1000.0);
        wake_buffer_add_text(out, limit);
    }
    bool is_exact = rule->clear == WAKE_FLAGS_ALL;
    if (!is_exact && rule->clear & ~rule->set)
        add_flag_change(out, " -", rule->clear & ~rule->set);
    if (is_exact || rule->set)
        add_flag_change(out, is_exact ? " =" : " +", rule->set);
    wake_buffer_add_char(out, '\n');
}

void add_site_conditions(struct wake_buffer *lines, const struct wake_rules *rules,
                         const struct wake_site_info *site)
{
    struct wake_rule room[16];
    WAKE_SCOPED_BUFFER list = WAKE_BUFFER_IN(room);
    wake_rules_visit(rules, site, collect_rule, &list);
    struct wake_rule *found = (void *)list.data;
    size_t count = list.length / sizeof *found;
    uint8_t undecided = WAKE_FLAGS_ALL;
    for (size_t i = count; i-- > 0;) {
        found[i].set &= undecided;
        found[i].clear &= undecided;
        if (!found[i].conditions)
            undecided &= (uint8_t) ~(found[i].set | found[i].clear);
    }
    for (size_t i = 0; i < count; i++)
        if (found[i].conditions && (found[i].set || found[i].clear))
            add_condition(lines, rules, &found[i]);
}

void print_conditional_line(const struct wake_site_info *site, unsigned flags,
                            const struct wake_rules *rules)
{
    char condition_room[256], line_room[1024];
    WAKE_SCOPED_BUFFER conditions = WAKE_BUFFER_IN(condition_room);
    WAKE_SCOPED_BUFFER line = WAKE_BUFFER_IN(line_room);
    add_site_conditions(&conditions, rules, site);
    control_line_write(&line, site, flags);
    wake_buffer_text(&conditions);
    if (!conditions.failed)
        control_line_add_conditions(&line, conditions.data);
    fputs(wake_buffer_text(&line), stdout);
}
