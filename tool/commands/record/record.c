#include <stdint.h>

#include "tool/collector/collector.h"
#include "tool/commands/record/options.h"
#include "tool/recorder/recorded_process.h"

static enum status check_collector_usage(const struct arguments *arguments)
{
    static const char *const foreign[] = {"force", "wait", "on"};
    if (arguments->count)
        return report(STATUS_REFUSED, "--all takes every program, so it takes no pid or program");
    for (size_t i = 0; i < sizeof foreign / sizeof *foreign; i++)
        if (option_given(arguments, foreign[i]))
            return report(STATUS_REFUSED, "--all does not go with --%s", foreign[i]);
    return STATUS_DONE;
}

static enum status check_operands(const struct arguments *arguments)
{
    if (option_given(arguments, "all"))
        return check_collector_usage(arguments);
    if (!arguments->count)
        return report(STATUS_REFUSED,
                      "record needs `-- PROGRAM`, a pid or --all; usage: wakelog record %s",
                      arguments->command->operands);
    if (arguments->has_dashes && arguments->before_dashes)
        return report(STATUS_REFUSED, "record takes a pid or a program to run, not both");
    if (!arguments->has_dashes && arguments->count > 1)
        return report(STATUS_REFUSED, "record takes one pid; to run a program, write `-- %s ...`",
                      arguments->operands[0]);
    return STATUS_DONE;
}

static int run_record(const struct arguments *arguments)
{
    struct record_options options = {0};
    SCOPED_EVENT_FILTER filter = {0};
    if (record_options_parse(&options, &filter, arguments) != STATUS_DONE ||
        check_operands(arguments) != STATUS_DONE)
        return EXIT_RECORDER_FAILED;
    if (option_given(arguments, "all"))
        return collect_all_programs(&options.archive);
    return arguments->has_dashes ? record_command_line(&options, arguments->operands)
                                 : record_running(&options, arguments->operands[0]);
}

const struct command record_command = {
    .name = "record",
    .operands = "-o FILE (-- PROGRAM... | PID | --all)",
    .summary = "keep every record of a run in a compressed archive",
    .details = "Runs PROGRAM, or attaches to a running one by its pid, name or trace, and moves\n"
               "all records from now on into FILE, which usually ends in .wakez. That includes\n"
               "the program's children and what they exec, until the last of them has ended.\n"
               "show, list, postmortem and export read the archive, also while it grows.\n"
               "\n"
               "PROGRAM waits for the recorder, so nothing is lost. If the recorder is killed or\n"
               "stopped, PROGRAM goes on after a second. A running program never waits, unless\n"
               "you give --wait. The archive counts every record that it lacks, and record says\n"
               "how many when it ends.\n"
               "\n"
               "Ctrl-C, SIGTERM, SIGHUP and SIGQUIT reach PROGRAM, and the archive is finished\n"
               "when that has ended; send one again to finish without waiting. With PID they\n"
               "finish the archive and leave the program running.\n"
               "\n"
               "With --rotate the newest file is FILE, and the full ones before it are FILE.1,\n"
               "FILE.2 and so on, the oldest first. Each can be read alone, and FILE* reads as\n"
               "one run. --keep removes the oldest. It may be repeated, and with a size or an\n"
               "age it needs no --rotate. 10m is ten minutes, and 10M ten megabytes.\n"
               "\n"
               "With --on only the time around each match is kept, and the rest is counted as\n"
               "skipped. Any end but an exit with 0 is a match too.\n"
               "\n"
               "With --all, FILE is a folder, and gets every program of yours as they come and\n"
               "go; under root, those of all users. No program waits for it. Started again, it\n"
               "goes on where it was. show takes the folder.\n"
               "\n"
               "Exit status:\n"
               "  that of the program, or 128 and the number of the signal that ended it\n"
               "  0    with PID: it still runs, or the kernel does not tell its status\n"
               "  125  bad usage, or the recording failed or is incomplete\n"
               "  126  PROGRAM cannot be run\n"
               "  127  PROGRAM was not found\n"
               "\n"
               "Examples:\n"
               "  wakelog record -o run.wakez -- ./app --port 8080\n"
               "  wakelog record -o app.wakez --rotate 100M --keep 10 4711\n"
               "  wakelog record -o app.wakez --append --keep 10G --keep 7d -- ./app\n"
               "  wakelog record -o bug.wakez --on 'level error' --before 30s 4711\n"
               "  wakelog record --all -o collected --keep 1G\n"
               "  wakelog show -n 20 run.wakez\n",
    .options =
        (const struct command_option[]){
            {"output", 'o', "FILE", "the archive to write"},
            {"all", 0, NULL, "collect every program into the folder FILE"},
            {"force", 0, NULL, "overwrite FILE, and with --rotate its numbered files"},
            {"append", 0, NULL, "go on from FILE and its numbered files, if they exist"},
            {"wait", 0, NULL, "let a running program wait for the recorder"},
            {"rotate", 0, "SIZE", "start a new file before one passes SIZE, such as 100M"},
            {"keep", 0, "LIMIT", "keep only a number of files, a size (10G) or an age (30s)"},
            {"on", 0, "SELECTOR", "keep only the time around each matching record"},
            {"before", 0, "TIME", "how much to keep before a match (default 2s)"},
            {"after", 0, "TIME", "and after it (default 100ms)"},
            {0},
        },
    .repeatable = "keep",
    .max_operands = SIZE_MAX,
    .usage_status = EXIT_RECORDER_FAILED,
    .run = run_record,
};
