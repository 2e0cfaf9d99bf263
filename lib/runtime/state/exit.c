#include "lib/runtime/state/exit.h"

#include "lib/format/chunk.h"
#include "lib/format/clock.h"
#include "lib/runtime/state/member.h"

static void mark_exit_in_group(struct wake_runtime *runtime, uint32_t group, bool exited)
{
    const struct wake_process *process = runtime->process;
    for (uint32_t bits = process->claimed_writers[group]; bits; bits &= bits - 1) {
        struct wake_writer *writer =
            wake_writer_at(&runtime->image, group * 32 + (uint32_t)__builtin_ctz(bits));
        if (writer->owner >> 32 == process->pid && writer->pid_namespace == process->pid_namespace)
            writer->exited = exited;
    }
}

void wake_writers_mark_exit(struct wake_runtime *runtime, bool exited)
{
    uint32_t used = wake_writers_used(&runtime->image);
    for (uint32_t word = 0; word * 32 * 32 < used; word++) {
        for (uint32_t bits = runtime->process->claimed_groups[word]; bits; bits &= bits - 1) {
            uint32_t group = word * 32 + (uint32_t)__builtin_ctz(bits);
            if (group * 32 < used)
                mark_exit_in_group(runtime, group, exited);
        }
    }
}

void wake_process_mark_exit(struct wake_runtime *runtime, bool exited)
{
    struct wake_process *process = runtime->process;
    process->exited = exited;
    if (!runtime->recording)
        return;
    if (exited)
        wake_member_mark_end(runtime, 0);
    else
        wake_member_unmark_end(runtime);
    if (!process->recorded && !process->is_creator)
        return;
    wake_writers_mark_exit(runtime, exited);
    runtime->image.header->active_ns = wake_clock_now(&runtime->image).ns;
}

void wake_process_mark_crash(struct wake_runtime *runtime, int signal)
{
    wake_process_mark_exit(runtime, false);
    wake_member_mark_end(runtime, signal);
}
