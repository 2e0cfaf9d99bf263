#include "tool/recorder/announce_dir.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/format/folder.h"
#include "lib/os/announce.h"
#include "tool/system/trace_folder.h"

#define RANDOM_PART "XXXXXX"

enum { FOLDER_FLAGS = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC, ATTEMPTS = 8 };

/* NULL unless `name` says that a process could make no trace. */
static const char *pid_of_missed(const char *name)
{
    size_t length = strlen(WAKE_ANNOUNCE_MISSED);
    return strncmp(name, WAKE_ANNOUNCE_MISSED, length) == 0 ? name + length : NULL;
}

static void remove_announce_dir(int parent, const char *name, int fd)
{
    char space[2048];
    WAKE_SCOPED_BUFFER names = WAKE_BUFFER_IN(space);
    lseek(fd, 0, SEEK_SET);
    wake_folder_list(fd, &names);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1)
        if (has_trace_suffix(names.data + at) || pid_of_missed(names.data + at))
            unlinkat(fd, names.data + at, 0);
    unlinkat(fd, WAKE_ANNOUNCE_BUSY, 0);
    unlinkat(fd, WAKE_ANNOUNCE_AWAY, 0);
    unlinkat(parent, name, AT_REMOVEDIR);
}

/* A recorder that was killed leaves its folder, but no lock on it. */
static void remove_abandoned(int folder)
{
    WAKE_SCOPED_BUFFER names = {0};
    wake_folder_list(folder, &names);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
        const char *name = names.data + at;
        bool is_announce_dir =
            strncmp(name, WAKE_ANNOUNCE_PREFIX, strlen(WAKE_ANNOUNCE_PREFIX)) == 0 &&
            strlen(name) == strlen(WAKE_ANNOUNCE_PREFIX RANDOM_PART);
        int fd = is_announce_dir ? openat(folder, name, FOLDER_FLAGS) : -1;
        if (fd < 0)
            continue;
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            remove_announce_dir(folder, name, fd);
        close(fd);
    }
}

/* ENOENT if another recorder took it for abandoned before it was locked. */
static int make_locked(struct announce_dir *announce_dir, const char *folder)
{
    if (snprintf(announce_dir->path, PATH_MAX, "%s/" WAKE_ANNOUNCE_PREFIX RANDOM_PART, folder) >=
        PATH_MAX)
        return ENAMETOOLONG;
    if (!mkdtemp(announce_dir->path) || chmod(announce_dir->path, S_IRWXU) != 0)
        return errno;
    announce_dir->fd = open(announce_dir->path, FOLDER_FLAGS);
    if (announce_dir->fd < 0)
        return errno;
    flock(announce_dir->fd, LOCK_EX);
    if (access(announce_dir->path, F_OK) == 0)
        return 0;
    close(announce_dir->fd);
    return ENOENT;
}

/* Closes `fd`, which is the folder's. 0 or an errno. */
static int open_within(struct announce_dir *announce_dir, const char *folder, int fd)
{
    int error = ENOENT;
    announce_dir->is_busy = false;
    remove_abandoned(fd);
    close(fd);
    for (int attempt = 0; error == ENOENT && attempt < ATTEMPTS; attempt++)
        error = make_locked(announce_dir, folder);
    return error;
}

enum status announce_dir_open(struct announce_dir *announce_dir)
{
    char folder[PATH_MAX];
    int fd = wake_folder_open(folder, true);
    int error = fd < 0 ? -fd : open_within(announce_dir, folder, fd);
    if (error)
        return report(STATUS_REFUSED, "cannot use the trace folder %s: %s", folder,
                      strerror(error));
    return STATUS_DONE;
}

bool announce_dir_open_beside(struct announce_dir *announce_dir, const char *folder)
{
    struct stat status;
    int fd = open(folder, FOLDER_FLAGS);
    if (fd >= 0 && fstat(fd, &status) == 0 && status.st_uid == geteuid())
        return open_within(announce_dir, folder, fd) == 0;
    if (fd >= 0)
        close(fd);
    return false;
}

uint64_t announce_dir_name(const struct announce_dir *announce_dir)
{
    uint64_t name = 0;
    size_t length = strlen(RANDOM_PART);
    memcpy(&name, announce_dir->path + strlen(announce_dir->path) - length, length);
    return name;
}

static void show_congestion(struct announce_dir *announce_dir, bool is_busy)
{
    if (is_busy && announce_dir->is_busy)
        utimensat(announce_dir->fd, WAKE_ANNOUNCE_BUSY, NULL, 0);
    else if (is_busy)
        mknodat(announce_dir->fd, WAKE_ANNOUNCE_BUSY, S_IFREG | S_IRUSR | S_IWUSR, 0);
    else if (announce_dir->is_busy)
        unlinkat(announce_dir->fd, WAKE_ANNOUNCE_BUSY, 0);
    announce_dir->is_busy = is_busy;
}

static bool admit(struct announce_dir *announce_dir, struct drain *drain, const char *name)
{
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", announce_dir->path, name);
    drain_add_file(drain, path, false);
    return unlinkat(announce_dir->fd, name, 0) == 0;
}

/* The recorded process's own trace goes first, so that those of its children are known as such. */
static bool admit_own(struct announce_dir *announce_dir, struct drain *drain,
                      struct wake_buffer *names)
{
    char pid[16];
    bool found = false;
    snprintf(pid, sizeof pid, "-%d-", drain->process->pid);
    for (size_t at = 0; at < names->length; at += strlen(names->data + at) + 1) {
        char *name = names->data + at;
        if (has_trace_suffix(name) && strstr(name, pid) && drain_has_room(drain)) {
            found |= admit(announce_dir, drain, name);
            name[strlen(name) - 1] = '/'; /* it is done with */
        }
    }
    return found;
}

bool announce_dir_collect(struct announce_dir *announce_dir, struct drain *drain)
{
    char space[2048];
    WAKE_SCOPED_BUFFER names = WAKE_BUFFER_IN(space);
    show_congestion(announce_dir, drain_is_congested(drain));
    lseek(announce_dir->fd, 0, SEEK_SET);
    wake_folder_list(announce_dir->fd, &names);
    bool found = admit_own(announce_dir, drain, &names);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
        const char *name = names.data + at;
        if (pid_of_missed(name) && unlinkat(announce_dir->fd, name, 0) == 0) {
            report(STATUS_REFUSED, "process %s could make no trace, so its records are missing",
                   pid_of_missed(name));
            drain->failed = true;
        }
        if (strcmp(name, WAKE_ANNOUNCE_AWAY) == 0 && drain_has_room(drain))
            unlinkat(announce_dir->fd, name, 0);
        if (!has_trace_suffix(name))
            continue;
        if (!drain_has_room(drain))
            return true;
        found |= admit(announce_dir, drain, name);
    }
    return found;
}

void announce_dir_close(struct announce_dir *announce_dir)
{
    remove_announce_dir(AT_FDCWD, announce_dir->path, announce_dir->fd);
    close(announce_dir->fd);
}
