/*
 * A trace is made under a hidden name and then renamed. An unnamed file would need /proc to be
 * linked, and its mappings would never show its name in /proc/PID/maps.
 */
#include "lib/os/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <time.h>
#include <unistd.h>

#include "lib/format/folder.h"
#include "lib/format/site.h"
#include "lib/runtime/start/prune.h"

enum {
    FILE_NAME_ATTEMPTS = 8,
    FILE_FLOOR_SHARE = 16,     /* a sixteenth of the file system stays free, */
    FILE_FLOOR_MAX = 16 << 20, /* or this much of a large one */
};

uint64_t wake_file_size_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    return limit.rlim_cur;
}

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
    WAKE_SCOPED_BUFFER folder = {0};
    wake_buffer_add(&folder, path, (size_t)(wake_base_name(path) - path));
    return statfs(wake_buffer_text(&folder), &system) != 0 || file_system_can_spare(&system, bytes);
}

static void file_choose_temporary_name(struct wake_new_file *file)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    struct wake_buffer name = WAKE_BUFFER_IN(file->temporary);
    wake_buffer_add_text(&name, WAKE_UNPUBLISHED_PREFIX);
    wake_name_add_number(&name, (uint64_t)getpid() << 32 | (uint64_t)now.tv_nsec, 16, 16);
    file->temporary[name.length] = '\0';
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

static int file_create_in_folder(struct wake_new_file *file, uint64_t size)
{
    struct statfs system;
    if (size > wake_file_size_limit())
        return -EFBIG;
    if (fstatfs(file->folder, &system) == 0 &&
        !file_system_can_spare(&system, sizeof(struct wake_header)))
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

int wake_file_create(struct wake_new_file *file, uint64_t size)
{
    file->fd = -1;
    file->temporary[0] = '\0';
    file->folder = wake_folder_open(file->path, true);
    int error = file->folder < 0 ? file->folder : file_leave_standard_streams(&file->folder);
    if (!error) {
        wake_prune(file->folder);
        error = file_create_in_folder(file, size);
    }
    if (error)
        wake_file_close(file);
    return error;
}

/* A program chooses its own name, which must neither leave the folder nor hide in it. */
static void file_add_program_name(struct wake_buffer *out, const char *name, size_t size)
{
    size_t length = strnlen(name, size);
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)name[i];
        bool unfit = c < ' ' || c == 0x7f || c == '/' || (i == 0 && c == '.');
        wake_buffer_add_char(out, (char)(unfit ? '_' : c));
    }
    if (length == 0)
        wake_buffer_add_char(out, '_');
}

int wake_file_publish(struct wake_new_file *file, const struct wake_identity *identity)
{
    char room[sizeof identity->name + 64];
    WAKE_SCOPED_BUFFER tail = WAKE_BUFFER_IN(room);
    wake_buffer_add_char(&tail, '/');
    file_add_program_name(&tail, identity->name, sizeof identity->name);
    wake_buffer_add_char(&tail, '-');
    wake_name_add_number(&tail, identity->pid, 10, 1);
    wake_buffer_add_char(&tail, '-');
    wake_name_add_number(&tail, identity->id, 16, 16);
    wake_buffer_add(&tail, WAKE_TRACE_SUFFIX, sizeof WAKE_TRACE_SUFFIX);

    size_t used = strlen(file->path);
    if (tail.length > sizeof file->path - used)
        return -ENAMETOOLONG;
    if (renameat(file->folder, file->temporary, file->folder, tail.data + 1) != 0)
        return -errno;
    file->temporary[0] = '\0';
    memcpy(file->path + used, tail.data, tail.length);
    return 0;
}

bool wake_file_announce(const struct wake_new_file *file, const char *recorder_folder)
{
    int folder = open(recorder_folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return false;
    const char *name = wake_base_name(file->path);
    /* A killed recorder leaves its folder, but not its lock. A link there would never be pruned. */
    bool linked =
        wake_trace_is_running(folder) && (linkat(file->folder, name, folder, name, 0) == 0 ||
                                          symlinkat(file->path, folder, name) == 0);
    close(folder);
    return linked;
}

void wake_file_close(struct wake_new_file *file)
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
