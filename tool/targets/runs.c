/* Keeps the traces of one run together among the targets. */
#include "tool/targets/runs.h"

#include <stdlib.h>
#include <unistd.h>

#include "tool/sources/trace/trace.h"
#include "tool/system/unnamed_traces.h"

static void move_main_to_front(struct target **traces, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (traces[i]->is_side_trace)
            continue;
        struct target *first = traces[0];
        traces[0] = traces[i];
        traces[i] = first;
    }
}

static bool are_traces(struct target *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (items[i]->kind != &trace_kind)
            return false;
    return true;
}

static void add_found(void *targets, const char *path)
{
    targets_add_file(targets, path);
}

void targets_add_unnamed_parts(struct targets *targets, uint64_t run_id)
{
    unnamed_traces_each(run_id, add_found, targets);
}

enum status targets_add_run(struct targets *targets, const struct listed_run *run)
{
    bool has_unnamed = false;
    for (size_t i = 0; i < run->count; i++)
        has_unnamed |= run->traces[i].has_unnamed_children;
    if (run->count == 1 && !has_unnamed)
        return targets_add_file(targets, run->traces->path);
    size_t first = targets->count;
    enum status worst = STATUS_DONE;
    for (size_t i = 0; i < run->count; i++) {
        const char *path = run->traces[i].path;
        bool pruned_meanwhile = access(path, F_OK) != 0;
        enum status status = pruned_meanwhile ? STATUS_DONE : targets_add_file(targets, path);
        worst = status > worst ? status : worst;
    }
    if (has_unnamed)
        targets_add_unnamed_parts(targets, run->traces->run_id);
    size_t count = targets->count - first;
    if (!count)
        return worst;
    if (are_traces(targets->items + first, count)) {
        trace_join_run(targets->items + first, count);
        move_main_to_front(targets->items + first, count);
    }
    targets->incomplete |= worst > STATUS_NO_MATCH;
    return STATUS_DONE;
}

void targets_join_runs(const struct targets *targets, size_t first)
{
    struct target **run = (struct target **)must_allocate(targets->count, sizeof(void *));
    uint64_t joined = 0;
    for (size_t i = first; i < targets->count; i++) {
        uint64_t run_id = targets->items[i]->program.run_id;
        size_t count = 0;
        for (size_t j = 0; run_id && run_id != joined && j < targets->count; j++)
            if (targets->items[j]->kind == &trace_kind &&
                targets->items[j]->program.run_id == run_id)
                run[count++] = targets->items[j];
        trace_join_run(run, count);
        joined = run_id;
    }
    free((void *)run);
}

size_t targets_run_length(const struct targets *targets, size_t first)
{
    size_t end = first + 1;
    while (end < targets->count && targets->items[end]->is_side_trace &&
           targets->items[end]->program.run_id == targets->items[first]->program.run_id)
        end++;
    return end - first;
}

static bool run_goes_on(const struct targets *targets, size_t first)
{
    for (size_t i = first + targets_run_length(targets, first); i-- > first;)
        if (targets->items[i]->program.state == STATE_RUNNING)
            return true;
    return false;
}

enum run_state targets_run_state(const struct targets *targets, size_t first)
{
    const struct program *program = &targets->items[first]->program;
    if (!run_goes_on(targets, first))
        return program->state;
    return program->main_died ? STATE_DIED : STATE_RUNNING;
}

void targets_drop_ended_parts(struct targets *targets)
{
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < targets->count; first = end) {
        end = first + targets_run_length(targets, first);
        bool goes_on = run_goes_on(targets, first);
        for (size_t i = first; i < end; i++) {
            struct target *target = targets->items[i];
            if (goes_on ? target->program.state == STATE_RUNNING : i == first)
                targets->items[kept++] = target;
            else
                target->kind->close(target);
        }
    }
    targets->count = kept;
}
