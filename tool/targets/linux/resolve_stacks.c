/* From crashes, cores and live processes to stacks. */
#include <errno.h>
#include <inttypes.h>

#include "tool/base/tree.h"
#include "tool/sources/core/core.h"
#include "tool/targets/run_stacks.h"
#include "tool/unwind/live.h"
#include "tool/unwind/live_process.h"
#include "tool/unwind/resolver.h"

struct caught_crash {
    uint64_t ns;
    struct process_snapshot snapshot;
    void *body;
};

struct caught_crashes {
    struct target *target; /* the one being read */
    struct caught_crash *items;
    size_t count, capacity;
};

static void keep_crash(void *context, const void *body, size_t size)
{
    struct caught_crashes *crashes = context;
    struct caught_crash crash = {.body = memcpy(must_allocate(1, size), body, size)};
    if (!snapshot_read_crash(&crash.snapshot, crash.body, size,
                             crashes->target->program.executable)) {
        report_damage(crashes->target, "the description of a crash is malformed");
        snapshot_free(&crash.snapshot);
        free(crash.body);
        return;
    }
    crash.ns = crash.snapshot.ns;
    crashes->items =
        must_grow(crashes->items, &crashes->capacity, crashes->count + 1, sizeof crash);
    crashes->items[crashes->count++] = crash;
}

static void add_crashes(struct resolver *resolver, struct target *const *targets, size_t count)
{
    struct caught_crashes crashes = {0};
    for (size_t i = 0; i < count; i++) {
        crashes.target = targets[i];
        if (targets[i]->kind->crashes)
            targets[i]->kind->crashes(targets[i], keep_crash, &crashes);
    }
    if (crashes.count)
        qsort(crashes.items, crashes.count, sizeof *crashes.items, by_first_number);
    for (size_t i = 0; i < crashes.count; i++) {
        resolver_add_crash(resolver, &crashes.items[i].snapshot);
        snapshot_free(&crashes.items[i].snapshot);
        free(crashes.items[i].body);
    }
    free(crashes.items);
}

static void explain_refusal(struct stacks *stacks, uint32_t pid, int error)
{
    uint32_t tracer = live_tracer(pid);
    if (tracer)
        stacks_add_note(
            stacks, "there are no stacks: pid %" PRIu32 " is using ptrace on this process", tracer);
    else if (error == EPERM || error == EACCES)
        stacks_add_note(stacks, "there are no stacks: ptrace is not permitted. That takes "
                                "CAP_SYS_PTRACE, or the same user and kernel.yama.ptrace_scope=0");
    else
        stacks_add_note(stacks, "there are no stacks: ptrace failed: %s", strerror(error));
}

static void add_live_process(struct stacks *stacks, struct resolver *resolver, uint32_t pid)
{
    struct process_snapshot snapshot = {0};
    int error = live_snapshot(&snapshot, pid);
    if (error)
        explain_refusal(stacks, pid, error);
    else
        resolver_add_process(resolver, &snapshot);
    snapshot_free(&snapshot);
}

static void check_executable(struct resolver *resolver, const struct target *target)
{
    const struct program *program = &target->program;
    const struct snapshot_object *dumped =
        target->kind == &core_kind ? snapshot_executable(&core_dump(target)->snapshot) : NULL;
    struct snapshot_object object = {
        .path = (char *)program->executable,
        .build_id = build_id_from(program->build_id, program->build_id_length),
        .is_executable = true,
        .deleted = dumped && dumped->deleted,
    };
    if (*object.path)
        resolver_check_file(resolver, &object);
}

void run_stacks_resolve(struct stacks *stacks, struct target *const *targets, size_t count,
                        uint32_t live_pid, const struct binary_search *search)
{
    struct resolver *resolver = resolver_open(stacks, search);
    if (live_pid)
        add_live_process(stacks, resolver, live_pid);
    else if (count)
        check_executable(resolver, targets[0]);
    for (size_t i = 0; i < count; i++)
        if (targets[i]->kind == &core_kind)
            resolver_add_process(resolver, &core_dump(targets[i])->snapshot);
    add_crashes(resolver, targets, count);
    resolver_close(resolver);
}
