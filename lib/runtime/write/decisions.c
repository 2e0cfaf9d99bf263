#include "lib/runtime/write/decisions.h"

#include "lib/format/clock.h"
#include "lib/format/rule_store.h"
#include "lib/os/memory.h"
#include "lib/rules/apply_rules.h"
#include "lib/runtime/start/objects.h"

enum {
    DECISION_SCALE_MIN = 6, /* a table has 2^scale slots */
    DECISION_SCALE_MAX = 24,
    DECISION_ROOM_FOR_A_SLOT = 128,
    NEARBY_ROWS = 256,
    CHANGE_RECHECK_MS = 1000,
    CHANGE_ABANDONED_MS = 10000,
};

void wake_decisions_release(struct wake_decisions *table)
{
    if (table && --table->holders == 0)
        wake_unmap(table, table->size);
}

static bool start_decision_table(struct wake_runtime *runtime, unsigned scale)
{
    size_t slots = (size_t)1 << scale, rules = wake_rules_count(&runtime->rules.rules);
    size_t steps_at = sizeof(struct wake_decisions) + slots * sizeof(struct wake_decision_slot);
    size_t room_at = (size_t)wake_round_up(steps_at + rules * sizeof(void *), 16);
    size_t size = room_at + slots * DECISION_ROOM_FOR_A_SLOT;
    struct wake_decisions *table = scale <= DECISION_SCALE_MAX ? wake_map_pages(size) : NULL;
    if (!table)
        return false;
    table->version = runtime->rules.version;
    table->current_version = &runtime->image.header->rules_current;
    table->shift = 32 - scale;
    table->scale = scale;
    table->size = size;
    table->holders = 1;
    table->step_of_rule = (void *)((char *)table + steps_at);
    table->room = (char *)table + room_at;
    table->room_size = size - room_at;

    struct wake_decisions *old = runtime->decisions;
    runtime->decisions = table;
    runtime->decisions_version = &table->version;
    if (old)
        old->version = WAKE_TABLE_IS_STALE;
    wake_decisions_release(old);
    return true;
}

static void *take_table_room(struct wake_decisions *table, size_t size)
{
    size = (size_t)wake_round_up(size, 16);
    if (size > table->room_size - table->room_used)
        return NULL;
    table->room_used += size;
    return table->room + table->room_used - size;
}

static void add_step_conditions(struct wake_decisions *table, struct wake_rule_step *step,
                                const char *text, bool on_arguments)
{
    struct wake_span rest = wake_span_of(text);
    for (struct wake_condition condition; wake_next_condition(&rest, &condition);) {
        if (wake_condition_needs_arguments(&condition) == on_arguments)
            step->conditions[step->count++] = condition;
        if (condition.left == WAKE_LEFT_THREAD)
            table->tests_thread_name = true;
    }
}

static const struct wake_rule_step *make_rule_step(struct wake_decisions *table,
                                                   const struct wake_rule *rule, const char *typed)
{
    size_t count = 0;
    struct wake_span rest = wake_span_of(typed);
    for (struct wake_condition condition; wake_next_condition(&rest, &condition);)
        count++;
    char *text = take_table_room(table, strlen(typed) + 1);
    struct wake_rule_step *step =
        take_table_room(table, sizeof *step + count * sizeof *step->conditions);
    if (!text || !step)
        return NULL;
    memcpy(text, typed, strlen(typed) + 1);
    step->rule = *rule;
    add_step_conditions(table, step, text, false);
    step->thread_conditions = step->count;
    add_step_conditions(table, step, text, true);
    if (step->thread_conditions && table->bits_used < 63)
        step->bit = UINT64_C(1) << ++table->bits_used;
    return step;
}

struct decision_draft {
    struct wake_decisions *table;
    const struct wake_rules *rules;
    struct wake_decision *decision; /* NULL while the steps are only made and counted */
    uint32_t count;
};

/* True if the table is full. */
static bool add_rule_to_draft(void *context, const struct wake_rule *rule)
{
    struct decision_draft *draft = context;
    struct wake_decision *decision = draft->decision;
    if (decision && rule->deadline &&
        (!decision->valid_until || rule->deadline < decision->valid_until))
        decision->valid_until = rule->deadline;
    if (!draft->count && !rule->conditions) {
        if (decision)
            wake_verdict_apply(&decision->start, rule);
        return false;
    }
    const struct wake_rule_step **step =
        &draft->table->step_of_rule[rule - wake_rules_at(draft->rules, 0)];
    if (!*step)
        *step =
            make_rule_step(draft->table, rule, wake_rules_string(draft->rules, rule->conditions));
    if (decision) {
        decision->steps[draft->count] = *step;
        decision->needs_arguments |= (*step)->count > (*step)->thread_conditions;
    }
    draft->count++;
    return !*step;
}

static struct wake_decision *draft_decision(struct wake_decisions *table,
                                            const struct wake_rules *rules,
                                            const struct wake_site_info *info)
{
    struct decision_draft draft = {table, rules, NULL, 0};
    if (2 * table->slots_used >= (size_t)1 << table->scale ||
        wake_rules_visit(rules, info, add_rule_to_draft, &draft))
        return NULL;
    struct wake_decision *decision =
        take_table_room(table, sizeof *decision + draft.count * sizeof(void *));
    if (!decision)
        return NULL;
    decision->start.flags = wake_default_flags(info);
    decision->count = draft.count;
    wake_rules_visit(rules, info, add_rule_to_draft,
                     &(struct decision_draft){table, rules, decision, 0});
    return decision;
}

/* A thread that is known to fail all of these need not even look at the clock. */
static uint64_t openers_of(const struct wake_decision *decision)
{
    uint64_t openers = decision->start.flags & WAKE_FLAGS_ON ? WAKE_OTHER_STEPS : 0;
    for (uint32_t i = 0; i < decision->count; i++) {
        const struct wake_rule_step *step = decision->steps[i];
        if (step->rule.set & WAKE_FLAGS_ON)
            openers |= step->bit ? step->bit : WAKE_OTHER_STEPS;
    }
    return openers;
}

/* True if the end of this rule may switch a site on. */
static bool silences_for_a_time(void *unused, const struct wake_rule *rule)
{
    (void)unused;
    return rule->deadline && (rule->clear & ~rule->set & WAKE_FLAGS_ON);
}

static bool gives_a_limit(void *unused, const struct wake_rule *rule)
{
    (void)unused;
    return rule->limit;
}

static struct wake_rate_limit *rate_limit_of(struct wake_runtime *runtime,
                                             const struct wake_asking_site *site)
{
    struct wake_place place = site->row ? wake_row_place(runtime, site->row) : site->place;
    struct wake_rate_limit *all =
        place.block ? wake_site_rate_limits(&runtime->image, place.block, true) : NULL;
    return all ? all + place.index : NULL;
}

/* While a change is under way its author owns the switch, which must only be safe. */
static void settle_own_switch(struct wake_runtime *runtime, _Atomic uint8_t *its_switch,
                              uint8_t value)
{
    if (!wake_settle_switch(&runtime->image, runtime->rules.version, its_switch, value))
        *its_switch = WAKE_SWITCH_UNSETTLED;
}

static bool is_same_statement(const struct wake_site *a, const struct wake_site *b)
{
    struct wake_site_info first, second;
    if (a->line != b->line)
        return false;
    wake_row_info(a, &first);
    wake_row_info(b, &second);
    return wake_site_equal(&first, &second);
}

/* A statement has several rows. One that is too far away to be found here is right, but slower. */
static void settle_asking_site(struct wake_runtime *runtime, const struct wake_asking_site *site,
                               const struct wake_site_info *info)
{
    struct wake_verdict verdict =
        wake_rules_judge(&runtime->rules.rules, info, wake_default_flags(info));
    if (!runtime->recording)
        verdict.flags &= ~(unsigned)WAKE_FLAG_RECORD;
    uint8_t value = wake_switch_value(wake_state_value(&verdict));
    if (*site->its_switch == value)
        return;
    settle_own_switch(runtime, site->its_switch, value);
    const struct wake_sections *sections = site->row ? wake_row_sections(runtime, site->row) : NULL;
    if (!sections)
        return;
    const struct wake_site *row =
        site->row - sections->rows > NEARBY_ROWS ? site->row - NEARBY_ROWS : sections->rows;
    for (; row < sections->rows_end && row - site->row < NEARBY_ROWS; row++)
        if (is_same_statement(row, site->row))
            settle_own_switch(runtime, wake_relative(&row->on), value);
}

static void publish_decision(struct wake_runtime *runtime, const struct wake_asking_site *site,
                             const struct wake_site_info *info, struct wake_decision *decision)
{
    const struct wake_rules *rules = &runtime->rules.rules;
    bool is_changing = runtime->rules.version & WAKE_RULES_CHANGING;
    uint64_t recheck = wake_boot_ns() + CHANGE_RECHECK_MS * WAKE_NS_PER_MS;
    if (is_changing && (!decision->valid_until || recheck < decision->valid_until))
        decision->valid_until = recheck;
    if (info->kind != WAKE_KIND_GUARD_ && wake_rules_visit(rules, info, gives_a_limit, NULL))
        decision->rate_limit = rate_limit_of(runtime, site);
    bool needs_clock =
        decision->valid_until && (!decision->count || is_changing ||
                                  wake_rules_visit(rules, info, silences_for_a_time, NULL));

    struct wake_decision_slot *slot = wake_decision_slot(runtime->decisions, site->its_switch);
    if (!slot) {
        slot = wake_search_decisions(runtime->decisions, site->its_switch, NULL);
        runtime->decisions->slots_used++;
    }
    slot->decision = decision;
    slot->openers = openers_of(decision) | (needs_clock ? WAKE_OTHER_STEPS : 0);
    slot->its_switch = site->its_switch;
    settle_asking_site(runtime, site, info);
}

/* A command that was killed in mid-change would leave its marked sites slow for good. */
static void give_up_dead_change(struct wake_image *image)
{
    uint64_t version = image->header->rules_current;
    uint64_t began = wake_extra(image)->rules_change_began;
    if (version & WAKE_RULES_CHANGING &&
        wake_boot_ns() - began > CHANGE_ABANDONED_MS * WAKE_NS_PER_MS)
        wake_rule_store_give_up(image, version);
}

static bool has_current_table(struct wake_runtime *runtime)
{
    const struct wake_decisions *table = runtime->decisions;
    give_up_dead_change(&runtime->image);
    wake_rule_cache_expire(&runtime->rules, &runtime->image);
    if (!wake_rule_cache_update(&runtime->rules, &runtime->image))
        return false;
    if (table && table->version == runtime->rules.version)
        return true;
    /* One step smaller, so that a table shrinks again once fewer sites ask. */
    return start_decision_table(runtime, table && table->scale > DECISION_SCALE_MIN
                                             ? table->scale - 1
                                             : DECISION_SCALE_MIN);
}

const struct wake_decision *wake_decide(struct wake_runtime *runtime,
                                        const struct wake_asking_site *site)
{
    if (!has_current_table(runtime))
        return NULL;
    const struct wake_decision_slot *slot =
        wake_decision_slot(runtime->decisions, site->its_switch);
    const struct wake_decision *known = slot ? slot->decision : NULL;
    if (known && (!known->valid_until || wake_boot_ns() < known->valid_until))
        return known;

    struct wake_site_names names;
    struct wake_site_info info;
    if (site->row)
        wake_row_info(site->row, &info);
    else
        info = *site->info;
    wake_site_complete(&info, &names);
    struct wake_decision *decision;
    while (!(decision = draft_decision(runtime->decisions, &runtime->rules.rules, &info)))
        if (!start_decision_table(runtime, runtime->decisions->scale + 2))
            return NULL;
    publish_decision(runtime, site, &info, decision);
    return decision;
}
