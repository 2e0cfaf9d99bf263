/*
 * A site's flags are what the rules make of those that it started with. But dynamic debug's control
 * file still works: what was changed there holds until a later batch speaks of the same flag.
 */
#include "kernel/switches.h"

#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "kernel/descriptors.h"
#include "kernel/memory.h"
#include "kernel/sites.h"
#include "lib/rules/rule_cache.h"

/* "-p" in the control file turns off the code of a site that is to record, and tells nobody. */
enum { RECHECK_MS = 200 };

struct switch_pass {
    const struct wake_rules *batch; /* just applied; may be NULL */
    const struct module *started;   /* it has been loaded, with its dyndbg= parameter */
    bool is_last;
    bool rules_changed, needs_recheck;
};

static void switch_later(struct work_struct *work);

static DEFINE_MUTEX(switch_lock);
static DECLARE_DELAYED_WORK(switch_work, switch_later);
static struct wake_rule_cache rule_cache;
static uint64_t judged_version, judged_expiry;
static bool is_stopped;

static unsigned mix_flags(unsigned flags, unsigned mask, unsigned others)
{
    return (flags & ~mask) | (others & mask);
}

static void note_start(struct kernel_site *site, const struct wake_site_info *info)
{
    unsigned records = site->group->is_linked ? wake_default_flags(info) & WAKE_FLAG_RECORD : 0;
    site->written_flags = descriptor_flags(site->descriptor);
    site->start_flags = site->base_flags = site->written_flags | records;
}

static void note_outside_change(struct kernel_site *site)
{
    unsigned flags = descriptor_flags(site->descriptor), changed = flags ^ site->written_flags;
    site->outside_mask |= changed;
    site->outside_flags = mix_flags(site->outside_flags, changed, flags);
}

/* The rules now have the last word on these flags. A deadline brings back what was there. */
static void yield_to_rules(struct kernel_site *site, unsigned flags)
{
    site->base_flags = mix_flags(site->base_flags, site->outside_mask & flags, site->outside_flags);
    site->outside_mask &= ~flags;
}

static void note_batch(struct kernel_site *site, const struct wake_site_info *info,
                       const struct wake_rules *batch)
{
    if (batch->reset) {
        site->base_flags = site->start_flags;
        site->outside_mask = 0;
    }
    if (site->outside_mask)
        yield_to_rules(site, ~(wake_rules_judge(batch, info, 0).flags ^
                               wake_rules_judge(batch, info, WAKE_FLAGS_ALL).flags));
}

static void set_limit(struct kernel_site *site, const struct wake_verdict *verdict)
{
    struct wake_rate_limit *limits =
        wake_site_rate_limits(&trace_memory.image, &site->group->block, verdict->limit);
    if (!limits)
        return;
    struct wake_rate_limit *shared = &limits[site->index];
    if (site->limit != verdict->limit || site->period_ms != verdict->period_ms)
        shared->window = 0;
    shared->limit = verdict->limit;
    shared->period_ms = verdict->period_ms;
    WRITE_ONCE(site->rate_limit, shared);
    WRITE_ONCE(site->period_ms, verdict->period_ms);
    WRITE_ONCE(site->limit, verdict->limit);
}

static void judge(struct kernel_site *site, const struct switch_pass *pass)
{
    struct wake_site_info info;
    wake_site_body_info(&site->group->body, site->index, &info);
    if (!site->is_judged)
        note_start(site, &info);
    note_outside_change(site);
    if (pass->started && within_module((unsigned long)site->descriptor, pass->started))
        site->start_flags = mix_flags(site->start_flags, site->outside_mask, site->outside_flags);
    if (pass->batch)
        note_batch(site, &info, pass->batch);
    struct wake_verdict verdict = wake_rules_judge(&rule_cache.rules, &info, site->base_flags);
    if (site->group->obstacle || pass->is_last)
        verdict = (struct wake_verdict){.flags = verdict.flags & ~(unsigned)WAKE_FLAG_RECORD};
    set_limit(site, &verdict);
    site->ruled_flags = (verdict.flags & WAKE_FLAGS_ALL) | (verdict.limit ? WAKE_FLAG_ASK : 0);
    site->is_judged = true;
}

static void switch_site(struct kernel_site *site, struct descriptor_walk *walk,
                        struct switch_pass *pass)
{
    if (pass->rules_changed || !site->is_judged)
        judge(site, pass);
    else
        note_outside_change(site);
    unsigned flags = mix_flags(site->ruled_flags, site->outside_mask, site->outside_flags);
    site->was_keyed |= flags & WAKE_FLAG_RECORD;
    WRITE_ONCE(site->flags, flags);
    descriptor_set_flags(site->descriptor, flags);
    descriptor_walk_set_key(walk, flags & WAKE_FLAGS_ON);
    site->written_flags = descriptor_flags(site->descriptor);
    atomic_store_explicit(&site->state->flags, site->written_flags | (flags & WAKE_FLAG_RECORD),
                          memory_order_relaxed);
    atomic_store_explicit(&site->group->block.switches[site->index], site->start_flags,
                          memory_order_relaxed);
    /* Nothing tells whether a line was printed, and `wakelog why` must not deny it. */
    if (flags & WAKE_FLAG_PRINT)
        atomic_store_explicit(&site->state->reached, 1, memory_order_relaxed);
    pass->needs_recheck |= (flags & WAKE_FLAG_RECORD) && site->level > WAKE_LEVEL_INFO;
}

static void plan_next_pass(bool needs_recheck)
{
    uint64_t wait_ns = needs_recheck ? RECHECK_MS * NSEC_PER_MSEC : U64_MAX, now = wake_boot_ns();
    if (rule_cache.next_deadline)
        wait_ns = min3(wait_ns, max(rule_cache.next_deadline, now) - now, (u64)NSEC_PER_SEC);
    if (wait_ns != U64_MAX)
        mod_delayed_work(system_unbound_wq, &switch_work, nsecs_to_jiffies(wait_ns) + 1);
}

/* The caller holds the lock. */
static int switch_all(struct switch_pass pass)
{
    struct descriptor_walk walk;
    if (is_stopped)
        return -ENODEV;
    wake_rule_cache_expire(&rule_cache, &trace_memory.image);
    if (!wake_rule_cache_update(&rule_cache, &trace_memory.image) && !pass.is_last)
        return -ENOMEM;
    if (pass.is_last)
        rule_cache.rules.expired = U64_MAX;
    pass.rules_changed = pass.batch || pass.started || rule_cache.version != judged_version ||
                         rule_cache.rules.expired != judged_expiry;
    judged_version = rule_cache.version;
    judged_expiry = rule_cache.rules.expired;

    descriptor_walk_begin(&walk);
    for (struct _ddebug *descriptor; (descriptor = descriptor_walk_next(&walk));) {
        struct kernel_site *site = site_find(descriptor);
        if (site)
            switch_site(site, &walk, &pass);
        cond_resched();
    }
    descriptor_walk_end(&walk);
    is_stopped = pass.is_last;
    if (!is_stopped)
        plan_next_pass(pass.needs_recheck);
    return 0;
}

int switches_follow_change(const struct wake_rules *batch)
{
    mutex_lock(&switch_lock);
    int error = switch_all(
        (struct switch_pass){.batch = batch && !wake_rules_change_nothing(batch) ? batch : NULL});
    mutex_unlock(&switch_lock);
    return error;
}

static void switch_later(struct work_struct *work)
{
    switches_follow_change(NULL);
}

static int on_module(struct notifier_block *notifier, unsigned long state, void *module)
{
    mutex_lock(&switch_lock);
    /* Also before an arrival: a module that was leaving as this one came may have lain there. */
    if (state != MODULE_STATE_LIVE)
        sites_remove(module);
    if (state == MODULE_STATE_COMING)
        sites_add(module);
    if (state != MODULE_STATE_GOING)
        switch_all((struct switch_pass){.started = state == MODULE_STATE_LIVE ? module : NULL});
    mutex_unlock(&switch_lock);
    return NOTIFY_OK;
}

/* After those of jump labels and dynamic debug. */
static struct notifier_block module_notifier = {.notifier_call = on_module, .priority = -1};

int switches_start(void)
{
    int error = register_module_notifier(&module_notifier);
    if (error)
        return error;
    mutex_lock(&switch_lock);
    sites_add(NULL);
    switch_all((struct switch_pass){0});
    mutex_unlock(&switch_lock);
    return 0;
}

void switches_stop(void)
{
    mutex_lock(&switch_lock);
    switch_all((struct switch_pass){.is_last = true});
    mutex_unlock(&switch_lock);
    unregister_module_notifier(&module_notifier);
    cancel_delayed_work_sync(&switch_work);
    wake_rule_cache_free(&rule_cache);
}
