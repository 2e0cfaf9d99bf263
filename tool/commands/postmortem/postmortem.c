#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tool/cli/command.h"
#include "tool/commands/postmortem/print.h"
#include "tool/commands/postmortem/threads.h"
#include "tool/targets/resolve.h"
#include "tool/unwind/fault.h"

enum { DEFAULT_RECORDS = 10, TIME_TEXT_SIZE = 64 };

struct settings {
    size_t records;
    const char *binary;
    bool all_frames;
};

struct postmortem_report {
    const struct settings *settings;
    struct postmortem postmortem;
    struct unwinder *core; /* NULL unless the target is one */
    bool lacks_binary, has_stack;
};

static const char *time_text(uint64_t ns, char text[TIME_TEXT_SIZE])
{
    WAKE_SCOPED_BUFFER rendered = {0};
    wake_render_time(&rendered, ns);
    snprintf(text, TIME_TEXT_SIZE, "%s", wake_buffer_text(&rendered));
    return text;
}

static bool is_unusable(const struct binary *binary)
{
    return binary->verdict == BINARY_MISSING || binary->verdict == BINARY_MISMATCHED;
}

static void print_executable(struct postmortem_report *report)
{
    const struct program *program = &report->postmortem.target->program;
    const struct dump *dump = report->postmortem.dump;
    const struct snapshot_object *dumped = dump ? snapshot_executable(&dump->snapshot) : NULL;
    struct snapshot_object object = {
        .path = (char *)program->executable,
        .build_id = build_id_from(program->build_id, program->build_id_length),
        .is_executable = true,
        .deleted = dumped && dumped->deleted,
    };
    char id[2 * BUILD_ID_MAX + 1];
    print_line("executable  %s", *object.path ? object.path : "not known");
    if (object.build_id.length)
        print_line("build id    %s", build_id_text(&object.build_id, id));
    if (!*object.path)
        return;
    struct binary binary = binary_find(&object, report->settings->binary);
    print_binary_problem("            ", &object, &binary);
    report->lacks_binary |= is_unusable(&binary);
    binary_free(&binary);
}

/* The thread that took the signal which ended the program, or NULL. */
static const struct thread_info *crashed_thread(const struct postmortem *postmortem)
{
    int signal = postmortem->target->program.signal;
    const struct thread_info *first = postmortem->count ? postmortem->threads[0] : NULL;
    return first && signal && (first->took_signal || first->fatal.snapshot.fault.signal == signal)
               ? first
               : NULL;
}

/* A handler that raises the signal again leaves a core that has lost the address. */
static const struct fault *fault_of(const struct postmortem *postmortem,
                                    const struct thread_info *info)
{
    const struct fault *caught = &info->fatal.snapshot.fault;
    if (!postmortem->dump || !info->took_signal)
        return caught;
    const struct fault *dumped = &postmortem->dump->snapshot.fault;
    return caught->signal == dumped->signal && dumped->code <= 0 ? caught : dumped;
}

static void print_ending(const struct postmortem *postmortem)
{
    const struct program *program = &postmortem->target->program;
    const struct thread_info *info = crashed_thread(postmortem);
    char text[FAULT_TEXT_SIZE];
    if (info)
        print_line("end         died of %s, in thread %" PRIu32 "/%" PRIu32,
                   fault_text(fault_of(postmortem, info), text), info->pid, info->tid);
    else if (program->signal)
        print_line("end         died of %s",
                   fault_text(&(struct fault){.signal = program->signal}, text));
    else if (program->state == STATE_RUNNING)
        print_line("end         none yet: it is still running");
    else if (postmortem->ending)
        print_line("end         %s", postmortem->ending);
    else if (postmortem->dump && program->state == STATE_NONE)
        print_line("end         none: the core was taken while the program ran");
    else
        print_line("end         not known");
}

static void print_summary(struct postmortem_report *report)
{
    const struct postmortem *postmortem = &report->postmortem;
    const struct program *program = &postmortem->target->program;
    char time[TIME_TEXT_SIZE];
    if (program->pid)
        print_line("program     %s, pid %" PRIu32 "%s%s", program->name, program->pid,
                   *program->host ? " on " : "", program->host);
    print_executable(report);
    if (postmortem->dump && *postmortem->dump->command_line)
        print_line("command     %s", postmortem->dump->command_line);
    if (program->start_ns)
        print_line("start       %s", time_text(program->start_ns, time));
    print_ending(postmortem);
    if (postmortem->has_trace)
        print_line("records     %" PRIu64 " kept and %" PRIu64 " lost, in %s", postmortem->records,
                   postmortem->lost, postmortem->target->path);
    else
        print_line("records     none: %s holds no trace", postmortem->target->path);
}

/* The summary has covered the executable. */
static void print_library_problems(struct postmortem_report *report,
                                   const struct process_snapshot *snapshot,
                                   const struct unwinder *unwinder, const char *label)
{
    for (size_t i = 0; i < snapshot->object_count; i++) {
        const struct binary *binary = unwinder_binary(unwinder, i);
        if (strcmp(snapshot->objects[i].path, report->postmortem.target->program.executable) != 0)
            print_binary_problem(label, &snapshot->objects[i], binary);
        report->lacks_binary |= is_unusable(binary);
    }
}

static void print_caught_stack(struct postmortem_report *report,
                               const struct process_snapshot *snapshot)
{
    struct unwinder *unwinder = unwinder_open(snapshot, report->settings->binary);
    print_stack(unwinder, snapshot->threads, report->settings->all_frames);
    print_library_problems(report, snapshot, unwinder, "  ");
    unwinder_close(unwinder);
    report->has_stack = true;
}

static void print_heading(const struct postmortem *postmortem, const struct thread_info *info)
{
    const struct process_snapshot *handled = &info->handled.snapshot;
    const struct fault *fault = fault_of(postmortem, info);
    char text[FAULT_TEXT_SIZE];
    char time[TIME_TEXT_SIZE];
    bool overflow = info->fatal.snapshot.overflow || handled->overflow ||
                    (info->took_signal && postmortem->dump && postmortem->dump->snapshot.overflow);
    putchar('\n');
    print_line("thread %" PRIu32 "/%" PRIu32 "%s%s%s", info->pid, info->tid,
               fault->signal ? ": " : "", fault->signal ? fault_text(fault, text) : "",
               overflow ? " (stack overflow)" : "");
    if (info->handled.body)
        print_line("  at %s the program's own handler was given %s", time_text(handled->ns, time),
                   fault_text(&handled->fault, text));
}

static void print_records(const struct postmortem *postmortem, const struct thread_info *info)
{
    uint64_t count = info->record_count;
    uint64_t shown = count < postmortem->keep ? count : postmortem->keep;
    struct wake_stamp stamp = {0};
    WAKE_SCOPED_BUFFER line = {0};
    if (count == 0 && postmortem->has_trace)
        print_line("  no records");
    else if (shown)
        print_line("  records, the last %" PRIu64 " of %" PRIu64 ":", shown, count);
    for (uint64_t number = count - shown; number < count; number++) {
        line.length = 0;
        if (!event_add_line(&line, &info->ring[number % postmortem->keep].event, &stamp))
            report_damage(postmortem->target,
                          "a record of thread %" PRIu32 " does not fit its format", info->tid);
        fwrite(line.data, 1, line.length, stdout);
    }
}

static void print_thread(struct postmortem_report *report, const struct thread_info *info)
{
    print_heading(&report->postmortem, info);
    if (info->in_core)
        print_stack(report->core, info->in_core, report->settings->all_frames);
    else if (info->fatal.body)
        print_caught_stack(report, &info->fatal.snapshot);
    else if (info->handled.body)
        print_caught_stack(report, &info->handled.snapshot);
    print_records(&report->postmortem, info);
}

static void print_fix(const struct postmortem_report *report)
{
    const struct program *program = &report->postmortem.target->program;
    if (report->lacks_binary && (report->core || report->has_stack))
        puts("\nFor the missing names and lines, give the files that ran: --binary PATH.");
    if (report->core || program->state == STATE_EXITED)
        return;
    if (program->state == STATE_RUNNING)
        printf(
            "\nFor the stacks of a running program, take a core with `gcore PID` and give that to\n"
            "`wakelog postmortem`.\n");
    else if (report->has_stack)
        puts("\nFor the stack of every thread, allow a core with `ulimit -c unlimited` and give "
             "that\n"
             "to `wakelog postmortem`.");
    else
        puts(
            "\nNo stack was recorded. Next time set WAKELOG_CRASH=1 or call wake_catch_crashes(),\n"
            "for the signal and the stack of a crash; or allow a core with `ulimit -c unlimited`,\n"
            "for the stack of every thread. SIGKILL leaves neither: `wakelog record` notes it.");
}

static enum status examine(struct target *target, const struct settings *settings)
{
    if (!target->kind->start || !target->kind->crashes)
        return report(STATUS_REFUSED, "%s: is %s; postmortem takes a trace, an archive or a core",
                      target->path, target->kind->noun);
    struct postmortem_report report = {.settings = settings};
    const struct postmortem *postmortem = &report.postmortem;
    enum status status = postmortem_gather(&report.postmortem, target, settings->records);
    if (postmortem->dump)
        report.core = unwinder_open(&postmortem->dump->snapshot, settings->binary);
    print_summary(&report);
    for (size_t i = 0; i < postmortem->count; i++)
        print_thread(&report, postmortem->threads[i]);
    if (postmortem->dump)
        print_library_problems(&report, &postmortem->dump->snapshot, report.core, "note: ");
    print_fix(&report);
    if (report.core)
        unwinder_close(report.core);
    postmortem_free(&report.postmortem);
    return status;
}

static enum status read_settings(const struct arguments *arguments, struct settings *settings)
{
    const char *records = option_value(arguments, "records");
    *settings = (struct settings){DEFAULT_RECORDS, option_value(arguments, "binary"),
                                  option_given(arguments, "all-frames")};
    if (records && (!*records || records[strspn(records, "0123456789")]))
        return report(STATUS_REFUSED, "-n takes a number of records, not `%s`", records);
    if (records)
        settings->records = strtoull(records, NULL, 10);
    if (settings->binary && access(settings->binary, R_OK) != 0)
        return report(STATUS_REFUSED, "%s: %s", settings->binary, strerror(errno));
    return STATUS_DONE;
}

static int run_postmortem(const struct arguments *arguments)
{
    SCOPED_TARGETS targets = {0};
    struct settings settings;
    enum status status = read_settings(arguments, &settings);
    if (status == STATUS_DONE)
        status = targets_add(&targets, arguments->operands[0]);
    for (size_t i = 0; i < targets.count && status == STATUS_DONE; i++) {
        if (i)
            putchar('\n');
        status = examine(targets.items[i], &settings);
    }
    return (int)targets_status(&targets, status);
}

const struct command postmortem_command = {
    .name = "postmortem",
    .operands = "[TARGET]",
    .summary = "say how a program ended, with each thread's stack and last records",
    .details = "TARGET is a core file, a trace, an archive, a pid or a program's name; without\n"
               "one the newest trace is taken. A core may be the kernel's or gcore's, cut short\n"
               "or compressed with zstd, and need not hold a trace.\n"
               "\n"
               "The thread that took the signal comes first. A core gives the stack of every\n"
               "thread. A trace gives that of a crash, if the program ran with WAKELOG_CRASH=1\n"
               "or called wake_catch_crashes().\n"
               "\n"
               "Names and lines come from the executable and its libraries, or their debug files\n"
               "under /usr/lib/debug. A file with the wrong build id is reported and never used.\n"
               "With --binary, PATH is tried first: as the file itself, as a folder that holds\n"
               "it, and as the root of another system. Nothing is fetched from the network.\n"
               "\n"
               "Examples:\n"
               "  wakelog postmortem\n"
               "  wakelog postmortem -n 50 ./core\n"
               "  wakelog postmortem --binary releases/1.4 ./core.zst\n",
    .options =
        (const struct command_option[]){
            {"records", 'n', "N", "show the last N records of each thread (default 10)"},
            {"binary", 0, "PATH", "where the executable or libraries that ran are now"},
            {"all-frames", 0, NULL, "do not leave out the middle of a deep stack"},
            {0},
        },
    .max_operands = 1,
    .run = run_postmortem,
};
