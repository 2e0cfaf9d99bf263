#include "tool/targets/run_stacks.h"

#include "tool/sources/archive/archive.h"
#include "tool/unwind/stacks_codec.h"

void run_stacks_add(struct stacks *stacks, struct target *const *targets, size_t count,
                    uint32_t live_pid, const struct binary_search *search)
{
    const struct member *member = count ? target_member(targets[0]) : NULL;
    if (!member || !member->stacks.left)
        run_stacks_resolve(stacks, targets, count, live_pid, search);
    else if (!stacks_read(stacks, member->stacks))
        report_damage(targets[0], "the stacks of %s are malformed", member->program.name);
}
