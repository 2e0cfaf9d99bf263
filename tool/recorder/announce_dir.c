#include "tool/recorder/announce_dir.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/format/folder.h"
#include "lib/format/recorder.h"
#include "tool/system/trace_folder.h"

#define ANNOUNCE_DIR_PREFIX "recorder-"

enum { FOLDER_FLAGS = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC, ATTEMPTS = 8 };

static void remove_announce_dir(int parent, const char *name, int fd)
{
    char space[2048];
    WAKE_SCOPED_BUFFER names = WAKE_BUFFER_IN(space);
    lseek(fd, 0, SEEK_SET);
    wake_folder_list(fd, &names);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1)
        if (has_trace_suffix(names.data + at))
            unlinkat(fd, names.data + at, 0);
    unlinkat(parent, name, AT_REMOVEDIR);
}

/* A recorder holds a lock on its announce dir. One that was killed leaves the folder, but no lock.
 */
static void remove_abandoned(int folder)
{
    WAKE_SCOPED_BUFFER names = {0};
    wake_folder_list(folder, &names);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
        const char *name = names.data + at;
        bool is_announce_dir =
            strncmp(name, ANNOUNCE_DIR_PREFIX, strlen(ANNOUNCE_DIR_PREFIX)) == 0 &&
            strlen(name) == strlen(ANNOUNCE_DIR_PREFIX "XXXXXX");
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
    if (snprintf(announce_dir->path, PATH_MAX, "%s/" ANNOUNCE_DIR_PREFIX "XXXXXX", folder) >=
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

enum status announce_dir_open(struct announce_dir *announce_dir)
{
    char folder[PATH_MAX];
    int fd = wake_folder_open(folder, true), error = fd < 0 ? -fd : ENOENT;
    if (fd >= 0) {
        remove_abandoned(fd);
        close(fd);
    }
    for (int attempt = 0; fd >= 0 && error == ENOENT && attempt < ATTEMPTS; attempt++)
        error = make_locked(announce_dir, folder);
    if (error)
        return report(STATUS_REFUSED, "cannot use the trace folder %s: %s", folder,
                      strerror(error));
    setenv(WAKE_RECORDER_VARIABLE, announce_dir->path, 1);
    return STATUS_DONE;
}

bool announce_dir_collect(struct announce_dir *announce_dir, struct drain *drain)
{
    char space[2048], path[PATH_MAX + NAME_MAX + 2];
    WAKE_SCOPED_BUFFER names = WAKE_BUFFER_IN(space);
    bool found = false;
    lseek(announce_dir->fd, 0, SEEK_SET);
    wake_folder_list(announce_dir->fd, &names);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
        const char *name = names.data + at;
        if (!has_trace_suffix(name))
            continue;
        if (!drain_has_room(drain))
            return true;
        snprintf(path, sizeof path, "%s/%s", announce_dir->path, name);
        drain_add_file(drain, path, false);
        found |= unlinkat(announce_dir->fd, name, 0) == 0;
    }
    return found;
}

void announce_dir_close(struct announce_dir *announce_dir)
{
    remove_announce_dir(AT_FDCWD, announce_dir->path, announce_dir->fd);
    close(announce_dir->fd);
}
