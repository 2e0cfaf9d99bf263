#include "tool/explain/guards.h"

static bool is_closed_guard(const struct site *site)
{
    return site->info.kind == WAKE_KIND_GUARD_ && !(site->flags & WAKE_FLAGS_ON);
}

/* A site that ran while a guard was never on is not behind it. */
static bool could_hold_back(const struct site *guard, const struct site *site)
{
    return guard && (guard->reached || !site->reached);
}

static bool share_function(const struct site *a, const struct site *b)
{
    return strcmp(a->info.func, b->info.func) == 0;
}

static void enter_file(struct guard_walk *walk, size_t first)
{
    struct site *const *sites = walk->list->sites;
    *walk = (struct guard_walk){.list = walk->list, .file_end = first, .seen = first};
    for (; walk->file_end < walk->list->count &&
           strcmp(sites[walk->file_end]->info.file, sites[first]->info.file) == 0;
         walk->file_end++)
        if (!walk->in_file && is_closed_guard(sites[walk->file_end]))
            walk->in_file = sites[walk->file_end];
}

struct guard_guess guard_walk_step(struct guard_walk *walk, size_t index)
{
    struct site *const *sites = walk->list->sites;
    const struct site *site = sites[index];
    if (index == walk->file_end)
        enter_file(walk, index);
    /* A guard on the site's own line may be listed after it. */
    for (; walk->seen < walk->file_end && sites[walk->seen]->info.line <= site->info.line;
         walk->seen++)
        if (is_closed_guard(sites[walk->seen]))
            walk->latest = sites[walk->seen];
    if (site->info.kind == WAKE_KIND_GUARD_)
        return (struct guard_guess){0};

    /* Then the guard's block has ended, for the sites after this one too. */
    if (!could_hold_back(walk->latest, site) || !share_function(walk->latest, site))
        walk->latest = NULL;
    bool in_caller = could_hold_back(walk->in_file, site) && !share_function(walk->in_file, site);
    return (struct guard_guess){walk->latest, in_caller ? walk->in_file : NULL};
}
