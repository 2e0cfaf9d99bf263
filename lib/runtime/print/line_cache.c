#include "lib/runtime/print/line_cache.h"

#include "lib/os/memory.h"

enum {
    CACHED_SITES = 16,
    CACHED_STEPS = 8,
    CACHED_LABEL_BYTES = 192,
    /* A thread that prints a few warnings in its life needs no memory for this. */
    LINES_BEFORE_CACHE = 64,
};

struct cached_site {
    uint32_t id;
    const char *format; /* that the plan points into; it moves when a plugin is loaded again */
    struct wake_plan plan;
    size_t label_length;
    char label[CACHED_LABEL_BYTES];
    struct wake_step steps[CACHED_STEPS];
};

struct wake_line_cache {
    struct wake_stamp stamp;
    struct cached_site sites[CACHED_SITES];
};

static bool fill_cached_site(struct cached_site *cached, const struct wake_site_info *site,
                             uint32_t id)
{
    if (wake_plan_capacity(site) > CACHED_STEPS)
        return false;
    WAKE_SCOPED_BUFFER label = WAKE_BUFFER_IN(cached->label);
    cached->id = 0;
    wake_render_label(&label, site);
    if (label.mapped || label.failed)
        return false;
    cached->label_length = label.length;
    cached->plan = wake_plan_make(site, cached->steps);
    cached->format = site->format;
    cached->id = id;
    return true;
}

static bool render_from_cache(struct wake_buffer *out, struct wake_thread *thread,
                              const struct wake_entry *entry, uint32_t id)
{
    if (!thread->line_cache && ++thread->lines_printed > LINES_BEFORE_CACHE)
        thread->line_cache = wake_map_pages(sizeof *thread->line_cache);
    if (!thread->line_cache)
        return false;
    struct cached_site *site = &thread->line_cache->sites[id % CACHED_SITES];
    if ((site->id != id || site->format != entry->site->format) &&
        !fill_cached_site(site, entry->site, id))
        return false;
    wake_render_planned_line(out, entry, &thread->line_cache->stamp, site->label,
                             site->label_length, &site->plan);
    return true;
}

void wake_render_cached_line(struct wake_buffer *out, struct wake_thread *thread,
                             const struct wake_entry *entry, uint32_t site_id)
{
    bool is_done = false;
    /* A signal handler finds the cache busy, and does without. */
    if (site_id && !thread->line_cache_is_busy) {
        thread->line_cache_is_busy = true;
        atomic_signal_fence(memory_order_seq_cst);
        is_done = render_from_cache(out, thread, entry, site_id);
        atomic_signal_fence(memory_order_seq_cst);
        thread->line_cache_is_busy = false;
    }
    if (!is_done)
        wake_render_line(out, entry, 0);
}
