/* A trace's catalog as sites, and what their switches say. */
#include <inttypes.h>
#include <stdlib.h>

#include "tool/base/tree.h"
#include "tool/sources/trace/private.h"

struct known_blocks {
    const struct trace *trace;
    size_t sorted_count;
};

static int compare_blocks(const void *left, const void *right)
{
    uint64_t a = ((const struct known_block *)left)->offset;
    uint64_t b = ((const struct known_block *)right)->offset;
    return compare_numbers(a, b);
}

static bool is_known(void *context, uint64_t offset)
{
    const struct known_blocks *known = context;
    struct known_block key = {.offset = offset};
    return known->sorted_count &&
           bsearch(&key, known->trace->blocks, known->sorted_count, sizeof key, compare_blocks);
}

static bool has_own_ids(const struct trace *trace, const struct wake_site_block *parts)
{
    uint64_t end = (uint64_t)parts->first_id + parts->site_count;
    if (end > WAKE_ID_FIRST_SITE + (uint64_t)trace->image.header->site_ids ||
        end > trace->image.size)
        return false;
    for (uint32_t id = parts->first_id; id < end; id++) {
        if (site_table_find(&trace->sites, id))
            return false;
    }
    return true;
}

static void add_block(struct trace *trace, struct wake_site_walk *walk)
{
    uint64_t offset = walk->offset;
    if (!has_own_ids(trace, &walk->block)) {
        walk->catalog.damage = offset;
        return;
    }
    const char *object = wake_site_body_string(&walk->body, walk->body.head->object);
    for (uint32_t i = 0; i < walk->block.site_count; i++) {
        struct wake_site_info info;
        wake_site_body_info(&walk->body, i, &info);
        struct site *site =
            site_table_intern(&trace->sites, &info, *object ? object : trace->identity.executable);
        site_table_bind(&trace->sites, walk->block.first_id + i, site);
    }
    trace->blocks = must_grow(trace->blocks, &trace->block_capacity, trace->block_count + 1,
                              sizeof *trace->blocks);
    trace->blocks[trace->block_count++] = (struct known_block){offset, walk->block, NULL};
}

void trace_load_sites(struct trace *trace)
{
    struct known_blocks known = {trace, trace->block_count};
    WAKE_SCOPED_SITE_WALK walk = {.skip = is_known, .context = &known};
    trace->blocks_seen = trace->image.header->block_count;
    while (wake_site_walk_next(&trace->image, &walk))
        add_block(trace, &walk);
    if (trace->block_count > known.sorted_count)
        qsort(trace->blocks, trace->block_count, sizeof *trace->blocks, compare_blocks);
    if (walk.catalog.damage != trace->damage_told)
        report_damage(&trace->target, "the site descriptions at byte %" PRIu64 " cannot be read",
                      walk.catalog.damage);
    trace->damage_told = walk.catalog.damage;
}

/* The state of a site that asks first does not hold its flags. */
static void judge_site(struct trace *trace, struct site *site)
{
    const struct wake_rules *rules = &trace->rules.rules;
    struct wake_verdict verdict =
        wake_rules_judge(rules, &site->info, wake_default_flags(&site->info));
    site->flags = verdict.flags & WAKE_FLAGS_ALL;
    site->limit = verdict.limit;
    site->period_ms = verdict.period_ms;
    site->is_conditional = verdict.is_conditional;
}

/* A site that several objects hold has been reached if any copy has, and so on. */
static void merge_states(struct trace *trace, const struct wake_site_block *parts)
{
    const struct wake_rate_limit *rate_limits = wake_site_rate_limits(&trace->image, parts, false);
    bool unloaded = parts->block->unloaded_by && trace->target.program.state == STATE_RUNNING;
    for (uint32_t i = 0; i < parts->site_count; i++) {
        struct site *site = site_table_find(&trace->sites, parts->first_id + i);
        /* The kernel leaves the flags of a module's earlier build as they were. */
        if (!site || (trace->is_kernels && unloaded && !site->unloaded))
            continue;
        unsigned state = parts->states[i].flags;
        site->flags = state & WAKE_FLAGS_ALL;
        site->reached |= parts->states[i].reached;
        site->unloaded &= unloaded;
        site->cannot_record = parts->block->cannot_record;
        if (trace->is_kernels && i < parts->switch_count)
            site->start_flags = parts->switches[i] & WAKE_FLAGS_ALL;
        site->private_switch |= parts->block->private_switches != 0;
        site->limit = rate_limits ? rate_limits[i].limit : 0;
        site->period_ms = rate_limits ? rate_limits[i].period_ms : 0;
        site->held += rate_limits ? rate_limits[i].held : 0;
        site->is_conditional = false;
        if (state & WAKE_FLAG_ASK && !trace->image.is_format_1)
            judge_site(trace, site);
    }
}

void trace_read_switches(struct trace *trace)
{
    wake_rule_cache_update(&trace->rules, &trace->image);
    for (size_t i = 0; i < trace->sites.sites.count; i++) {
        struct site *site = trace->sites.sites.items[i];
        site->unloaded = true;
        site->held = 0;
    }
    for (size_t i = 0; i < trace->block_count; i++)
        merge_states(trace, &trace->blocks[i].parts);
}

const struct site_table *trace_site_table(struct target *target)
{
    return &trace_of(target)->sites;
}
