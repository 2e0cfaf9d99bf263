/* Whether a call meets a condition. */
#include "lib/rules/condition.h"

#include "lib/printf/arguments.h"
#include "lib/rules/rules.h"

static bool is_integer_value(const struct wake_value *value)
{
    return value->kind == WAKE_VALUE_SIGNED || value->kind == WAKE_VALUE_UNSIGNED ||
           value->kind == WAKE_VALUE_POINTER || value->kind == WAKE_VALUE_BOOL;
}

static unsigned compare_reals(double left, double right)
{
    return left < right    ? WAKE_IF_LESS
           : left > right  ? WAKE_IF_GREATER
           : left >= right ? WAKE_IF_EQUAL
                           : WAKE_IF_UNORDERED;
}

static unsigned compare_integer(const struct wake_value *value, const struct wake_number *number)
{
    bool is_negative = value->kind == WAKE_VALUE_SIGNED && (int64_t)value->number < 0;
    if (!number->is_integer)
        return compare_reals(is_negative ? (double)(int64_t)value->number : (double)value->number,
                             number->real);
    unsigned common = value->number & number->bits ? WAKE_IF_COMMON_BIT : 0;
    if (is_negative != number->is_negative)
        return common | (is_negative ? WAKE_IF_LESS : WAKE_IF_GREATER);
    if (value->number == number->bits)
        return common | WAKE_IF_EQUAL;
    return common | (value->number < number->bits ? WAKE_IF_LESS : WAKE_IF_GREATER);
}

/* The text of WAKE_FLAGS is the names of its bits, as in UP|RUNNING. */
static bool has_named_bit(struct wake_span names, struct wake_span pattern)
{
    for (struct wake_span name; names.start < names.end;) {
        wake_span_split(names, '|', &name, &names);
        if (wake_wildcard_match_span(pattern, name))
            return true;
    }
    return false;
}

/* As a set of enum wake_relation. */
static unsigned compare_value(const struct wake_condition *condition,
                              const struct wake_value *value)
{
    if (value->kind == WAKE_VALUE_BYTES)
        return 0;
    if (condition->number.is_number && is_integer_value(value))
        return compare_integer(value, &condition->number);
    if (condition->number.is_number && value->kind == WAKE_VALUE_DOUBLE)
        return compare_reals(wake_value_double(value), condition->number.real);
    if (!value->text)
        return WAKE_IF_UNORDERED;
    struct wake_span text = value->kind == WAKE_VALUE_NULL
                                ? wake_span_of("(null)")
                                : (struct wake_span){value->text, value->text + value->length};
    if (condition->relation == WAKE_IF_COMMON_BIT)
        return is_integer_value(value) && has_named_bit(text, condition->text) ? WAKE_IF_COMMON_BIT
                                                                               : 0;
    bool is_order = condition->relation & (WAKE_IF_LESS | WAKE_IF_GREATER) &&
                    !(condition->relation & WAKE_IF_UNORDERED);
    return !is_order && wake_wildcard_match_span(condition->text, text) ? WAKE_IF_EQUAL
                                                                        : WAKE_IF_UNORDERED;
}

static bool value_meets(const struct wake_condition *condition, struct wake_value value)
{
    return compare_value(condition, &value) & condition->relation;
}

static bool tag_meets(const struct wake_condition *condition, const struct wake_tag_item *tag)
{
    return value_meets(condition, wake_value_of_tag(tag));
}

static bool name_meets(const struct wake_condition *condition, const char *name)
{
    return name && value_meets(condition, (struct wake_value){.kind = WAKE_VALUE_STRING,
                                                              .text = name,
                                                              .length = strlen(name)});
}

static bool id_meets(const struct wake_condition *condition, uint32_t id)
{
    return id &&
           value_meets(condition, (struct wake_value){.kind = WAKE_VALUE_UNSIGNED, .number = id});
}

struct argument_search {
    const struct wake_condition *condition;
    unsigned count;
    bool is_met;
};

static void try_argument(void *context, const struct wake_value *value)
{
    struct argument_search *search = context;
    if (++search->count == search->condition->argument || !search->condition->argument)
        search->is_met = search->is_met || value_meets(search->condition, *value);
}

static bool an_argument_meets(const struct wake_condition *condition, const struct wake_entry *call)
{
    struct argument_search search = {condition, 0, false};
    wake_visit_arguments(call, wake_site_types(call->site), try_argument, &search);
    return search.is_met;
}

bool wake_condition_holds(const struct wake_condition *condition, const struct wake_entry *call)
{
    struct wake_tag_item tag;
    switch (condition->left) {
    case WAKE_LEFT_TAG:
        return wake_find_tag(call->tags, condition->key.start, wake_span_length(condition->key),
                             &tag) &&
               tag_meets(condition, &tag);
    case WAKE_LEFT_THREAD:
        return name_meets(condition, wake_thread_name(call->tags));
    case WAKE_LEFT_PID:
        return id_meets(condition, call->pid);
    case WAKE_LEFT_TID:
        return id_meets(condition, call->tid);
    case WAKE_LEFT_ARGUMENT:
    case WAKE_LEFT_ANY:
        return an_argument_meets(condition, call);
    default:
        return false;
    }
}

static bool site_has_arguments(const struct wake_site_info *site, unsigned wanted)
{
    struct wake_type_list types = wake_site_types(site);
    for (struct wake_parameter next; wanted && wake_next_type(&types, &next);)
        wanted -= wake_type_info(next.type)->kind != WAKE_VALUE_HIDDEN;
    return !wanted;
}

bool wake_conditions_fit_site(const char *conditions, const struct wake_site_info *site)
{
    struct wake_span rest = wake_span_of(conditions);
    for (struct wake_condition condition; wake_next_condition(&rest, &condition);)
        if (wake_condition_needs_arguments(&condition) &&
            !site_has_arguments(site, condition.argument ? condition.argument : 1))
            return false;
    return true;
}

bool wake_rule_admits(const struct wake_rules *rules, const struct wake_rule *rule,
                      const struct wake_entry *call)
{
    struct wake_span rest = wake_span_of(wake_rules_string(rules, rule->conditions));
    for (struct wake_condition condition; wake_next_condition(&rest, &condition);)
        if (!wake_condition_holds(&condition, call))
            return false;
    return true;
}
