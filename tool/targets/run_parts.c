#include "tool/targets/run_parts.h"

#include <unistd.h>

#include "tool/sources/trace/trace.h"
#include "tool/targets/runs.h"

/* Bounds the chase of a program in which each child forks the next. */
enum { GENERATIONS_MAX = 16 };

static void add_later_parts(struct targets *later, struct target *parent)
{
    SCOPED_TRACE_FOLDER folder = {0};
    bool has_unnamed = !has_trace_suffix(parent->path);
    if (!has_unnamed)
        trace_folder_read_beside(&folder, parent->path);
    for (const struct listed_trace *at = folder.traces; at < folder.traces + folder.count; at++) {
        if (!at->has_magic || at->run_id != parent->program.run_id)
            continue;
        has_unnamed |= at->has_unnamed_children;
        if (at->running && access(at->path, F_OK) == 0)
            targets_add_file(later, at->path);
    }
    if (has_unnamed)
        targets_add_unnamed_parts(later, parent->program.run_id);
}

/* Looks once for each run that has a parent among these. */
static void add_children_of(struct targets *later, const struct targets *parents, size_t first,
                            size_t end)
{
    uint64_t last_run = 0;
    for (size_t i = first; i < end; i++) {
        struct target *parent = parents->items[i];
        if (parent->kind != &trace_kind || parent->program.run_id == last_run ||
            !trace_has_parted_children(parent))
            continue;
        last_run = parent->program.run_id;
        add_later_parts(later, parent);
    }
}

enum status target_change_part(struct target *part, const struct change *change)
{
    struct change quiet = *change;
    quiet.text = NULL;
    if (part->kind != &trace_kind || !trace_is_running(part))
        return STATUS_DONE;
    enum status status = part->kind->change(part, &quiet);
    return trace_is_running(part) ? status : STATUS_DONE;
}

enum status targets_change_later_parts(const struct targets *targets, const struct change *change)
{
    SCOPED_TARGETS later = targets_sequel(targets);
    enum status worst = STATUS_DONE;
    size_t done = 0;
    add_children_of(&later, targets, 0, targets->count);
    for (int generation = 0; generation < GENERATIONS_MAX && done < later.count; generation++) {
        size_t first = done;
        for (; done < later.count; done++) {
            enum status status = target_change_part(later.items[done], change);
            worst = status > worst ? status : worst;
        }
        add_children_of(&later, &later, first, done);
    }
    return worst;
}
