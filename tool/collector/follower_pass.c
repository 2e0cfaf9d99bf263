/* Moves what is new in the followed traces into the archive, in order of time. */
#include <stdlib.h>

#include "tool/archive/member.h"
#include "tool/archive/overlap.h"
#include "tool/base/stopwatch.h"
#include "tool/collector/follower.h"
#include "tool/sources/trace/trace.h"

enum {
    /* Longer than a segment of the clock, each of which shows in trace_activity. */
    BUSY_MS = 300,
    CHECK_LIFE_MS = 3000,
    /* Calls that a limit holds back, and a writer that was held up, leave no sign of activity. */
    COLLECT_ANYWAY_MS = 60000,
    SHARES_MAX = 64,
};

void follower_open_trace(struct follower *follower, struct trace_place *place, const char *path,
                         int fd)
{
    struct target *trace = NULL;
    follower->crash_hint->reading = place->id;
    if (trace_open_to_look(path, fd, &trace) != STATUS_DONE) {
        follower_note(follower, "the trace of %s (pid %u) cannot be read", place->name, place->pid);
        place_finish(place);
        follower->crash_hint->reading = 0;
        return;
    }
    trace->kind->start(trace, &(struct reading){.follow = true, .counts_streams = true});
    if (!follower->has_time_base)
        follower->time_base = time_base_read(trace_identity(trace)->counter_kind);
    follower->has_time_base = place->is_open = true;
    follower->traces = must_grow(follower->traces, &follower->capacity, follower->count + 1,
                                 sizeof *follower->traces);
    follower->traces[follower->count++] = (struct followed){
        .trace = trace,
        .place = place,
        .source = {.sites = trace_site_table(trace),
                   .program = &trace->program,
                   .first_stream = first_stream_of(place)},
        .horizon = UINT64_MAX,
    };
    follower->crash_hint->reading = 0;
}

static void notice_children(struct follower *follower, const struct followed *followed)
{
    follower->must_look |=
        trace_extra(followed->trace)->parted_children != followed->parted_children;
}

static bool may_have_news(struct follower *follower, struct followed *followed, uint64_t now)
{
    uint64_t activity = trace_activity(followed->trace);
    if (activity != followed->activity)
        followed->busy_until_ms = now + BUSY_MS;
    followed->activity = activity;
    if (now <= followed->busy_until_ms || followed->horizon != UINT64_MAX ||
        now - followed->collected_ms >= COLLECT_ANYWAY_MS)
        return true;
    if (now - followed->checked_ms < CHECK_LIFE_MS)
        return false;
    followed->checked_ms = now;
    notice_children(follower, followed);
    return !trace_is_running(followed->trace);
}

/* A trace on a disk may be of an earlier boot. */
static bool shares_counter(const struct follower *follower, struct target *trace)
{
    static uint8_t boot_id[WAKE_BOOT_ID_SIZE];
    static bool is_known;
    if (!is_known)
        wake_boot_id(boot_id);
    is_known = true;
    return trace_identity(trace)->counter_kind == follower->time_base.counter_kind &&
           trace->counter_id == counter_id_of(boot_id, follower->time_base.counter_kind);
}

static size_t collect(struct follower *follower, struct followed *followed, size_t wanted,
                      uint64_t now)
{
    struct batch *batch = &followed->batch;
    if (trace_claims_too_much(followed->trace)) {
        follower_note(follower,
                      "the trace of %s (pid %u) claims more than it holds, and is left out",
                      followed->place->name, followed->place->pid);
        followed->has_ended = true;
        followed->horizon = UINT64_MAX;
        return 0;
    }
    followed->has_ended = trace_collect(followed->trace, batch, wanted) == NEXT_END;
    trace_release_pages(followed->trace);
    notice_children(follower, followed);
    followed->collected_ms = followed->checked_ms = now;
    size_t bytes = batch->word_count * sizeof(uint64_t);
    if (!shares_counter(follower, followed->trace)) {
        batch_rebase(batch, &follower->time_base, &follower->spare);
        batch_swap(batch, &follower->spare);
    }
    batch_place_notices(batch, &follower->time_base, followed->source.last_counter);
    followed->horizon = trace_has_backlog(followed->trace) ? batch_last_counter(batch) : UINT64_MAX;
    if (bytes || followed->trace->program.state != STATE_RUNNING)
        followed->busy_until_ms = now + BUSY_MS;
    place_trim_batch(followed->place, batch);
    return bytes;
}

static void describe_sites(struct follower *follower, struct followed *followed)
{
    struct site_list list = {0};
    if (followed->trace->kind->sites(followed->trace, &list) == STATUS_DONE)
        archive_add_sites(follower->writer, &list);
    followed->is_described = true;
}

/*
 * A restart needs the file that a checkpoint points into, which --keep may remove once it is full.
 */
static void store(struct follower *follower, struct followed *followed, uint64_t horizon)
{
    if (!followed->is_described)
        describe_sites(follower, followed);
    batch_split(&followed->batch, followed->horizon > horizon ? horizon : UINT64_MAX,
                &follower->spare);
    archive_add_batch(follower->writer, &followed->source, &followed->batch);
    place_count_batch(followed->place, &followed->batch);
    follower->has_moved |= !batch_is_empty(&followed->batch);
    batch_free(&followed->batch);
    if (!batch_is_empty(&follower->spare))
        batch_swap(&followed->batch, &follower->spare);
    if (archive_position(follower->writer).part != follower->saved_part)
        follower_save(follower);
}

static void add_crash(void *out, const void *body, size_t size)
{
    put_number(out, size);
    put_bytes(out, body, size);
}

/* A forked child that calls `_exit` or `exec` looks dead, so only its crash counts. */
static void describe_death(struct follower *follower, const struct followed *followed)
{
    struct target *trace = followed->trace;
    WAKE_SCOPED_BUFFER crashes = {0};
    trace->kind->crashes(trace, add_crash, &crashes);
    if (!crashes.length && (trace->program.state != STATE_DIED ||
                            (trace_extra(trace)->parent_trace && !trace->program.signal)))
        return;
    archive_add_member(follower->writer,
                       &(struct member){
                           .program = trace->program,
                           .first_stream = followed->source.first_stream,
                           .stream_count = trace_stream_count(trace),
                           .command = "",
                           .crashes = {(const uint8_t *)crashes.data, crashes.length, false},
                       });
}

static void release(struct followed *followed)
{
    followed->trace->kind->close(followed->trace);
    followed->place->is_open = false;
    source_trace_free(&followed->source);
    batch_free(&followed->batch);
}

static void retire_ended(struct follower *follower)
{
    size_t kept = 0;
    for (size_t i = 0; i < follower->count; i++) {
        struct followed *followed = &follower->traces[i];
        if (!followed->has_ended || !batch_is_empty(&followed->batch)) {
            follower->traces[kept++] = *followed;
            continue;
        }
        follower->crash_hint->reading = followed->place->id;
        if (followed->trace->damaged)
            follower_note(follower,
                          "the trace of %s (pid %u) was damaged, so records may be missing",
                          followed->place->name, followed->place->pid);
        describe_death(follower, followed);
        place_finish(followed->place);
        release(followed);
        follower->has_moved = follower->must_look = true;
    }
    follower->count = kept;
}

/* While many are behind, each gives a little, since it must wait for the one that is furthest. */
static size_t bytes_for_each(const struct follower *follower)
{
    size_t shares = follower->behind;
    for (size_t i = 0; i < follower->count; i++)
        shares += !follower->traces[i].collected_ms;
    shares = shares < SHARES_MAX ? shares : SHARES_MAX;
    return archive_batch_size(follower->writer) / (shares ? shares : 1);
}

size_t follower_pass(struct follower *follower, bool all)
{
    struct followed *first = follower->traces;
    size_t wanted = bytes_for_each(follower), most = 0;
    uint64_t horizon = UINT64_MAX, now = monotonic_ms();
    follower->behind = 0;
    for (size_t i = 0; i < follower->count; i++) {
        follower->crash_hint->reading = first[i].place->id;
        if (batch_is_empty(&first[i].batch) && (may_have_news(follower, &first[i], now) || all)) {
            size_t bytes = collect(follower, &first[i], wanted, now);
            most = bytes > most ? bytes : most;
        }
        follower->behind += first[i].horizon != UINT64_MAX;
        horizon = first[i].horizon < horizon ? first[i].horizon : horizon;
    }
    if (follower->behind)
        archive_hurry(follower->writer);
    for (size_t i = 0; i < follower->count; i++) {
        follower->crash_hint->reading = first[i].place->id;
        if (!batch_is_empty(&first[i].batch) || first[i].batch.words || !first[i].is_described)
            store(follower, &first[i], horizon);
    }
    retire_ended(follower);
    follower->crash_hint->reading = 0;
    return most;
}

void follower_close_traces(struct follower *follower)
{
    for (size_t i = 0; i < follower->count; i++)
        release(&follower->traces[i]);
    free(follower->traces);
    batch_free(&follower->spare);
}
