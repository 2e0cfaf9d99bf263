#include "tool/commands/save/saved_runs.h"

#include "lib/os/clock.h"
#include "tool/base/tree.h"
#include "tool/sources/archive/archive.h"
#include "tool/sources/core/core.h"
#include "tool/sources/trace/trace.h"
#include "tool/system/proc.h"
#include "tool/targets/run_stacks.h"
#include "tool/unwind/stacks_codec.h"

/* More threads than this share streams, which costs only room. */
enum { STREAMS_OF_A_RUN = 4096, STREAMS_BETWEEN_TRACES = 61 };

struct saved_run {
    struct target *main;
    size_t first, count; /* its traces among the targets; none for a member of an archive */
    uint32_t live_pid;
    bool is_wanted;
};

struct saved_source {
    uint64_t address;
    size_t place; /* among the targets */
    size_t run;   /* for an archive with members: the first of those, after which it comes itself */
};

static void add_run(struct saved_runs *saved, struct saved_run run)
{
    saved->runs = must_grow(saved->runs, &saved->capacity, saved->count + 1, sizeof run);
    saved->runs[saved->count++] = run;
}

/* A collector's archive may tell of a great many runs, so only those with events are kept. */
static void add_runs_at(struct saved_runs *saved, size_t first, size_t count)
{
    struct target *target = saved->targets->items[first];
    size_t members = archive_member_count(target);
    for (size_t i = first; i < first + count; i++)
        saved->sources[i] =
            (struct saved_source){(uintptr_t)saved->targets->items[i], i, saved->count};
    for (size_t i = 0; i < members; i++) {
        struct target *member = archive_member_at(target, i);
        add_run(saved, (struct saved_run){.main = member, .is_wanted = member->program.saved_ns});
    }
    add_run(saved, (struct saved_run){target, first, count, 0, !members});
}

void saved_runs_list(struct saved_runs *saved, const struct targets *targets)
{
    *saved = (struct saved_runs){.targets = targets, .shares_counter = true};
    saved->sources = must_allocate(targets->count, sizeof *saved->sources);
    for (size_t i = 0, count = 0; i < targets->count; i += count) {
        count = targets_run_length(targets, i);
        add_runs_at(saved, i, count);
    }
    for (size_t i = 0; i < targets->count; i++)
        saved->shares_counter &= targets->items[i]->counter_id == targets->items[0]->counter_id;
    qsort(saved->sources, targets->count, sizeof *saved->sources, by_first_number);
}

void saved_runs_free(struct saved_runs *saved)
{
    free(saved->runs);
    free(saved->sources);
}

static bool runs_process(const struct saved_runs *saved, const struct saved_run *run, uint32_t pid)
{
    for (size_t i = run->first; i < run->first + run->count; i++) {
        struct target *target = saved->targets->items[i];
        if (target->kind == &trace_kind && target->program.state == STATE_RUNNING &&
            trace_has_member(target, pid))
            return true;
    }
    return false;
}

void saved_runs_want_stacks(struct saved_runs *saved, const char *word)
{
    uint32_t pid = target_word_read(word).pid;
    for (size_t i = 0; pid && i < saved->count; i++)
        if (runs_process(saved, &saved->runs[i], pid) && proc_is_alive(pid))
            saved->runs[i].live_pid = pid;
}

struct event_place saved_runs_place(struct saved_runs *saved, struct target *source,
                                    const struct event *event)
{
    uint64_t address = (uintptr_t)source;
    const struct saved_source *found =
        bsearch(&address, saved->sources, saved->targets->count, sizeof *found, by_first_number);
    size_t run = found->run + archive_member_index(source, event);
    size_t stream = (found->place * STREAMS_BETWEEN_TRACES + event->origin) % STREAMS_OF_A_RUN;
    saved->runs[run].is_wanted = true;
    return (struct event_place){
        .stream = (uint32_t)(run * STREAMS_OF_A_RUN + stream),
        .program = target_program_name(source, event),
        .keeps_counter =
            found->place == 0 ||
            (source->counter_id && source->counter_id == saved->targets->items[0]->counter_id),
    };
}

static struct member describe(const struct saved_runs *saved, const struct saved_run *run)
{
    const struct member *earlier = target_member(run->main);
    struct member member = earlier ? *earlier : (struct member){.command = ""};
    member.program = run->main->program;
    member.crashes = (struct byte_cursor){0};
    member.first_stream = (uint32_t)((size_t)(run - saved->runs) * STREAMS_OF_A_RUN);
    member.stream_count = STREAMS_OF_A_RUN;
    if (!member.program.saved_ns)
        member.program.saved_ns = wake_wall_ns();
    if (run->main->kind == &trace_kind)
        member.program.state = targets_run_state(saved->targets, run->first);
    if (run->main->kind == &core_kind) {
        member.is_core = true;
        member.lacks_trace = !core_has_trace(run->main);
        member.command = core_dump(run->main)->command_line;
    }
    return member;
}

static void write_run(const struct saved_runs *saved, const struct saved_run *run,
                      struct archive_writer *writer, const struct binary_search *search)
{
    struct member member = describe(saved, run);
    struct stacks stacks = {0};
    WAKE_SCOPED_BUFFER stored = {0};
    if (run->main->kind->crashes)
        run_stacks_add(&stacks, run->count ? saved->targets->items + run->first : &run->main,
                       run->count ? run->count : 1, run->live_pid, search);
    for (size_t i = 0; (stacks.count || run->live_pid) && i < stacks.note_count; i++)
        report(STATUS_DONE, "%s: %s", member.program.name, stacks.notes[i]);
    stacks_write(&stacks, &stored);
    stacks_free(&stacks);
    member.stacks = (struct byte_cursor){(const uint8_t *)stored.data, stored.length, false};
    archive_add_member(writer, &member);
}

/* With no host of its own, an archive gives each event that of its member. */
static struct program describe_whole(const struct saved_runs *saved)
{
    struct program whole = saved->targets->items[0]->program;
    for (size_t i = 0; i < saved->count; i++)
        if (strcmp(saved->runs[i].main->program.host, whole.host) != 0)
            whole.host = "";
    whole.counter_id = saved->shares_counter ? saved->targets->items[0]->counter_id : 0;
    return whole;
}

void saved_runs_write(const struct saved_runs *saved, struct archive_writer *writer,
                      const struct binary_search *search)
{
    struct program whole = describe_whole(saved);
    archive_set_program(writer, &whole);
    for (size_t i = 0; i < saved->count; i++)
        if (saved->runs[i].is_wanted)
            write_run(saved, &saved->runs[i], writer, search);
}
