#include "tool/commands/postmortem/gather.h"

#include <inttypes.h>

#include "lib/os/clock.h"
#include "tool/base/tree.h"
#include "tool/commands/postmortem/clues.h"
#include "tool/commands/postmortem/order.h"
#include "tool/sources/archive/archive.h"
#include "tool/sources/core/core.h"
#include "tool/sources/trace/trace.h"
#include "tool/targets/run_stacks.h"

/* A thread that records this long after its handler was given a signal has recovered. */
#define RECOVERY_NS (10 * WAKE_NS_PER_S)

enum { VANISHED_NOTES_MAX = 8 };

static struct thread_info *thread_info_of(struct postmortem *postmortem, uint32_t pid, uint32_t tid)
{
    static const struct thread_state unknown;
    struct thread_info key;
    key.pid = pid;
    key.tid = tid;
    struct thread_info *info = tree_find(&postmortem->by_thread, &key, by_thread_id);
    if (info)
        return info;
    info = must_allocate(1, sizeof *info);
    *info = (struct thread_info){
        .pid = pid, .tid = tid, .state = &unknown, .records.keep = postmortem->settings->records};
    postmortem->threads = must_grow(postmortem->threads, &postmortem->capacity,
                                    postmortem->count + 1, sizeof(struct thread_info *));
    postmortem->threads[postmortem->count++] = info;
    return tree_add(&postmortem->by_thread, info, by_thread_id);
}

static void take_event(struct postmortem *postmortem, struct target *target,
                       const struct event *event)
{
    if (event_is_record(event)) {
        struct thread_info *info = thread_info_of(postmortem, event->entry.pid, event->entry.tid);
        last_records_add(&info->records, event, target);
        info->last_ns = event->entry.ns;
        postmortem->records++;
    } else if (event->kind == EVENT_LOST || event->kind == EVENT_SKIPPED) {
        postmortem->lost += event->kind == EVENT_LOST ? event->count : 0;
        if (event->entry.ns > postmortem->whole_since_ns)
            postmortem->whole_since_ns = event->entry.ns;
    } else if (event->kind == EVENT_END && event->text && target == postmortem->targets[0]) {
        free(postmortem->ending);
        postmortem->ending = must_copy(event->text);
    }
}

static void count_skipped(void *context, uint32_t pid, uint32_t tid, uint64_t records)
{
    struct postmortem *postmortem = context;
    thread_info_of(postmortem, pid, tid)->records.skipped += records;
    postmortem->records += records;
}

static enum status read_events(struct postmortem *postmortem, struct target *target)
{
    struct event event;
    size_t keep = postmortem->settings->records;
    struct reading reading = {
        .thread_tail = keep ? keep : 1, .count_skipped = count_skipped, .context = postmortem};
    enum status status = target->kind->start(target, &reading);
    while (status == STATUS_DONE && target->kind->next(target, &event) == NEXT_EVENT)
        take_event(postmortem, target, &event);
    return status;
}

/* A handler that jumps out leaves its signal in the trace, as one that ends the process does. */
static bool has_recovered(const struct postmortem *postmortem, const struct thread_state *state)
{
    struct thread_info key = {.pid = state->pid, .tid = state->tid};
    const struct thread_info *info = tree_find(&postmortem->by_thread, &key, by_thread_id);
    return !state->fatal.fault.signal &&
           ((info && info->last_ns > state->handled.ns + RECOVERY_NS) ||
            (postmortem->now_ns && (state->in_core || state->pid == postmortem->program.pid)));
}

static void add_states(struct postmortem *postmortem)
{
    for (size_t i = 0; i < postmortem->stacks.count; i++) {
        struct thread_state *state = &postmortem->stacks.threads[i];
        if (state->handled.fault.signal && has_recovered(postmortem, state)) {
            state->handled = (struct taken_signal){0};
            state->machine = 0;
        }
        if (state->in_core || thread_took_signal(state))
            thread_info_of(postmortem, state->pid, state->tid)->state = state;
    }
}

static bool has_crash_of(const struct postmortem *postmortem, uint32_t pid)
{
    for (size_t i = 0; i < postmortem->stacks.count; i++)
        if (postmortem->stacks.threads[i].pid == pid &&
            thread_took_signal(&postmortem->stacks.threads[i]))
            return true;
    return false;
}

/* The run's own end is that of its main process, which would hide a child's. */
static void note_vanished_children(struct postmortem *postmortem)
{
    size_t found = 0;
    for (size_t i = 0; i < postmortem->target_count; i++) {
        struct target *target = postmortem->targets[i];
        uint32_t pids[2 * VANISHED_NOTES_MAX];
        size_t count = target->kind == &trace_kind
                           ? trace_vanished_members(target, pids, sizeof pids / sizeof *pids)
                           : 0;
        for (size_t j = 0; j < count; j++)
            if (pids[j] != postmortem->program.pid && !has_crash_of(postmortem, pids[j]) &&
                found++ < VANISHED_NOTES_MAX)
                stacks_add_note(&postmortem->stacks,
                                "process %" PRIu32
                                " was not seen to exit: it died, or called exec or _exit",
                                pids[j]);
    }
    if (found > VANISHED_NOTES_MAX)
        stacks_add_note(&postmortem->stacks, "more processes were not seen to exit");
}

static void describe_program(struct postmortem *postmortem)
{
    const struct thread_state *first = postmortem->stacks.threads;
    if (postmortem->target_count)
        postmortem->program = postmortem->targets[0]->program;
    else
        postmortem->program = (struct program){.name = first && first->name ? first->name : "?",
                                               .host = "",
                                               .executable = "",
                                               .pid = postmortem->settings->live_pid,
                                               .state = STATE_RUNNING};
}

static void describe_source(struct postmortem *postmortem, const struct target *target)
{
    const struct member *member = target_member(target);
    if (member) {
        postmortem->is_core = member->is_core;
        postmortem->has_trace = !member->lacks_trace;
        postmortem->command = member->command;
    } else if (target->kind == &core_kind) {
        postmortem->is_core = true;
        postmortem->has_trace = core_has_trace(target);
        postmortem->command = core_dump(target)->command_line;
    }
}

enum status postmortem_gather(struct postmortem *postmortem)
{
    const struct postmortem_settings *settings = postmortem->settings;
    enum status status = STATUS_DONE;
    postmortem->has_trace = postmortem->target_count > 0;
    postmortem->command = "";
    if (postmortem->target_count)
        describe_source(postmortem, postmortem->targets[0]);
    for (size_t i = 0; postmortem->has_trace && i < postmortem->target_count && !status; i++)
        status = read_events(postmortem, postmortem->targets[i]);
    uint64_t read_ns = wake_wall_ns();
    run_stacks_add(&postmortem->stacks, postmortem->targets, postmortem->target_count,
                   settings->live_pid, &settings->search);
    describe_program(postmortem);
    if (postmortem->program.state == STATE_RUNNING || settings->live_pid)
        postmortem->now_ns = postmortem->program.saved_ns ? postmortem->program.saved_ns : read_ns;
    add_states(postmortem);
    note_vanished_children(postmortem);
    order_threads(postmortem);
    if (postmortem->has_trace && status == STATUS_DONE)
        find_clues(postmortem);
    return status;
}

static void thread_info_free(void *element)
{
    struct thread_info *info = element;
    for (size_t i = 0; i < info->clue_count; i++)
        last_records_free(&info->clues[i].records);
    free(info->clues);
    last_records_free(&info->records);
    free(info);
}

void postmortem_free(struct postmortem *postmortem)
{
    tdestroy(postmortem->by_thread, thread_info_free);
    stacks_free(&postmortem->stacks);
    free(postmortem->threads);
    free(postmortem->ending);
}
