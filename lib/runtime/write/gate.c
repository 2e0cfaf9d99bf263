#include "lib/runtime/write/gate.h"

#include "lib/format/clock.h"
#include "lib/format/ending.h"
#include "lib/format/rate_limit.h"
#include "lib/runtime/start/objects.h"
#include "lib/runtime/state/lock.h"
#include "lib/runtime/state/tags.h"

enum { NAME_CHECK_CALLS_MAX = 4096 };

static bool rate_limit_admits(struct wake_rate_limit *rate_limit,
                              const struct wake_verdict *verdict)
{
    return wake_rate_limit_admits(rate_limit, verdict->limit, verdict->period_ms);
}

/* One pass through the gate. */
struct gate_visit {
    struct wake_thread *thread;
    const struct wake_decisions *table;
    const struct wake_decision *decision; /* NULL if there is none to be had */
    bool was_reading;
};

__attribute__((noinline)) static void renew_decision(struct gate_visit *visit,
                                                     const struct wake_asking_site *site)
{
    WAKE_KEEP_ERRNO;
    WAKE_SCOPED_LOCK lock = {0};
    struct wake_runtime *runtime = wake_the_runtime;
    struct wake_gate_state *gate = &visit->thread->gate;
    if (!wake_lock(runtime, &lock))
        return;
    const struct wake_decision *decision = wake_decide(runtime, site);
    if (!decision)
        return;
    if (gate->table != runtime->decisions) {
        /* The table of a call that this handler has interrupted is never freed. */
        if (!visit->was_reading)
            wake_decisions_release(gate->table);
        visit->was_reading = false;
        runtime->decisions->holders++;
        *gate = (struct wake_gate_state){.table = runtime->decisions, .is_reading = true};
    }
    visit->table = gate->table;
    visit->decision = decision;
}

/* Until its first record a thread may get a name, so the gate looks again, less and less often. */
__attribute__((noinline)) static void check_thread_name(struct gate_visit *visit)
{
    struct wake_gate_state *gate = &visit->thread->gate;
    if (visit->table->tests_thread_name)
        wake_thread_read_name(visit->thread);
    if (gate->name_check_interval < NAME_CHECK_CALLS_MAX)
        gate->name_check_interval += gate->name_check_interval / 4 + 1;
    gate->calls_to_name_check = gate->name_check_interval - 1;
}

static inline bool begin_visit(struct gate_visit *visit, const struct wake_asking_site *site)
{
    *visit = (struct gate_visit){.thread = wake_own_thread()};
    if (!visit->thread)
        return false;
    struct wake_gate_state *gate = &visit->thread->gate;
    visit->was_reading = wake_gate_begin_reading(gate);
    struct wake_decisions *table = gate->table;
    const struct wake_decision_slot *slot =
        table ? wake_decision_slot(table, site->its_switch) : NULL;
    visit->table = table;
    visit->decision = slot ? slot->decision : NULL;
    if (!visit->decision || !wake_decisions_are_current(table) ||
        (visit->decision->valid_until && wake_boot_ns() >= visit->decision->valid_until))
        renew_decision(visit, site);
    if (!visit->decision)
        wake_gate_end_reading(gate, visit->was_reading);
    return visit->decision;
}

static bool meets_conditions(const struct wake_condition *conditions, uint32_t count,
                             const struct wake_entry *call)
{
    for (uint32_t i = 0; i < count; i++)
        if (!wake_condition_holds(&conditions[i], call))
            return false;
    return true;
}

static bool thread_meets_step(const struct gate_visit *visit, const struct wake_rule_step *step)
{
    struct wake_thread *thread = visit->thread;
    struct wake_gate_state *gate = &thread->gate;
    /* A signal handler may have moved on to another table, whose bits mean other steps. */
    uint64_t bit = gate->table == visit->table ? step->bit : 0;
    if (!step->thread_conditions || (gate->met | gate->failed) & bit)
        return !(gate->failed & bit);
    struct wake_entry call = {.pid = wake_the_runtime->process->pid,
                              .tid = thread->tid,
                              .tags = wake_thread_tags(thread)};
    bool meets = meets_conditions(step->conditions, step->thread_conditions, &call);
    if (gate->table == visit->table)
        *(meets ? &gate->met : &gate->failed) |= bit;
    return meets;
}

/* With no `call`, a rule that asks about arguments may switch the site on, but not off. */
static struct wake_verdict judge_call(const struct gate_visit *visit, const struct wake_entry *call)
{
    struct wake_verdict verdict = visit->decision->start;
    for (uint32_t i = 0; i < visit->decision->count; i++) {
        const struct wake_rule_step *step = visit->decision->steps[i];
        uint32_t on_arguments = step->count - step->thread_conditions;
        if (!thread_meets_step(visit, step))
            continue;
        if (on_arguments && !call)
            verdict.flags |= step->rule.set;
        else if (meets_conditions(step->conditions + step->thread_conditions, on_arguments, call))
            wake_verdict_apply(&verdict, &step->rule);
    }
    if (!wake_the_runtime->recording)
        verdict.flags &= ~(unsigned)WAKE_FLAG_RECORD;
    return verdict;
}

bool wake_gate_opens(const struct wake_asking_site *site)
{
    struct gate_visit visit;
    if (!begin_visit(&visit, site)) {
        if (*site->its_switch & WAKE_FLAG_RECORD)
            wake_note_drop(&wake_the_runtime->image);
        return false;
    }
    if (--visit.thread->gate.calls_to_name_check < 0)
        check_thread_name(&visit);
    struct wake_verdict verdict = judge_call(&visit, NULL);
    bool opens =
        verdict.flags & WAKE_FLAGS_ON && (visit.decision->needs_arguments ||
                                          rate_limit_admits(visit.decision->rate_limit, &verdict));
    wake_gate_end_reading(&visit.thread->gate, visit.was_reading);
    return opens;
}

bool wake_gate_may_open(const struct wake_asking_site *site)
{
    struct gate_visit visit;
    if (!begin_visit(&visit, site))
        return true;
    if (--visit.thread->gate.calls_to_name_check < 0)
        check_thread_name(&visit);
    bool may_open = judge_call(&visit, NULL).flags & WAKE_FLAGS_ON;
    wake_gate_end_reading(&visit.thread->gate, visit.was_reading);
    return may_open;
}

unsigned wake_gate_flags(const struct wake_asking_site *site, const uint64_t *payload, size_t words)
{
    struct gate_visit visit;
    struct wake_site_info info;
    if (!begin_visit(&visit, site))
        return WAKE_FLAG_RECORD;
    bool needs_arguments = visit.decision->needs_arguments;
    if (site->row && needs_arguments)
        wake_row_info(site->row, &info);
    struct wake_verdict verdict = judge_call(
        &visit, &(struct wake_entry){
                    .site = site->row ? &info : site->info, .payload = payload, .words = words});
    if (needs_arguments && verdict.flags & WAKE_FLAGS_ON &&
        !rate_limit_admits(visit.decision->rate_limit, &verdict))
        verdict.flags = 0;
    wake_gate_end_reading(&visit.thread->gate, visit.was_reading);
    /* The exit of a scope whose entry was recorded. */
    bool is_exit = site->row && site->row->kind == WAKE_KIND_SCOPE_ && words;
    return verdict.flags | (is_exit ? WAKE_FLAG_RECORD : 0);
}
