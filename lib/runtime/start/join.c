#include "lib/runtime/start/join.h"

#include "lib/os/clock.h"
#include "lib/os/lock.h"
#include "lib/os/memory.h"
#include "lib/os/shared_state.h"
#include "lib/os/streams.h"
#include "lib/os/thread_end.h"
#include "lib/runtime/start/fork.h"

static struct wake_runtime *make_state(void)
{
    struct wake_runtime *runtime = wake_shared_state_make(sizeof *runtime);
    if (!runtime)
        return NULL;
    runtime->process = wake_map_unshared(sizeof *runtime->process);
    if (runtime->process)
        return runtime;
    wake_unmap(runtime, sizeof *runtime);
    return NULL;
}

static struct wake_runtime *joined_state;
static _Atomic bool state_may_exist;

static void join_state(void)
{
    wake_clocks_align();
    wake_end_marks_prepare();
    wake_streams_prepare();
    joined_state = state_may_exist ? wake_shared_state_find() : NULL;
    if (!joined_state || !joined_state->process)
        joined_state = make_state();
    if (joined_state) {
        joined_state->copies++;
        joined_state->copies_ever++;
        wake_fork_watch();
    }
}

struct wake_runtime *wake_runtime_join(bool may_have_other_copy)
{
    static struct wake_once once = WAKE_ONCE_INIT;
    state_may_exist = may_have_other_copy;
    wake_run_once(&once, join_state);
    return joined_state;
}
