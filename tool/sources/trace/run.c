/* The open traces of one run, and which of them has its main process. */
#include <stdlib.h>

#include "lib/format/ending.h"
#include "lib/format/members.h"
#include "lib/os/process.h"
#include "tool/sources/trace/private.h"
#include "tool/system/proc.h"

struct member_list {
    struct wake_member *members;
    struct trace **traces; /* of each member */
    size_t count, capacity, trace_capacity;
};

/* Format 1 has no members. There the last process to record stands for all. */
static struct wake_member format_1_member(struct trace *trace)
{
    const struct wake_writer *writer = wake_last_writer(&trace->image);
    bool exited = writer ? writer->exited : trace->image.header->clean_exit;
    return (struct wake_member){
        .pid = writer ? (uint32_t)(writer->owner >> 32) : trace->identity.pid,
        .flags = exited ? WAKE_MEMBER_EXITED : 0,
    };
}

/* A process that this one cannot see is taken to live, until it marks its end. */
static uint32_t flags_of_life(const struct wake_member *member)
{
    static uint32_t own_namespace;
    if (wake_member_marked_end(member))
        return 0;
    if (!own_namespace)
        wake_own_pid_namespace(&own_namespace);
    if (member->pid_namespace != own_namespace)
        return WAKE_MEMBER_ALIVE;
    uint32_t session = 0;
    if (!proc_session(member->pid, &session))
        return 0;
    return WAKE_MEMBER_ALIVE | (session != member->session ? WAKE_MEMBER_NEW_SESSION : 0);
}

static void add_members(struct member_list *list, struct trace *trace)
{
    for (size_t slot = 0; slot < WAKE_MEMBER_SLOTS; slot++) {
        struct wake_member member = wake_extra(&trace->image)->members[slot];
        if (!member.pid)
            continue;
        member.flags &= ~(uint32_t)(WAKE_MEMBER_ALIVE | WAKE_MEMBER_NEW_SESSION);
        if (trace->life == WAKE_LIFE_RUNNING)
            member.flags |= flags_of_life(&member);
        list->members = must_grow(list->members, &list->capacity, list->count + 1, sizeof member);
        list->traces = (struct trace **)must_grow((void *)list->traces, &list->trace_capacity,
                                                  list->count + 1, sizeof(struct trace *));
        list->members[list->count] = member;
        list->traces[list->count++] = trace;
    }
}

/* Among the traces from `first` up to `end`, which may be `first` again. */
static struct main_process find_main(struct trace *first, const struct trace *end)
{
    struct main_process found = {.trace = first, .member.pid = first->identity.pid};
    if (first->image.is_format_1 && first->life != WAKE_LIFE_RUNNING)
        found.member = format_1_member(first);
    struct member_list list = {0};
    struct trace *trace = first;
    do {
        add_members(&list, trace);
        trace = trace->next_of_run;
    } while (trace != end);
    const struct wake_member *member = wake_main_member(list.members, list.count);
    if (member)
        found = (struct main_process){list.traces[member - list.members], *member, false};
    for (size_t i = 0; member && i < list.count; i++)
        found.has_living_child |=
            list.members[i].flags & WAKE_MEMBER_ALIVE && list.members[i].parent == member->pid;
    free(list.members);
    free((void *)list.traces);
    return found;
}

static void settle_all(struct trace *first)
{
    struct main_process found = find_main(first, first);
    struct trace *trace = first;
    do {
        trace->target.is_side_trace = trace != found.trace;
        trace->main = trace == found.trace ? found : find_main(trace, trace->next_of_run);
        trace_describe_state(trace);
        trace = trace->next_of_run;
    } while (trace != first);
}

void trace_settle_run(struct trace *trace)
{
    if (!trace->target.is_side_trace) {
        settle_all(trace);
        return;
    }
    trace->main = find_main(trace, trace->next_of_run);
    trace_describe_state(trace);
}

void trace_join_run(struct target *const *traces, size_t count)
{
    for (size_t i = 0; i < count; i++)
        trace_leave_run(trace_of(traces[i]));
    for (size_t i = 0; i < count; i++) {
        struct trace *trace = trace_of(traces[i]);
        trace->next_of_run = trace_of(traces[(i + 1) % count]);
        trace->next_of_run->previous_of_run = trace;
    }
    if (count)
        settle_all(trace_of(traces[0]));
}

void trace_leave_run(struct trace *trace)
{
    trace->previous_of_run->next_of_run = trace->next_of_run;
    trace->next_of_run->previous_of_run = trace->previous_of_run;
    trace->next_of_run = trace->previous_of_run = trace;
}

bool trace_has_parted_children(struct target *target)
{
    return wake_extra(&trace_of(target)->image)->parted_children != 0;
}
