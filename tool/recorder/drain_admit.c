/* Which traces a drain has, and taking in new ones. */
#include "tool/recorder/drain.h"
#include "tool/recorder/recorded_trace.h"
#include "tool/sources/kernel/kernel.h"
#include "tool/sources/trace/trace.h"
#include "tool/targets/resolve.h"

enum { ENDED_MAX = 2 }; /* traces that wait to be drained */

/* 2^32 over the golden ratio: the streams of traces that run together stay far apart, for ever. */
#define STREAM_STEP 0x9e3779b9U

bool drain_has_room(const struct drain *drain)
{
    return drain->count < drain->limit;
}

bool drain_is_congested(const struct drain *drain)
{
    size_t ended = 0;
    for (size_t i = 0; i < drain->count; i++)
        ended += drain->sources[i].trace->program.state != STATE_RUNNING;
    return drain->mode == DRAIN_WAITED_FOR && ended >= ENDED_MAX;
}

static enum status attach(const struct drain *drain, struct target *trace, bool skip_past)
{
    if (target_is_kernel(trace))
        return report(STATUS_REFUSED, "cannot record the kernel: %s", kernel_why_no_module());
    if (trace->kind != &trace_kind)
        return report(STATUS_REFUSED, "%s is %s; only a running program can be recorded",
                      trace->path, trace->kind->noun);
    enum status status = trace->kind->start(trace, &(struct reading){.follow = true});
    if (status != STATUS_DONE)
        return status;
    status = trace_attach_recorder(trace, drain->mode == DRAIN_WAITED_FOR, skip_past);
    if (drain->appends)
        trace_go_on_from_last_recorder(trace);
    if (trace_recorder_link(trace)) {
        trace_extra(trace)->announce_mark = trace_recorder_link(trace)->attached;
        trace_extra(trace)->announce_name = drain->announce_name;
    }
    return status;
}

void drain_add(struct drain *drain, struct target *trace, bool own, bool skip_past)
{
    if (attach(drain, trace, skip_past) != STATUS_DONE) {
        trace->kind->close(trace);
        drain->failed = true;
        return;
    }
    if (!drain->serial) {
        drain->time_base = time_base_read(trace_identity(trace)->counter_kind);
        if (drain->trigger)
            trigger_set_time_base(drain->trigger, &drain->time_base);
    }
    const struct wake_header_extra *extra = trace_extra(trace);
    drain->sources =
        must_grow(drain->sources, &drain->capacity, drain->count + 1, sizeof *drain->sources);
    drain->sources[drain->count++] = (struct recorded_trace){
        .trace = trace,
        .source_trace = {.sites = trace_site_table(trace),
                         .program = &trace->program,
                         .first_stream = drain->serial++ * STREAM_STEP},
        .horizon = UINT64_MAX,
        .allowance = UINT64_MAX,
        .own = own || (extra->run_id && extra->run_id == drain->own_run),
        .is_child = extra->parent_trace && (!own || trace->is_side_trace),
    };
    if (own)
        drain->own_run = extra->run_id;
}

static bool is_own(const struct drain *drain, struct target *trace)
{
    return trace->kind == &trace_kind &&
           trace_identity(trace)->pid == (uint32_t)drain->process->pid;
}

void drain_add_file(struct drain *drain, const char *path, bool skip_past)
{
    struct target *trace = NULL;
    if (target_open_file(path, &trace) != STATUS_DONE)
        drain->failed = true;
    else if (trace->kind == &trace_kind && drain_knows_trace(drain, trace_identity(trace)->id))
        trace->kind->close(trace); /* it was seen in the folder just before it announced itself */
    else
        drain_add(drain, trace, is_own(drain, trace), skip_past);
}

bool drain_knows_trace(const struct drain *drain, uint64_t id)
{
    for (size_t i = 0; i < drain->count; i++)
        if (trace_identity(drain->sources[i].trace)->id == id)
            return true;
    for (size_t i = 0; i < drain->retired && i < DRAIN_RETIRED_IDS; i++)
        if (drain->retired_ids[i] == id)
            return true;
    return false;
}

bool drain_knows_run(const struct drain *drain, uint64_t run_id)
{
    for (size_t i = 0; run_id && i < drain->count; i++)
        if (trace_extra(drain->sources[i].trace)->run_id == run_id)
            return true;
    return false;
}

/* All who write a trace count, because a daemon no longer descends from the process. */
bool drain_knows_process(const struct drain *drain, uint32_t pid)
{
    for (size_t i = 0; i < drain->count; i++)
        if (trace_has_member(drain->sources[i].trace, pid))
            return true;
    return pid && pid == (uint32_t)drain->process->pid;
}
