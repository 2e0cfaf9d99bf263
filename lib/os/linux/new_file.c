/*
 * A trace is made under a hidden name and then renamed. An unnamed file would need /proc to be
 * linked, and its mappings would never show its name in /proc/PID/maps.
 */

#include "lib/os/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "lib/os/clock.h"
#include "lib/os/file.h"
#include "lib/os/folder.h"
#include "lib/os/memory.h"

enum {
    FILE_NAME_ATTEMPTS = 8,
    FILE_FLOOR_SHARE = 16,     /* a sixteenth of the file system stays free, */
    FILE_FLOOR_MAX = 16 << 20, /* or this much of a large one */
};

static bool file_system_can_spare(const struct statfs *system, uint64_t bytes)
{
    uint64_t total = (uint64_t)system->f_blocks * (uint64_t)system->f_bsize;
    uint64_t available = (uint64_t)system->f_bavail * (uint64_t)system->f_bsize;
    uint64_t kept = total / FILE_FLOOR_SHARE;
    if (kept > FILE_FLOOR_MAX)
        kept = FILE_FLOOR_MAX;
    /* A tmpfs with no limit says that it has no blocks. */
    return total == 0 || (available >= kept && available - kept >= bytes);
}

bool wake_file_has_room(const char *path, uint64_t bytes)
{
    struct statfs system;
    if (statfs(path, &system) == 0)
        return file_system_can_spare(&system, bytes);

    /* The trace may have been deleted. After a chroot nothing is known, and the commit decides. */
    const char *slash = strrchr(path, '/');
    char *folder = slash ? wake_map_pages(PATH_MAX) : NULL; /* a signal handler has little stack */
    if (!folder)
        return true;
    memcpy(folder, path, (size_t)(slash + 1 - path));
    bool has_room = statfs(folder, &system) != 0 || file_system_can_spare(&system, bytes);
    wake_unmap(folder, PATH_MAX);
    return has_room;
}

static void file_choose_temporary_name(struct wake_new_file *file)
{
    uint64_t number = (uint64_t)getpid() << 32 | wake_monotonic_ns() % WAKE_NS_PER_S;
    wake_name_add_number(stpcpy(file->temporary, WAKE_UNPUBLISHED_PREFIX), number, 16, 16);
}

static int file_open_temporary(struct wake_new_file *file)
{
    for (int attempt = 0; attempt < FILE_NAME_ATTEMPTS; attempt++) {
        file_choose_temporary_name(file);
        file->fd = openat(file->folder, file->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                          S_IRUSR | S_IWUSR);
        if (file->fd >= 0)
            return 0;
        if (errno != EEXIST)
            break;
    }
    file->temporary[0] = '\0';
    return -errno;
}

/* In a program that closed its standard streams, their text would land in the trace. */
static int file_leave_standard_streams(int *fd)
{
    if (*fd > STDERR_FILENO)
        return 0;
    int moved = fcntl(*fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (moved < 0)
        return -errno;
    close(*fd);
    *fd = moved;
    return 0;
}

int wake_new_file_begin(struct wake_new_file *file)
{
    file->fd = -1;
    file->temporary[0] = '\0';
    file->folder = wake_folder_open(file->path, true);
    return file->folder < 0 ? file->folder : file_leave_standard_streams(&file->folder);
}

int wake_new_file_create(struct wake_new_file *file, uint64_t size, uint64_t first_bytes)
{
    struct statfs system;
    if (size > wake_file_size_limit())
        return -EFBIG;
    if (fstatfs(file->folder, &system) == 0 && !file_system_can_spare(&system, first_bytes))
        return -ENOSPC;
    int error = file_open_temporary(file);
    if (!error)
        error = file_leave_standard_streams(&file->fd);
    if (error)
        return error;
    if (flock(file->fd, LOCK_EX | LOCK_NB) != 0 || fchmod(file->fd, S_IRUSR | S_IWUSR) != 0 ||
        ftruncate(file->fd, (off_t)size) != 0)
        return -errno;
    return 0;
}

int wake_new_file_publish(struct wake_new_file *file, const char *name)
{
    size_t used = strlen(file->path);
    size_t size = strlen(name) + 1;
    if (1 + size > sizeof file->path - used)
        return -ENAMETOOLONG;
    if (renameat(file->folder, file->temporary, file->folder, name) != 0)
        return -errno;
    file->temporary[0] = '\0';
    file->path[used] = '/';
    memcpy(file->path + used + 1, name, size);
    return 0;
}

bool wake_new_file_announce(const struct wake_new_file *file, const char *recorder_folder)
{
    int folder = open(recorder_folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return false;
    const char *name = strrchr(file->path, '/') + 1;
    /* A killed recorder leaves its folder, but not its lock. A link there would never be pruned. */
    bool linked =
        wake_trace_is_running(folder) && (linkat(file->folder, name, folder, name, 0) == 0 ||
                                          symlinkat(file->path, folder, name) == 0);
    close(folder);
    return linked;
}

void wake_new_file_close(struct wake_new_file *file)
{
    if (file->temporary[0])
        unlinkat(file->folder, file->temporary, 0);
    if (file->fd >= 0)
        close(file->fd);
    if (file->folder >= 0)
        close(file->folder);
    file->fd = file->folder = -1;
    file->temporary[0] = '\0';
}
