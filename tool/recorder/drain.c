#include "tool/recorder/drain.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/format/clock.h"
#include "lib/format/folder.h"
#include "lib/format/recorder.h"
#include "lib/os/new_file.h"
#include "tool/archive/overlap.h"
#include "tool/sources/trace/trace.h"
#include "tool/targets/resolve.h"

enum {
    SPARE_DESCRIPTORS = 16,
    DESCRIPTORS_FOR_A_TRACE = 2,
    SOURCES_MAX = 4096,
    SHARES_MAX = 16,
    AMPLE_ROOM = 64 << 20,
    ENDED_MAX = 2, /* traces that wait to be drained */
};

/* 2^32 over the golden ratio: the streams of traces that run together stay far apart, for ever. */
#define STREAM_STEP 0x9e3779b9U

struct recorded_trace {
    struct target *trace;
    struct source_trace source_trace;
    struct batch batch; /* collected, and waiting for traces that are further behind */
    uint64_t horizon;   /* all that is older has been collected; UINT64_MAX if it has caught up */
    size_t last_bytes;
    uint64_t allowance; /* bytes that it may still give */
    bool own;           /* it is of the recorded process's run */
    bool is_child;      /* it parted from another trace of its run at a fork */
    bool introduced, ended;
};

void drain_open(struct drain *drain, const struct recorded_process *process, enum drain_mode mode)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    getrlimit(RLIMIT_NOFILE, &files);
    rlim_t usable = files.rlim_cur > SPARE_DESCRIPTORS ? files.rlim_cur - SPARE_DESCRIPTORS : 0;
    rlim_t limit = 1 + usable / DESCRIPTORS_FOR_A_TRACE;
    *drain = (struct drain){.process = process,
                            .mode = mode,
                            .trace_folder = -1,
                            .limit = limit < SOURCES_MAX ? limit : SOURCES_MAX};
    drain->sources = must_grow(NULL, &drain->capacity, 1, sizeof *drain->sources);
}

void drain_set_trigger(struct drain *drain, struct trigger *trigger)
{
    drain->trigger = trigger;
    trigger_set_time_base(trigger, &drain->time_base);
}

static void release(struct recorded_trace *source)
{
    source->trace->kind->close(source->trace);
    source_trace_free(&source->source_trace);
    batch_free(&source->batch);
}

void drain_close(struct drain *drain)
{
    for (size_t i = 0; i < drain->count; i++)
        release(&drain->sources[i]);
    free(drain->sources);
    batch_free(&drain->spare);
}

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
    if (trace->kind != &trace_kind)
        return report(STATUS_REFUSED, "%s is %s; only a running program can be recorded",
                      trace->path, trace->kind->noun);
    enum status status = trace->kind->start(trace, &(struct reading){.follow = true});
    if (status != STATUS_DONE || drain->mode == DRAIN_UNSEEN)
        return status;
    status = trace_attach_recorder(trace, drain->mode == DRAIN_WAITED_FOR, skip_past);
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

static bool is_heir(const struct drain *drain, const struct recorded_trace *source)
{
    return source->own && drain->summary.outlived && !recorded_process_exit_status(drain->process);
}

static void describe(struct drain *drain, struct recorded_trace *source)
{
    struct site_list list = {0};
    if (source->trace->kind->sites(source->trace, &list) == STATUS_DONE)
        archive_add_sites(drain->summary.writer, &list);
    if (!source->is_child)
        run_summary_meet(&drain->summary, source->trace, source->own);
    else if (source->ended && is_heir(drain, source))
        run_summary_meet_heir(&drain->summary, source->trace);
    source->introduced = true;
}

/* Makes a trace's batch fit in among those of the others. */
static void adapt(struct drain *drain, struct recorded_trace *source)
{
    if (trace_identity(source->trace)->counter_kind != drain->time_base.counter_kind) {
        batch_rebase(&source->batch, &drain->time_base, &drain->spare);
        batch_swap(&source->batch, &drain->spare);
    }
    if (source->own)
        run_summary_take_end(&drain->summary, &source->batch, drain->process, source->is_child);
    batch_place_notices(&source->batch, &drain->time_base, source->source_trace.last_counter);
}

static bool collect(struct drain *drain, struct recorded_trace *source, size_t wanted)
{
    enum next next = trace_collect(source->trace, &source->batch, wanted);
    adapt(drain, source);
    size_t bytes = source->last_bytes = source->batch.word_count * sizeof(uint64_t);
    bool finishing = source->allowance != UINT64_MAX;
    source->ended =
        next == NEXT_END || (finishing && next == NEXT_IDLE) || bytes > source->allowance;
    if (finishing && !source->ended)
        source->allowance -= bytes;

    bool behind = !source->ended && bytes >= wanted / 2;
    drain->behind += behind;
    source->horizon = behind && drain->count > 1 ? batch_last_counter(&source->batch) : UINT64_MAX;
    return next != NEXT_IDLE;
}

/* A trace whose batch is held back is not stalled, and its writers must not think so. */
static bool collect_all(struct drain *drain)
{
    size_t shares = drain->behind < SHARES_MAX ? drain->behind : SHARES_MAX;
    size_t wanted = archive_batch_size(drain->summary.writer) / (shares ? shares : 1);
    bool news = false;
    drain->behind = 0;
    for (struct recorded_trace *source = drain->sources; source < drain->sources + drain->count;
         source++) {
        if (batch_is_empty(&source->batch)) {
            news |= collect(drain, source, wanted);
        } else {
            if (trace_recorder_link(source->trace))
                wake_recorder_report_progress(trace_recorder_link(source->trace));
            drain->behind += source->horizon != UINT64_MAX;
            news = true;
        }
    }
    return news;
}

static void store_all(struct drain *drain)
{
    uint64_t horizon = UINT64_MAX;
    for (size_t i = 0; i < drain->count; i++)
        if (drain->sources[i].horizon < horizon)
            horizon = drain->sources[i].horizon;
    for (struct recorded_trace *source = drain->sources; source < drain->sources + drain->count;
         source++) {
        if (!source->introduced && source->trace->program.state == STATE_RUNNING)
            describe(drain, source);
        batch_split(&source->batch, source->horizon > horizon ? horizon : UINT64_MAX,
                    &drain->spare);
        if (drain->trigger)
            trigger_add_batch(drain->trigger, &source->source_trace, &source->batch);
        else
            archive_add_batch(drain->summary.writer, &source->source_trace, &source->batch);
        batch_clear(&source->batch);
        if (!batch_is_empty(&drain->spare))
            batch_swap(&source->batch, &drain->spare);
    }
}

/*
 * The recorded process's own end is known better from its status. A forked child that calls `_exit`
 * or `exec` looks dead, so only its crash counts, as when it shares its parent's trace.
 */
static bool has_died(const struct drain *drain, const struct recorded_trace *source)
{
    bool is_watched = source->own && drain->process->pid && !drain->summary.outlived &&
                      (drain->process->is_child || drain->process->has_status);
    bool counts = source->is_child ? is_heir(drain, source) : !is_watched;
    return counts && source->trace->program.state == STATE_DIED;
}

/* A program that finds no room for its trace cannot be recorded at all. */
static void make_room(const struct drain *drain, struct target *trace)
{
    struct wake_file_system system;
    char name[WAKE_TRACE_NAME_MAX];
    if (drain->trace_folder < 0 || trace->program.state != STATE_EXITED ||
        trace_extra(trace)->crashed_processes ||
        !wake_file_system_of(drain->trace_folder, &system) ||
        system.available >= system.total / 2 || system.available >= AMPLE_ROOM)
        return;
    wake_trace_name(name, trace_identity(trace));
    unlinkat(drain->trace_folder, name, 0);
}

static void retire(struct drain *drain, struct recorded_trace *source)
{
    trace_is_running(source->trace);
    if (drain->trigger && has_died(drain, source))
        trigger_note_death(drain->trigger, source->source_trace.last_counter);
    describe(drain, source);
    run_summary_add_crashes(&drain->summary, source->trace);
    drain->retired_ids[drain->retired++ % DRAIN_RETIRED_IDS] = trace_identity(source->trace)->id;
    make_room(drain, source->trace);
    release(source);
}

static void retire_ended(struct drain *drain)
{
    size_t kept = 0;
    for (struct recorded_trace *source = drain->sources; source < drain->sources + drain->count;
         source++) {
        if (!source->ended || !batch_is_empty(&source->batch)) {
            drain->sources[kept++] = *source;
            continue;
        }
        retire(drain, source);
    }
    drain->count = kept;
}

bool drain_pass(struct drain *drain)
{
    uint64_t start = wake_counter(drain->time_base.counter_kind);
    bool news = collect_all(drain);
    archive_hurry(drain->summary.writer, drain->behind != 0);
    store_all(drain);
    retire_ended(drain);
    /* A process is seen to end a little after its trace, so progress stands still while none is
     * open. */
    if (drain->trigger && drain->count && !drain->behind)
        trigger_note_progress(drain->trigger, start);
    return news;
}

void drain_flush(struct drain *drain)
{
    if (drain->trigger)
        trigger_flush(drain->trigger);
    archive_flush(drain->summary.writer);
}

void drain_note_death(struct drain *drain)
{
    uint64_t last_counter = 0;
    for (size_t i = 0; i < drain->count; i++)
        if (drain->sources[i].own && drain->sources[i].source_trace.last_counter > last_counter)
            last_counter = drain->sources[i].source_trace.last_counter;
    if (drain->trigger && drain->serial)
        trigger_note_death(drain->trigger, last_counter);
}

/* Only one trace's writers can wake it, so it takes those of the busiest. */
void drain_sleep(struct drain *drain, unsigned milliseconds)
{
    const struct recorded_trace *busiest = NULL;
    for (size_t i = 0; i < drain->count; i++)
        if (trace_recorder_link(drain->sources[i].trace) &&
            (!busiest || drain->sources[i].last_bytes >= busiest->last_bytes))
            busiest = &drain->sources[i];
    if (busiest)
        wake_recorder_sleep(trace_recorder_link(busiest->trace), milliseconds);
    else
        poll(NULL, 0, (int)milliseconds);
}

void drain_find_survivors(struct drain *drain)
{
    for (size_t i = 0; i < drain->count; i++)
        if (drain->sources[i].own && trace_is_running(drain->sources[i].trace))
            drain->summary.outlived = true;
}

/* A program that floods its trace never lets it run empty, but it holds no more than its pool. */
void drain_finish(struct drain *drain)
{
    for (struct recorded_trace *source = drain->sources; source < drain->sources + drain->count;
         source++) {
        const struct wake_geometry *geometry = &trace_identity(source->trace)->geometry;
        source->allowance = (uint64_t)geometry->unit_size * geometry->unit_count;
    }
    while (drain->count)
        drain_pass(drain);
    if (drain->trigger && drain->serial)
        trigger_finish(drain->trigger);
}
