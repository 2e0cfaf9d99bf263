#include <stdint.h>

#include "lib/base/size.h"
#include "tool/archive/writer.h"
#include "tool/base/count.h"
#include "tool/cli/command.h"
#include "tool/recorder/recorded_process.h"
#include "tool/recorder/session.h"

static enum status parse_options(const struct arguments *arguments, struct archive_options *options)
{
    const char *rotate = option_value(arguments, "rotate"), *keep = option_value(arguments, "keep");
    options->path = option_value(arguments, "output");
    options->force = option_given(arguments, "force");
    if (!options->path || !*options->path)
        return report(STATUS_REFUSED, "record needs -o FILE, the archive to write");
    if (strcmp(options->path, "-") == 0)
        return report(STATUS_REFUSED, "-o takes a file: standard output belongs to the program");
    if (rotate && (!wake_parse_size(rotate, INT64_MAX, &options->rotate_size) ||
                   options->rotate_size < ROTATE_SIZE_MIN))
        return report(STATUS_REFUSED, "--rotate takes a size of 4K or more, such as 100M, not '%s'",
                      rotate);
    if (keep && (!parse_count(keep, strlen(keep), UINT32_MAX, &options->keep.files) ||
                 !options->keep.files))
        return report(STATUS_REFUSED, "--keep takes a number of files from 1, not '%s'", keep);
    if (keep && !rotate)
        return report(STATUS_REFUSED, "--keep needs --rotate SIZE");
    return STATUS_DONE;
}

static enum status check_operands(const struct arguments *arguments)
{
    if (arguments->has_dashes && arguments->before_dashes)
        return report(STATUS_REFUSED, "record takes a pid or a program to run, not both");
    if (!arguments->has_dashes && arguments->count > 1)
        return report(STATUS_REFUSED, "record takes one pid; to run a program, write `-- %s ...`",
                      arguments->operands[0]);
    return STATUS_DONE;
}

static int run_record(const struct arguments *arguments)
{
    struct archive_options options = {0};
    if (parse_options(arguments, &options) != STATUS_DONE ||
        check_operands(arguments) != STATUS_DONE)
        return EXIT_RECORDER_FAILED;
    return arguments->has_dashes ? record_command_line(&options, arguments->operands)
                                 : record_running(&options, arguments->operands[0]);
}

const struct command record_command = {
    .name = "record",
    .operands = "-o FILE (-- PROGRAM... | PID)",
    .summary = "keep every record of a run in a compressed archive",
    .details = "Runs PROGRAM, or attaches to a running one by its pid, name or trace, and moves\n"
               "all records from now on into FILE, which by custom ends in .wakez. That takes in\n"
               "the program's children and what they exec, until the last of them has ended.\n"
               "show, list, postmortem and export read the archive, also while it grows.\n"
               "\n"
               "Writers wait for the recorder while it makes progress, so nothing is lost. If it\n"
               "is killed or stopped they go on after a second. If the disk fills up the program\n"
               "goes on too, and the archive counts the records that it lacks.\n"
               "\n"
               "Ctrl-C, SIGTERM, SIGHUP and SIGQUIT reach PROGRAM, and the archive is finished\n"
               "when that has ended; send one again to finish without waiting. With PID they\n"
               "finish the archive and leave the program running.\n"
               "\n"
               "With --rotate the newest file is FILE, and the full ones before it are FILE.1,\n"
               "FILE.2 and so on, the oldest first. Each can be read alone.\n"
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
               "  wakelog show -n 20 run.wakez\n",
    .options =
        (const struct command_option[]){
            {"output", 'o', "FILE", "the archive to write"},
            {"force", 0, NULL, "overwrite FILE, and with --rotate its numbered files"},
            {"rotate", 0, "SIZE", "start a new file before one passes SIZE, such as 100M"},
            {"keep", 0, "N", "keep only the N newest files, FILE among them"},
            {0},
        },
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .usage_status = EXIT_RECORDER_FAILED,
    .run = run_record,
};
