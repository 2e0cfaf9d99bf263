#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/format/site.h"
#include "lib/os/clock.h"
#include "tool/cli/command.h"
#include "tool/cli/help.h"
#include "tool/cli/run_command.h"
#include "tool/system/streams.h"

static bool is_either(const char *word, const char *one, const char *other)
{
    return strcmp(word, one) == 0 || strcmp(word, other) == 0;
}

static int run_named(const char *name, int argc, char **argv)
{
    const struct command *command = find_command(name);
    return command ? run_command(command, argc, argv) : STATUS_REFUSED;
}

static int run_help(const char *topic)
{
    if (!topic || is_either(topic, "help", "--help")) {
        print_overview(stdout);
        return STATUS_DONE;
    }
    const struct command *command = find_command(topic);
    if (!command)
        return STATUS_REFUSED;
    print_command_help(stdout, command);
    return STATUS_DONE;
}

static int dispatch(int argc, char **argv)
{
    if (argc > 0 && strcmp(wake_base_name(argv[0]), "logset") == 0)
        return run_named("logset", argc, argv);
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_REFUSED;
    }

    const char *word = argv[1];
    if (strcmp(word, "help") == 0 || is_either(word, "--help", "-h"))
        return run_help(argv[2]);
    if (is_either(word, "--version", "-V")) {
        puts("wakelog " WAKELOG_VERSION);
        return STATUS_DONE;
    }
    if (word[0] == '-')
        return report(STATUS_REFUSED,
                      "unknown option '%s'; options follow a command, and 'wakelog --help' lists "
                      "the commands",
                      word);
    return run_named(word, argc - 1, argv + 1);
}

/* Asks the descriptor, since errno is long gone if an earlier write was the one that failed. */
static bool reader_has_left(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    return poll(&output, 1, 0) == 1 && (output.revents & (POLLERR | POLLHUP));
}

static int finish_output(int status)
{
    int error = fflush(stdout) == 0 ? 0 : errno;
    if (!ferror(stdout) || reader_has_left())
        return status;
    return report(STATUS_REFUSED, "cannot write to standard output%s%s", error ? ": " : "",
                  error ? strerror(error) : "");
}

int main(int argc, char **argv)
{
    streams_prepare();
    wake_clocks_align();
    return finish_output(dispatch(argc, argv));
}
