#include "tool/recorder/recorded_process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tool/base/report.h"
#include "tool/recorder/signals.h"
#include "tool/system/proc.h"

/* Linux 6.15's struct pidfd_info, which older headers lack. */
struct process_facts {
    uint64_t mask, cgroup;
    uint32_t ids[11];
    int32_t exit_code;
};
#define GET_PROCESS_FACTS _IOWR(0xff, 11, struct process_facts)
enum { FACT_EXIT = 1 << 3 };

static _Noreturn void become(char *const *words, int errors)
{
    signals_restore();
    execvp(words[0], words);
    int error = errno;
    _exit(write(errors, &error, sizeof error) < 0 ? EXIT_RECORDER_FAILED : EXIT_CANNOT_RUN);
}

/* Closing the pipe is how a successful exec answers. */
static int await_exec(int errors, const char *name)
{
    int error = 0;
    if (read(errors, &error, sizeof error) <= 0)
        return 0;
    report(STATUS_REFUSED, "cannot run %s: %s", name, strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static int cannot_start(void)
{
    report(STATUS_REFUSED, "cannot start a process: %s", strerror(errno));
    return EXIT_RECORDER_FAILED;
}

static bool is_new_child(void *context, uint32_t pid)
{
    const struct recorded_process *process = context;
    for (size_t i = 0; i < process->inherited_count; i++)
        if (process->inherited[i] == (pid_t)pid)
            return false;
    return proc_parent(pid) == (uint32_t)getpid();
}

static bool note_inherited(void *context, uint32_t pid)
{
    struct recorded_process *process = context;
    if (is_new_child(process, pid))
        process->inherited[process->inherited_count++] = (pid_t)pid;
    return process->inherited_count == INHERITED_MAX;
}

int recorded_process_start(struct recorded_process *process, char *const *words)
{
    *process = (struct recorded_process){.pidfd = -1, .is_child = true, .has_descendants = true};
    if (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0)
        proc_find(note_inherited, process);
    int errors[2];
    if (pipe2(errors, O_CLOEXEC) != 0)
        return cannot_start();
    /* Orphans come to the recorder, which so knows while any of them may yet make a trace. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signals_hold();
    pid_t pid = fork();
    if (pid == 0)
        become(words, errors[1]);
    int status = pid < 0 ? cannot_start() : 0;
    signals_forward_to(pid < 0 ? 0 : pid);
    close(errors[1]);
    if (!status)
        status = await_exec(errors[0], words[0]);
    close(errors[0]);
    process->pid = pid;
    return status;
}

void recorded_process_watch(struct recorded_process *process, pid_t pid)
{
    *process = (struct recorded_process){
        .pid = pid, .pidfd = pid ? (int)syscall(SYS_pidfd_open, pid, 0) : -1, .ended = !pid};
}

static bool has_ended(const struct recorded_process *process)
{
    if (process->pidfd >= 0)
        return poll(&(struct pollfd){.fd = process->pidfd, .events = POLLIN}, 1, 0) == 1;
    return !proc_is_alive((uint32_t)process->pid);
}

/* /proc has the status until the parent collects it, and the pidfd of a new kernel from then on. */
static void learn_status(struct recorded_process *process)
{
    int status = 0;
    bool is_in_proc = proc_exit_status((uint32_t)process->pid, &status);
    struct process_facts facts = {.mask = FACT_EXIT};
    if (process->pidfd >= 0 && ioctl(process->pidfd, GET_PROCESS_FACTS, &facts) == 0 &&
        facts.mask & FACT_EXIT) {
        process->status = facts.exit_code;
        process->has_status = true;
    } else if (is_in_proc) {
        process->status = status;
        process->has_status = true;
    }
}

static void reap(struct recorded_process *process)
{
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == process->pid && !process->ended) {
            signals_forward_to(0);
            process->status = status;
            process->ended = process->has_status = true;
        }
    }
    process->has_descendants = pid == 0 && (!process->ended || !process->inherited_count ||
                                            proc_find(is_new_child, process));
}

void recorded_process_poll(struct recorded_process *process)
{
    if (process->is_child) {
        reap(process);
    } else if (!process->ended && has_ended(process)) {
        process->ended = true;
        learn_status(process);
    }
}

int recorded_process_signal(const struct recorded_process *process)
{
    return process->has_status && WIFSIGNALED(process->status) ? WTERMSIG(process->status) : 0;
}

int recorded_process_exit_status(const struct recorded_process *process)
{
    if (recorded_process_signal(process))
        return 128 + recorded_process_signal(process);
    return process->has_status ? WEXITSTATUS(process->status) : 0;
}
