#include "tool/system/proc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "lib/format/clock.h"

/* The fields of /proc/PID/stat, numbered as in proc(5). */
enum { STAT_STATE = 3, STAT_PARENT = 4, STAT_THREADS = 20, STAT_START = 22, STAT_EXIT_CODE = 52 };
enum { STAT_SIZE = 2048 };

bool proc_find(bool (*visit)(void *context, uint32_t pid), void *context)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(processes));) {
        uint32_t pid = (uint32_t)strtoul(entry->d_name, NULL, 10);
        found = pid && visit(context, pid);
    }
    closedir(processes);
    return found;
}

static bool has_root(uint32_t pid)
{
    char path[32], target[2];
    snprintf(path, sizeof path, "/proc/%" PRIu32 "/root", pid);
    return readlink(path, target, sizeof target) >= 0 || errno != ENOENT;
}

/* A main thread that has left has no memory, root or files to show. Any other thread has. */
static uint32_t living_thread(uint32_t pid)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%" PRIu32 "/task", pid);
    DIR *threads = has_root(pid) ? NULL : opendir(path);
    if (!threads)
        return pid;
    uint32_t found = pid;
    for (const struct dirent *entry; found == pid && (entry = readdir(threads));) {
        uint32_t tid = (uint32_t)strtoul(entry->d_name, NULL, 10);
        found = tid && has_root(tid) ? tid : pid;
    }
    closedir(threads);
    return found;
}

const char *proc_path(uint32_t pid, const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "/proc/%" PRIu32 "/%.4000s", living_thread(pid), name);
    return path;
}

bool proc_read_link(uint32_t pid, const char *name, char target[PATH_MAX])
{
    char path[PATH_MAX];
    ssize_t length = readlink(proc_path(pid, name, path), target, PATH_MAX - 1);
    target[length > 0 ? length : 0] = '\0';
    return length > 0;
}

bool proc_executable(uint32_t pid, char path[PATH_MAX])
{
    return proc_read_link(pid, "exe", path);
}

bool proc_stream_file(uint32_t pid, int fd, char path[PATH_MAX])
{
    return proc_read_link(pid, fd == STDERR_FILENO ? "fd/2" : "fd/1", path);
}

bool proc_holds_file(int fd)
{
    struct statfs system;
    return fstatfs(fd, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/* Where field `number` starts in `text`; NULL if there is none. */
static const char *stat_field(uint32_t pid, int number, char text[STAT_SIZE])
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%" PRIu32 "/stat", pid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    ssize_t got = read(fd, text, STAT_SIZE - 1);
    close(fd);
    text[got > 0 ? got : 0] = '\0';
    /* The second field is a name in brackets, which may hold anything. */
    const char *field = strrchr(text, ')');
    for (int at = STAT_STATE - 1; field && at < number; at++)
        field = strchr(field + 1, ' ');
    return field ? field + 1 : NULL;
}

/* The main thread reads as a zombie once it has left, though others may go on. */
bool proc_is_zombie(uint32_t pid)
{
    char text[STAT_SIZE];
    const char *state = stat_field(pid, STAT_STATE, text);
    const char *threads = state && *state == 'Z' ? stat_field(pid, STAT_THREADS, text) : NULL;
    return threads && strtoul(threads, NULL, 10) <= 1;
}

bool proc_exists(uint32_t pid)
{
    return pid && pid <= INT32_MAX && (kill((pid_t)pid, 0) == 0 || errno != ESRCH);
}

bool proc_is_alive(uint32_t pid)
{
    return proc_exists(pid) && !proc_is_zombie(pid);
}

bool proc_session(uint32_t pid, uint32_t *session)
{
    pid_t found = getsid((pid_t)pid);
    *session = (uint32_t)found;
    return found >= 0 && !proc_is_zombie(pid);
}

bool proc_is_younger(uint32_t pid, unsigned ms)
{
    char text[STAT_SIZE];
    const char *start = stat_field(pid, STAT_START, text);
    if (!start || !proc_is_alive(pid))
        return false;
    double started = strtod(start, NULL) / (double)sysconf(_SC_CLK_TCK);
    /* The kernel gives the start in the time of our own namespace. */
    double age = (double)wake_unix_clock_ns(CLOCK_BOOTTIME) / 1e9 - started;
    return age >= 0 && age * 1000 < ms;
}

bool proc_is_wakelog(uint32_t pid)
{
    char path[PATH_MAX];
    struct stat theirs, ours;
    return stat(proc_path(pid, "exe", path), &theirs) == 0 && stat("/proc/self/exe", &ours) == 0 &&
           theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino;
}

uint32_t proc_parent(uint32_t pid)
{
    char text[STAT_SIZE];
    const char *parent = stat_field(pid, STAT_PARENT, text);
    return parent ? (uint32_t)strtoul(parent, NULL, 10) : 0;
}

bool proc_exit_status(uint32_t pid, int *status)
{
    char text[STAT_SIZE];
    const char *code = stat_field(pid, STAT_EXIT_CODE, text);
    if (code)
        *status = (int)strtol(code, NULL, 10);
    return code != NULL;
}
