#include "tool/commands/rescue/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/os/folder.h"
#include "tool/base/interrupt.h"
#include "tool/base/stopwatch.h"
#include "tool/commands/rescue/deaths.h"
#include "tool/system/descriptors.h"
#include "tool/system/rescued_folders.h"
#include "tool/system/trace_folder.h"
#include "tool/system/users.h"

enum {
    HELD_MAX = 1024,  /* of one folder */
    PRUNED_MS = 2000, /* a trace that is gone for this long, while its folder is not */
    NAP_MS = 2000,
    RESCUE_SECONDS = 30,
};

struct held_trace {
    int fd; /* O_PATH */
    ino_t inode;
    uint64_t gone_ms;
};

struct held_folder {
    int fd;
    struct stat status;
    struct held_trace *traces;
    size_t count, capacity;
};

struct guard {
    uint64_t room;
    int events, parent_watch;
    struct held_folder *folders;
    size_t count, capacity;
    bool awaits_folder; /* a trace is gone, and its folder may follow */
};

static void release_folder(struct held_folder *folder)
{
    for (size_t i = 0; i < folder->count; i++)
        close(folder->traces[i].fd);
    free(folder->traces);
    close(folder->fd);
}

static bool enter_folder_of(uid_t user)
{
    char name[16];
    snprintf(name, sizeof name, "%u", user);
    int top = owned_folder_open(AT_FDCWD, SYSTEM_RESCUE_FOLDER, 0, 0755);
    int outer = top >= 0 && is_dynamic_user(user)
                    ? owned_folder_open(top, DYNAMIC_USERS_FOLDER, 0, S_IRWXU)
                    : dup(top);
    int own = outer < 0 ? -1 : owned_folder_open(outer, name, user, S_IRWXU);
    return own >= 0 && fchdir(own) == 0 && close(own) == 0 && close(outer) == 0 && close(top) == 0;
}

/* With no `held` folder, it takes the one that the user has now. */
static enum status rescue_as_owner(const struct guard *guard, const struct stat *owner,
                                   const struct held_folder *held, pid_t parent)
{
    SCOPED_TARGETS traces = {0};
    alarm(RESCUE_SECONDS);
    close(guard->events);
    for (size_t i = 0; i < guard->count; i++)
        if (&guard->folders[i] != held)
            release_folder(&guard->folders[i]);
    if (!enter_folder_of(owner->st_uid) || !become_user(owner->st_uid, owner->st_gid, parent))
        return report(STATUS_REFUSED, "cannot rescue the deaths of user %u: %s", owner->st_uid,
                      strerror(errno));
    for (size_t i = 0; held && i < held->count; i++)
        rescue_add_descriptor(&traces, held->traces[i].fd);
    if (!held)
        rescue_add_own_folder(&traces);
    return rescue_deaths(&traces, guard->room);
}

static void start_rescue(const struct guard *guard, const struct stat *owner,
                         const struct held_folder *held)
{
    pid_t parent = getpid(), pid = fork();
    if (pid == 0)
        _exit((int)rescue_as_owner(guard, owner, held, parent));
    if (pid < 0)
        report(STATUS_REFUSED, "cannot rescue the deaths of user %u: %s", owner->st_uid,
               strerror(errno));
}

static void hold_trace(void *context, const char *name)
{
    struct held_folder *folder = context;
    struct stat file;
    if (!has_trace_suffix(name) || folder->count == HELD_MAX)
        return;
    int fd = openat(folder->fd, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    bool is_new =
        fstat(fd, &file) == 0 && S_ISREG(file.st_mode) && file.st_uid == folder->status.st_uid;
    for (size_t i = 0; is_new && i < folder->count; i++)
        is_new = folder->traces[i].inode != file.st_ino;
    if (!is_new) {
        close(fd);
        return;
    }
    folder->traces =
        must_grow(folder->traces, &folder->capacity, folder->count + 1, sizeof *folder->traces);
    folder->traces[folder->count++] = (struct held_trace){fd, file.st_ino, 0};
}

static void hold_folder(void *context, const char *name, const struct stat *listed)
{
    struct guard *guard = context;
    struct held_folder folder = {0};
    char path[PATH_MAX];
    if (!listed->st_uid || !is_service_user(listed->st_uid))
        return;
    for (size_t i = 0; i < guard->count; i++)
        if (guard->folders[i].status.st_ino == listed->st_ino)
            return;
    snprintf(path, sizeof path, DEFAULT_FOLDERS_PARENT "/%s", name);
    folder.fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder.fd < 0)
        return;
    if (fstat(folder.fd, &folder.status) != 0 || folder.status.st_uid != listed->st_uid) {
        close(folder.fd);
        return;
    }
    snprintf(path, sizeof path, "/proc/self/fd/%d", folder.fd);
    inotify_add_watch(guard->events, path, IN_CREATE | IN_MOVED_TO | IN_DELETE);
    guard->folders = must_grow(guard->folders, &guard->capacity, guard->count + 1, sizeof folder);
    guard->folders[guard->count++] = folder;
}

static bool is_removed(int fd)
{
    struct stat file;
    return fstat(fd, &file) != 0 || file.st_nlink == 0;
}

/* Returns whether some are gone, but still held. */
static bool release_pruned(struct held_folder *folder)
{
    uint64_t now = monotonic_ms();
    bool is_waiting = false;
    for (size_t i = folder->count; i-- > 0;) {
        struct held_trace *trace = &folder->traces[i];
        if (!trace->gone_ms && is_removed(trace->fd))
            trace->gone_ms = now;
        is_waiting |= trace->gone_ms != 0;
        if (trace->gone_ms && (now - trace->gone_ms >= PRUNED_MS || folder->count == HELD_MAX)) {
            close(trace->fd);
            *trace = folder->traces[--folder->count];
        }
    }
    return is_waiting;
}

static void look(struct guard *guard)
{
    trace_owners_each(hold_folder, guard);
    for (size_t i = 0; i < guard->count; i++)
        wake_folder_each(guard->folders[i].fd, hold_trace, &guard->folders[i]);
    guard->awaits_folder = false;
    for (size_t i = guard->count; i-- > 0;) {
        struct held_folder *folder = &guard->folders[i];
        if (!is_removed(folder->fd)) {
            guard->awaits_folder |= release_pruned(folder);
            continue;
        }
        if (folder->count)
            start_rescue(guard, &folder->status, folder);
        release_folder(folder);
        *folder = guard->folders[--guard->count];
    }
}

/* Other programs make many files in /dev/shm, but few folders. */
static bool has_news(const struct guard *guard)
{
    _Alignas(struct inotify_event) char events[4096];
    bool found = false;
    ssize_t got = read(guard->events, events, sizeof events);
    for (ssize_t at = 0; at < got;) {
        const struct inotify_event *event = (const void *)(events + at);
        found |= event->wd != guard->parent_watch || event->mask & IN_ISDIR;
        at += (ssize_t)(sizeof *event + event->len);
    }
    return found;
}

struct last_round {
    const struct guard *guard;
    uid_t *users;
    size_t count, capacity;
};

static void rescue_user_once(void *context, const char *name, const struct stat *folder)
{
    struct last_round *round = context;
    (void)name;
    for (size_t i = 0; i < round->count; i++)
        if (round->users[i] == folder->st_uid)
            return;
    round->users = must_grow(round->users, &round->capacity, round->count + 1, sizeof(uid_t));
    round->users[round->count++] = folder->st_uid;
    start_rescue(round->guard, folder, NULL);
}

enum status guard_deaths(uint64_t room)
{
    struct guard guard = {.room = room, .events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    guard.parent_watch =
        inotify_add_watch(guard.events, DEFAULT_FOLDERS_PARENT, IN_CREATE | IN_DELETE);
    if (guard.parent_watch < 0)
        return report(STATUS_REFUSED, "cannot watch " DEFAULT_FOLDERS_PARENT ": %s",
                      strerror(errno));
    descriptors_raise_limit();
    unsetenv("WAKELOG_DIR");
    signal(SIGCHLD, SIG_IGN);
    interrupt_catch();
    look(&guard);
    while (!interrupt_caught()) {
        poll(&(struct pollfd){.fd = guard.events, .events = POLLIN}, 1, NAP_MS);
        if (has_news(&guard) || guard.awaits_folder)
            look(&guard);
    }

    struct last_round round = {.guard = &guard};
    alarm(0);
    look(&guard);
    trace_owners_each(rescue_user_once, &round);
    while (wait(NULL) > 0 || errno == EINTR)
        continue;
    for (size_t i = 0; i < guard.count; i++)
        release_folder(&guard.folders[i]);
    free(guard.folders);
    free(round.users);
    return STATUS_DONE;
}
