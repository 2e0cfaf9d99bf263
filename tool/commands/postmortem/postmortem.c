#include <stdio.h>
#include <stdlib.h>

#include "tool/base/count.h"
#include "tool/cli/binary_options.h"
#include "tool/cli/command.h"
#include "tool/commands/postmortem/gather.h"
#include "tool/commands/postmortem/print.h"
#include "tool/sources/archive/archive.h"
#include "tool/system/proc.h"
#include "tool/targets/resolve.h"

enum { DEFAULT_RECORDS = 10 };

static enum status examine(struct target *const *run, size_t count, enum run_state state,
                           const struct postmortem_settings *settings)
{
    if (count && (!run[0]->kind->start || !run[0]->kind->crashes))
        return report(STATUS_REFUSED, "%s: is %s; postmortem takes a trace, an archive or a core",
                      run[0]->path, run[0]->kind->noun);
    struct postmortem postmortem = {.settings = settings, .targets = run, .target_count = count};
    enum status status = postmortem_gather(&postmortem);
    if (count && run[0]->program.run_id && !postmortem.is_core)
        postmortem.program.state = state;
    if (settings->json) {
        print_json(&postmortem);
    } else {
        print_head(&postmortem);
        print_threads(&postmortem);
        print_next_steps(&postmortem);
    }
    if (count == 0 && postmortem.count == 0)
        status = STATUS_NO_MATCH;
    postmortem_free(&postmortem);
    return status;
}

/* One with no process or state stands for events alone, such as the kernel's. */
static bool is_worth_examining(struct target *archive, size_t index)
{
    const struct program *program = &archive_member_at(archive, index)->program;
    return program->pid || program->state != STATE_NONE || archive_member_count(archive) == 1;
}

static enum status examine_members(struct target *archive,
                                   const struct postmortem_settings *settings)
{
    enum status status = STATUS_DONE;
    for (size_t i = 0, shown = 0; i < archive_member_count(archive) && status == STATUS_DONE; i++) {
        struct target *member = archive_member_at(archive, i);
        if (!is_worth_examining(archive, i))
            continue;
        if (shown++ && !settings->json)
            putchar('\n');
        status = examine(&member, 1, member->program.state, settings);
        archive->damaged |= member->damaged;
    }
    return status;
}

static enum status examine_runs(struct targets *targets, struct postmortem_settings *settings)
{
    enum status status = targets->count ? STATUS_DONE : examine(NULL, 0, STATE_NONE, settings);
    for (size_t i = 0, count = 0; i < targets->count && status == STATUS_DONE; i += count) {
        if (i && !settings->json)
            putchar('\n');
        count = targets_run_length(targets, i);
        status = archive_member_count(targets->items[i])
                     ? examine_members(targets->items[i], settings)
                     : examine(targets->items + i, count, targets_run_state(targets, i), settings);
        settings->live_pid = 0;
    }
    return status;
}

/* 0 unless the word is the pid of a live process. One that has ended may have had that pid too. */
static uint32_t live_pid_of(const char *word, const struct targets *targets)
{
    uint32_t pid = word ? target_word_read(word).pid : 0;
    bool runs = targets->count == 0;
    for (size_t i = 0; i < targets->count; i++)
        runs |= targets->items[i]->program.state != STATE_EXITED &&
                targets->items[i]->program.state != STATE_DIED;
    return runs && proc_is_alive(pid) ? pid : 0;
}

static enum status read_settings(const struct arguments *arguments,
                                 struct postmortem_settings *settings)
{
    const char *records = option_value(arguments, "records");
    uint64_t count = DEFAULT_RECORDS;
    if (records && !parse_count(records, strlen(records), SIZE_MAX, &count))
        return report(STATUS_REFUSED, "-n takes a number of records, not `%s`", records);
    *settings = (struct postmortem_settings){
        .records = (size_t)count,
        .all_frames = option_given(arguments, "all-frames"),
        .all_threads = option_given(arguments, "all-threads"),
        .json = option_given(arguments, "json"),
    };
    return binary_options_parse(&settings->search, arguments);
}

/* A supervisor restarts what has crashed, so the newest run of a name may not be the wanted one. */
static void find_earlier_death(const char *word, const struct targets *targets,
                               struct postmortem_settings *settings)
{
    SCOPED_TARGETS death = {0};
    if (!word || !targets->count || targets_run_state(targets, 0) == STATE_DIED ||
        !targets_add_earlier_death(&death, word))
        return;
    settings->earlier_death.pid = death.items[0]->program.pid;
    settings->earlier_death.active_ns = death.items[0]->program.active_ns;
}

static int run_postmortem(const struct arguments *arguments)
{
    SCOPED_TARGETS targets = {0};
    struct postmortem_settings settings = {0};
    enum status status = read_settings(arguments, &settings);
    if (status == STATUS_DONE)
        status = targets_add(&targets, arguments->operands[0]);
    if (status <= STATUS_NO_MATCH)
        settings.live_pid = live_pid_of(arguments->operands[0], &targets);
    if (status == STATUS_DONE)
        find_earlier_death(arguments->operands[0], &targets, &settings);
    if (status == STATUS_DONE || settings.live_pid)
        status = examine_runs(&targets, &settings);
    return (int)targets_status(&targets, status);
}

const struct command postmortem_command = {
    .name = "postmortem",
    .operands = "[TARGET]",
    .summary = "explain a crash or a hang, with each thread's stack and last records",
    .details = "TARGET is a core file, a trace, an archive, a pid or a program's name; without\n"
               "one the newest trace is taken. A core may be the kernel's or gcore's, cut short\n"
               "or compressed, and need not hold a trace.\n"
               "\n"
               "A core gives the stack of every thread. So does the pid of a live process, which\n"
               "is stopped for a moment and then goes on. A trace gives the stack of a crash, if\n"
               "the program ran with WAKELOG_CRASH=1 or called wake_catch_crashes().\n"
               "\n"
               "A thread that crashed comes first, with its registers and the records that\n"
               "mention an address in them. A deadlock of pthread mutexes is named at the top.\n"
               "Threads with the same stack share one copy of it.\n"
               "\n"
               "Names and lines come from the executable and its libraries, or their debug files\n"
               "under /usr/lib/debug. A file with the wrong build id is reported and never used.\n"
               "With --binary, PATH is tried first: as a program or debug file, as a folder that\n"
               "holds them, and as the root of another system. Only --debuginfod goes online.\n"
               "\n"
               "Examples:\n"
               "  wakelog postmortem\n"
               "  wakelog postmortem 4711\n"
               "  wakelog postmortem -n 50 ./core\n"
               "  wakelog postmortem --json --binary releases/1.4 ./core.zst\n",
    .options =
        (const struct command_option[]){
            {"records", 'n', "N", "show the last N records of each thread (default 10)"},
            BINARY_OPTIONS,
            {"all-frames", 0, NULL, "do not leave out the middle of a deep stack"},
            {"all-threads", 0, NULL, "show the records of all the threads that share a stack"},
            {"json", 0, NULL, "print each run as one line of JSON"},
            {0},
        },
    .max_operands = 1,
    .run = run_postmortem,
};
