#include "lib/runtime/start/fork.h"

#include <string.h>

#include "lib/format/core_view.h"
#include "lib/format/mapping_turn.h"
#include "lib/os/process.h"
#include "lib/os/sandbox.h"
#include "lib/os/thread_end.h"
#include "lib/runtime/start/part.h"
#include "lib/runtime/state/lock.h"
#include "lib/runtime/state/member.h"
#include "lib/runtime/state/thread.h"

/* A sandbox may forbid asking, and making a file. A program that can drop nothing needs neither. */
static bool child_must_part(void)
{
    if (wake_may_be_in_sandbox() && !wake_program_may_drop_privileges())
        return false;
    return wake_may_fork_in_sandbox() || wake_process_is_privileged();
}

/* Takes no lock that a thread could wait for for ever: later handlers take the program's own. */
static void before_fork(void)
{
    WAKE_KEEP_ERRNO;
    struct wake_runtime *runtime = wake_the_runtime;
    if (!runtime)
        return;
    if (runtime->parts_at_fork)
        runtime->parts_at_fork = child_must_part();
    if (!runtime->parts_at_fork && wake_room_is_ample(&runtime->room, &runtime->image))
        wake_core_view_add_all(&runtime->image);
    do
        wake_turn_before_fork(&runtime->image);
    while (runtime->process->holds_other_traces);
}

static void after_fork_in_parent(void)
{
    struct wake_runtime *runtime = wake_the_runtime;
    if (runtime)
        wake_turn_after_fork(&runtime->image);
}

/* For systems that do not zero unshared pages themselves. */
static void wipe_after_fork(struct wake_runtime *runtime)
{
    if (runtime->process->pid || runtime->process->lock_holder) {
        memset((void *)runtime->process, 0, sizeof *runtime->process);
        wake_threads_forget(runtime);
    }
}

static void after_fork_in_child(void)
{
    WAKE_KEEP_ERRNO;
    WAKE_SCOPED_LOCK lock = {0};
    struct wake_runtime *runtime = wake_the_runtime;
    if (!runtime)
        return;
    runtime->image.turn = 0;
    /* Its end is not its parent's, whose tid it may have in another namespace. */
    wake_end_mark_arm(NULL, runtime->image.header, runtime->image.geometry.heap);
    /* The handler of another copy, or a record in an earlier handler, may have come first. */
    if (runtime->process->pid != wake_own_pid())
        wipe_after_fork(runtime);
    wake_member_forked(runtime);
    if (!runtime->recording || !wake_lock(runtime, &lock))
        return;
    /* Now, since a sandbox that the child enters may forbid asking. */
    wake_process_identify(runtime);
    if (runtime->parts_at_fork && !runtime->process->is_creator)
        wake_part_from_parent(runtime);
}

void wake_fork_watch(void)
{
    wake_run_around_forks(before_fork, after_fork_in_parent, after_fork_in_child);
}
