#include "lib/runtime/state/exit.h"

#include "lib/format/chunk.h"
#include "lib/format/clock.h"
#include "lib/format/ending.h"

void wake_writers_mark_exit(struct wake_runtime *runtime, bool exited)
{
    struct wake_image *image = &runtime->image;
    const struct wake_process *process = runtime->process;
    for (uint32_t group = 0; group * 32 < wake_writers_used(image); group++) {
        for (uint32_t bits = process->claimed_writers[group]; bits; bits &= bits - 1) {
            struct wake_writer *writer =
                wake_writer_at(image, group * 32 + (uint32_t)__builtin_ctz(bits));
            if (writer->owner >> 32 == process->pid &&
                writer->pid_namespace == process->pid_namespace)
                writer->exited = exited;
        }
    }
}

/* The pruner's hint must agree with `ps`, where a worker that died after all others fell silent
 * makes the trace a death. */
static bool last_to_record_has_exited(struct wake_image *image)
{
    for (uint32_t index = wake_writers_used(image); index-- > 0;) {
        const struct wake_writer *writer = wake_writer_at(image, index);
        if (writer->owner && !writer->exited) {
            const struct wake_writer *last = wake_last_writer(image);
            return !last || last->exited;
        }
    }
    return true;
}

void wake_process_mark_exit(struct wake_runtime *runtime, bool exited)
{
    struct wake_process *process = runtime->process;
    process->exited = exited;
    if (!runtime->recording || !(process->recorded || process->is_creator))
        return;
    wake_writers_mark_exit(runtime, exited);
    runtime->image.header->active_ns = wake_clock_now(&runtime->image).ns;
    runtime->image.header->clean_exit = exited && last_to_record_has_exited(&runtime->image);
}
