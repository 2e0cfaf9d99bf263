#include "tool/commands/show/pager.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool spawn_pager(const char *command, int input, pid_t *pid)
{
    /* A pager that is not installed must not swallow the output. */
    const char *script = "trap : INT; eval \"$1\"; [ $? != 127 ] || exec cat";
    char *const words[] = {"sh", "-c", (char *)script, "sh", (char *)command, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    /* less then passes colours on, and ends at once if all fits on the screen. */
    setenv("LESS", "FRX", 0);
    int error = posix_spawn(pid, "/bin/sh", &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error == 0;
}

static int redirect(int fd, int to)
{
    int previous = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (previous >= 0)
        dup2(to, fd);
    return previous;
}

static void restore(int fd, int previous)
{
    if (previous >= 0) {
        dup2(previous, fd);
        close(previous);
    }
}

void pager_start(struct pager *pager)
{
    const char *command = getenv("WAKELOG_PAGER");
    if (!command)
        command = getenv("PAGER");
    if (!command)
        command = "command -v less >/dev/null || exec cat; exec less";
    int ends[2];
    if (!*command || strcmp(command, "cat") == 0 || pipe2(ends, O_CLOEXEC) != 0)
        return;

    if (spawn_pager(command, ends[0], &pager->pid)) {
        pager->terminal = redirect(STDOUT_FILENO, ends[1]);
        pager->errors = isatty(STDERR_FILENO) ? redirect(STDERR_FILENO, ends[1]) : -1;
    } else {
        pager->pid = 0;
    }
    close(ends[0]);
    close(ends[1]);
    /* Ctrl-C is the pager's. If it ended us, the shell would take the terminal from under it. */
    if (pager->pid)
        signal(SIGINT, SIG_IGN);
}

void pager_finish(struct pager *pager)
{
    if (!pager->pid)
        return;
    restore(STDOUT_FILENO, pager->terminal);
    restore(STDERR_FILENO, pager->errors);
    while (waitpid(pager->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    pager->pid = 0;
}
