/* Whether a trace's program runs, and how it ended. */
#include "lib/format/chunk.h"
#include "lib/format/ending.h"
#include "lib/format/folder.h"
#include "lib/format/notice_ring.h"
#include "tool/sources/trace/private.h"

static void find_signal(struct trace *trace)
{
    uint64_t count = trace->image.header->notice_count;
    for (uint64_t age = 0; age < count && age < trace->image.geometry.notice_count; age++) {
        struct wake_stored_notice stored;
        if (wake_notice_read(&trace->image, count - age, &stored) &&
            stored.kind == WAKE_NOTICE_SIGNAL && stored.pid == trace->last_pid) {
            trace->target.program.signal = stored.signal;
            trace->signal_notice = count - age;
            return;
        }
    }
}

static void judge_end(struct trace *trace)
{
    const struct wake_writer *writer = wake_last_writer(&trace->image);
    bool exited = writer ? writer->exited : trace->image.header->clean_exit;
    trace->last_pid = writer ? (uint32_t)(writer->owner >> 32) : trace->identity.pid;
    trace->target.program.state = exited ? STATE_EXITED : STATE_DIED;
    if (!exited)
        find_signal(trace);
}

bool trace_is_running(struct target *target)
{
    struct trace *trace = trace_of(target);
    struct program *program = &target->program;
    const struct wake_header *header = trace->image.header;
    if (program->state == STATE_EXITED || program->state == STATE_DIED)
        return false;
    if (trace->fd >= 0 && wake_trace_is_running(trace->fd))
        program->state = STATE_RUNNING;
    else
        judge_end(trace);
    memcpy(trace->output, header->output, sizeof trace->output - 1);
    program->output = *trace->output ? trace->output : "stderr";
    program->has_sink = header->has_sink;
    program->active_ns = header->active_ns;
    return program->state == STATE_RUNNING;
}

static uint32_t pid_of_writer(const struct wake_image *image, uint32_t index)
{
    return (uint32_t)(wake_writer_at(image, index)->owner >> 32);
}

bool trace_has_member(struct target *target, uint32_t pid)
{
    const struct wake_image *image = &trace_of(target)->image;
    for (uint32_t index = 0; pid && index < wake_writers_used(image); index++)
        if (pid_of_writer(image, index) == pid)
            return true;
    return target->program.pid == pid;
}

size_t trace_members(struct target *target, uint32_t *pids, size_t capacity)
{
    const struct wake_image *image = &trace_of(target)->image;
    size_t count = 0;
    for (uint32_t index = 0; index < wake_writers_used(image) && count < capacity; index++) {
        uint32_t pid = pid_of_writer(image, index);
        size_t known = 0;
        while (known < count && pids[known] != pid)
            known++;
        if (pid && known == count)
            pids[count++] = pid;
    }
    return count;
}
