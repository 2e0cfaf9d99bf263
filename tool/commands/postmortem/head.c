#include "tool/commands/postmortem/print.h"

#include <inttypes.h>
#include <stdio.h>

#include "tool/base/duration.h"
#include "tool/commands/postmortem/words.h"

static void print_program(const struct postmortem *postmortem)
{
    const struct program *program = &postmortem->program;
    struct build_id id = build_id_from(program->build_id, program->build_id_length);
    char text[2 * BUILD_ID_MAX + 1];
    if (program->pid)
        say(stdout, "program     %s, pid %" PRIu32 "%s%s", program->name, program->pid,
            *program->host ? " on " : "", program->host);
    if (postmortem->target_count)
        say(stdout, "executable  %s", *program->executable ? program->executable : "not known");
    if (id.length)
        say(stdout, "build id    %s", build_id_text(&id, text));
    if (*postmortem->command)
        say(stdout, "command     %s", postmortem->command);
}

static void print_record_counts(const struct postmortem *postmortem)
{
    size_t count = postmortem->target_count;
    const char *path = count ? postmortem->targets[0]->path : "the process";
    char more[64] = "";
    if (count > 1)
        snprintf(more, sizeof more, " and %zu more trace%s", count - 1, count > 2 ? "s" : "");
    if (postmortem->has_trace)
        say(stdout, "records     %" PRIu64 " kept and %" PRIu64 " lost, in %s%s",
            postmortem->records, postmortem->lost, path, more);
    else
        say(stdout, "records     none: %s holds no trace", path);
}

/* An idle thread's old records make the history look longer than it is. */
static void print_history(const struct postmortem *postmortem)
{
    uint64_t since_ns = postmortem->whole_since_ns, last_ns = since_ns;
    if (!since_ns)
        return;
    for (size_t i = 0; i < postmortem->count; i++)
        if (postmortem->threads[i]->last_ns > last_ns)
            last_ns = postmortem->threads[i]->last_ns;
    char text[PHRASE_SIZE];
    WAKE_SCOPED_BUFFER span = {0};
    duration_add(&span, last_ns - since_ns);
    if (last_ns > since_ns)
        say(stdout, "history     whole since %s, which is %s before the last record",
            time_text(since_ns, text), wake_buffer_text(&span));
    else
        say(stdout, "history     records may be missing up to %s", time_text(since_ns, text));
}

static void print_deadlock(const struct thread_info *first)
{
    char text[PHRASE_SIZE];
    const struct thread_info *info = first;
    do {
        say(stdout, "%-11s thread %" PRIu32 " %s", info == first ? "deadlock" : "", info->tid,
            wait_text(info->state, text));
        info = info->holder;
    } while (info != first);
}

static void print_earlier_death(const struct postmortem_settings *settings)
{
    char text[PHRASE_SIZE];
    if (settings->earlier_death.pid)
        say(stdout,
            "note        an earlier run died, and last showed life at %s: "
            "wakelog postmortem %" PRIu32,
            time_text(settings->earlier_death.active_ns, text), settings->earlier_death.pid);
}

void print_head(const struct postmortem *postmortem)
{
    char text[PHRASE_SIZE];
    print_program(postmortem);
    if (postmortem->program.start_ns)
        say(stdout, "start       %s", time_text(postmortem->program.start_ns, text));
    say(stdout, "end         %s", ending_text(postmortem, text));
    if (postmortem->program.saved_ns)
        say(stdout, "saved       %s", time_text(postmortem->program.saved_ns, text));
    print_record_counts(postmortem);
    print_history(postmortem);
    print_earlier_death(postmortem->settings);
    for (size_t i = 0; i < postmortem->count; i++)
        if (postmortem->threads[i]->starts_cycle)
            print_deadlock(postmortem->threads[i]);
    for (size_t i = 0; i < postmortem->stacks.note_count; i++)
        say(stdout, "note        %s", postmortem->stacks.notes[i]);
}
