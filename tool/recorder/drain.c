#include "tool/recorder/drain.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/format/clock.h"
#include "lib/format/folder.h"
#include "lib/format/recorder.h"
#include "lib/os/new_file.h"
#include "tool/archive/overlap.h"
#include "tool/recorder/recorded_trace.h"
#include "tool/sources/trace/trace.h"
#include "tool/system/descriptors.h"

enum {
    SPARE_DESCRIPTORS = 16,
    DESCRIPTORS_FOR_A_TRACE = 2,
    SOURCES_MAX = 4096,
    SHARES_MAX = 16,
    /* A burst that is small beside its pool makes no writer wait, and can be packed with care. */
    POOL_SHARE_FOR_HURRY = 8,
    AMPLE_ROOM = 64 << 20,
};

void drain_open(struct drain *drain, const struct recorded_process *process, enum drain_mode mode)
{
    uint64_t files = descriptors_raise_limit();
    uint64_t usable = files > SPARE_DESCRIPTORS ? files - SPARE_DESCRIPTORS : 0;
    uint64_t limit = 1 + usable / DESCRIPTORS_FOR_A_TRACE;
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

static bool is_daemon(const struct drain *drain, const struct recorded_trace *source)
{
    return source->own && drain->summary.outlived && !recorded_process_exit_status(drain->process);
}

static void describe(struct drain *drain, struct recorded_trace *source)
{
    struct site_list list = {0};
    if (trace_identity(source->trace)->counter_kind == drain->time_base.counter_kind)
        drain->summary.counter_id = source->trace->counter_id;
    if (source->trace->kind->sites(source->trace, &list) == STATUS_DONE)
        archive_add_sites(drain->summary.writer, &list);
    if (!source->is_child)
        run_summary_meet(&drain->summary, source->trace, source->own);
    else if (source->ended && is_daemon(drain, source))
        run_summary_meet_daemon(&drain->summary, source->trace);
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

static uint64_t pool_bytes(const struct recorded_trace *source)
{
    const struct wake_geometry *geometry = &trace_identity(source->trace)->geometry;
    return (uint64_t)geometry->unit_size * geometry->unit_count;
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
    source->bytes_behind = behind ? source->bytes_behind + bytes : 0;
    if (source->bytes_behind > pool_bytes(source) / POOL_SHARE_FOR_HURRY)
        archive_hurry(drain->summary.writer);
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
    bool counts = source->is_child ? is_daemon(drain, source) : !is_watched;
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
         source++)
        source->allowance = pool_bytes(source);
    while (drain->count)
        drain_pass(drain);
    if (drain->trigger && drain->serial)
        trigger_finish(drain->trigger);
}
