/* Whether a trace's program runs, and how it ended. */
#include <unistd.h>

#include "lib/format/chunk.h"
#include "lib/format/members.h"
#include "lib/format/notice_ring.h"
#include "lib/format/usage.h"
#include "lib/os/process.h"
#include "tool/sources/trace/private.h"
#include "tool/system/proc.h"
#include "tool/system/process.h"

static void find_signal(struct trace *trace)
{
    struct program *program = &trace->target.program;
    uint64_t count = trace->image.header->notice_count;
    for (uint64_t age = 0; age < count && age < trace->image.geometry.notice_count; age++) {
        struct wake_stored_notice stored;
        if (wake_notice_read(&trace->image, count - age, &stored) &&
            stored.kind == WAKE_NOTICE_SIGNAL && stored.pid == trace->main.member.pid) {
            program->signal = stored.signal;
            trace->signal_notice = count - age;
            return;
        }
    }
}

bool trace_was_emptied(const struct trace *trace)
{
    return trace->is_file && !trace->image.header->identity.magic[0];
}

static enum run_state state_of(const struct trace *trace)
{
    const struct wake_member *member = &trace->main.member;
    if (trace->life == WAKE_LIFE_RUNNING)
        return STATE_RUNNING;
    if (member->flags & WAKE_MEMBER_EXITED || trace_was_emptied(trace) ||
        (trace->is_kernels && trace->image.header->clean_exit))
        return STATE_EXITED;
    return member->signal || trace->life == WAKE_LIFE_ENDED ? STATE_DIED : STATE_NONE;
}

void trace_describe_state(struct trace *trace)
{
    struct program *program = &trace->target.program;
    const struct wake_member *member = &trace->main.member;
    program->state = state_of(trace);
    if (!trace->image.is_format_1 && member->pid)
        program->pid = member->pid;
    program->main_died =
        member->signal || (trace->main.has_living_child &&
                           !(member->flags & (WAKE_MEMBER_ALIVE | WAKE_MEMBER_EXITED)));
    program->signal = (int)member->signal;
    trace->signal_notice = 0;
    if (program->state == STATE_DIED && !trace->target.is_side_trace)
        find_signal(trace);
}

struct mapper_search {
    struct trace *trace;
    struct stat file;
};

static bool is_mapper(void *context, uint32_t pid)
{
    struct mapper_search *search = context;
    SCOPED_MAPPINGS mappings = {0};
    mappings_read(&mappings, pid);
    bool found = mappings_include(&mappings, search->trace->target.path, &search->file) &&
                 !proc_is_wakelog(pid);
    search->trace->mapper = found ? pid : 0;
    return found;
}

/* From outside a container its token is out of sight, but its processes are not. */
enum wake_life trace_life_of(struct trace *trace, int fd, const struct wake_identity *identity,
                             const struct wake_header_extra *extra)
{
    if (extra->life_sign.kind == WAKE_SIGN_KERNEL)
        return trace_life_in_kernel(fd, extra);
    enum wake_life life = wake_life_of(fd, identity, extra);
    struct mapper_search search = {.trace = trace};
    if (life != WAKE_LIFE_UNKNOWN || fstat(fd, &search.file) != 0 ||
        search.file.st_ino != extra->life_sign.inode)
        return life;
    bool is_mapped =
        (trace->mapper && is_mapper(&search, trace->mapper)) || proc_find(is_mapper, &search);
    return is_mapped ? WAKE_LIFE_RUNNING : life;
}

static enum wake_life ask_life(struct trace *trace)
{
    const struct wake_header_extra *extra = wake_extra(&trace->image);
    if (trace->fd >= 0 || !trace->is_file)
        return trace_life_of(trace, trace->fd, &trace->identity, extra);
    int fd = trace_reopen(trace, false);
    if (fd < 0) /* deleted since it was opened */
        return proc_is_alive(trace->target.program.pid) ? trace->life : WAKE_LIFE_ENDED;
    enum wake_life life = trace_life_of(trace, fd, &trace->identity, extra);
    close(fd);
    return life;
}

bool trace_is_running(struct target *target)
{
    struct trace *trace = trace_of(target);
    struct program *program = &target->program;
    const struct wake_header *header = trace->image.header;
    enum wake_life before = trace->life;
    if (before == WAKE_LIFE_ENDED)
        return false;
    trace->life = ask_life(trace);
    if (trace->life != before || !trace->main.trace)
        trace_settle_run(trace);
    memcpy(trace->output, header->output, sizeof trace->output - 1);
    program->output = *trace->output ? trace->output : "stderr";
    program->has_sink = header->has_sink;
    program->active_ns = header->active_ns;
    return program->state == STATE_RUNNING;
}

uint64_t trace_bytes_used(struct target *target, const struct stat *file)
{
    const struct wake_image *image = &trace_of(target)->image;
    return wake_bytes_used(image->header, wake_extra(image), (uint64_t)file->st_blocks * 512);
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
    for (size_t slot = 0; pid && slot < WAKE_MEMBER_SLOTS; slot++)
        if (wake_extra(image)->members[slot].pid == pid)
            return true;
    return trace_of(target)->identity.pid == pid;
}

static bool has_vanished(const struct trace *trace, uint32_t index)
{
    const struct wake_writer *writer = wake_writer_at(&trace->image, index);
    uint32_t pid = pid_of_writer(&trace->image, index);
    uint32_t own_namespace = 0;
    if (writer->exited || trace->life != WAKE_LIFE_RUNNING)
        return !writer->exited && trace->life == WAKE_LIFE_ENDED;
    return pid != trace->target.program.pid && wake_own_pid_namespace(&own_namespace) &&
           writer->pid_namespace == own_namespace && !proc_is_alive(pid);
}

static size_t list_members(const struct trace *trace, uint32_t *pids, size_t capacity,
                           bool only_vanished)
{
    const struct wake_image *image = &trace->image;
    size_t count = 0;
    for (uint32_t index = 0; index < wake_writers_used(image) && count < capacity; index++) {
        uint32_t pid = pid_of_writer(image, index);
        size_t known = 0;
        while (known < count && pids[known] != pid)
            known++;
        if (pid && known == count && (!only_vanished || has_vanished(trace, index)))
            pids[count++] = pid;
    }
    return count;
}

size_t trace_members(struct target *target, uint32_t *pids, size_t capacity)
{
    return list_members(trace_of(target), pids, capacity, false);
}

size_t trace_vanished_members(struct target *target, uint32_t *pids, size_t capacity)
{
    return list_members(trace_of(target), pids, capacity, true);
}
