/* Unwinding needs libdw and ptrace, so here a run has only the stacks that an archive stores. */
#include "tool/targets/run_stacks.h"

static void count_crash(void *count, const void *body, size_t size)
{
    (void)body, (void)size;
    ++*(size_t *)count;
}

void run_stacks_resolve(struct stacks *stacks, struct target *const *targets, size_t count,
                        uint32_t live_pid, const struct binary_search *search)
{
    static const char note[] = "there are no stacks: finding them needs Linux";
    size_t crashes = 0;
    (void)search;
    for (size_t i = 0; i < count; i++)
        if (targets[i]->kind->crashes)
            targets[i]->kind->crashes(targets[i], count_crash, &crashes);
    if (crashes || live_pid)
        stacks_add_note(stacks, "%s", note);
    if (crashes && !live_pid)
        report(STATUS_DONE, "%s: the stack of its crash is left out: finding it needs Linux",
               targets[0]->program.name);
}
