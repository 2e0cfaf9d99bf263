/*
 * A trace is made under a hidden name and then renamed. An unnamed file would need /proc to be
 * linked, and its mappings would never show its name in /proc/PID/maps.
 */

#include "lib/os/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/clock.h"
#include "lib/os/file.h"
#include "lib/os/folder.h"
#include "lib/os/life.h"

enum { FILE_NAME_ATTEMPTS = 8, FILE_FLAG_NO_COPY_ON_WRITE = 0x800000 };

/* musl's headers do not bring <linux/fs.h>. */
#define FILE_GET_FLAGS _IOR('f', 1, long)
#define FILE_SET_FLAGS _IOW('f', 2, long)
#define FILE_SYSTEM_BTRFS 0x9123683e
#define FILE_SYSTEM_OVERLAY 0x794c7630

bool wake_file_system_of(int fd, struct wake_file_system *system)
{
    struct statfs found;
    /* A tmpfs with no limit says that it has no blocks. */
    if (fstatfs(fd, &found) != 0 || !found.f_blocks)
        return false;
    system->total = (uint64_t)found.f_blocks * (uint64_t)found.f_bsize;
    system->available = (uint64_t)found.f_bavail * (uint64_t)found.f_bsize;
    return true;
}

/* Else each store to a page that was written back needs new room. The file must still be empty. */
static void file_rewrite_in_place(int fd)
{
    struct statfs system;
    int flags = 0;
    uint32_t kind = fstatfs(fd, &system) == 0 ? (uint32_t)system.f_type : 0;
    if ((kind == FILE_SYSTEM_BTRFS || kind == FILE_SYSTEM_OVERLAY) &&
        syscall(SYS_ioctl, fd, FILE_GET_FLAGS, &flags) == 0) {
        flags |= FILE_FLAG_NO_COPY_ON_WRITE;
        syscall(SYS_ioctl, fd, FILE_SET_FLAGS, &flags);
    }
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

int wake_new_file_begin(struct wake_new_file *file, const char *named, bool make_folder)
{
    file->fd = -1;
    file->temporary[0] = '\0';
    file->folder = named ? wake_folder_open_named(file->path, named, make_folder)
                         : wake_folder_open(file->path, make_folder);
    return file->folder < 0 ? file->folder : file_leave_standard_streams(&file->folder);
}

int wake_new_file_begin_in(struct wake_new_file *file, int kept, const char *path)
{
    file->fd = -1;
    file->temporary[0] = '\0';
    memcpy(file->path, path, strlen(path) + 1);
    file->folder = wake_folder_open_file(kept, "..", false);
    return file->folder < 0 ? file->folder : file_leave_standard_streams(&file->folder);
}

int wake_new_file_create(struct wake_new_file *file, uint64_t size, uint64_t first_bytes)
{
    struct wake_file_system system;
    if (size > wake_file_size_limit())
        return -EFBIG;
    if (wake_file_system_of(file->folder, &system) && system.available < first_bytes)
        return -ENOSPC;
    int error = file_open_temporary(file);
    if (!error)
        error = file_leave_standard_streams(&file->fd);
    if (error)
        return error;
    file_rewrite_in_place(file->fd);
    if (ftruncate(file->fd, (off_t)size) != 0 || fchmod(file->fd, S_IRUSR) != 0)
        return -errno;
    return 0;
}

int wake_new_file_in_memory(struct wake_new_file *file, const char *name, uint64_t size)
{
    file->fd = file->folder = -1;
    file->temporary[0] = '\0';
    if (size > wake_file_size_limit())
        return -EFBIG;
    file->fd = (int)syscall(SYS_memfd_create, name, 1 /* MFD_CLOEXEC */);
    if (file->fd < 0 || ftruncate(file->fd, (off_t)size) != 0 || fchmod(file->fd, S_IRUSR) != 0)
        return -errno;
    return file_leave_standard_streams(&file->fd);
}

/* gcore dumps the clean pages of a mapping only if the name that it was opened by has gone. */
int wake_new_file_open_for_cores(const struct wake_new_file *file)
{
    char name[sizeof file->temporary + 8];
    stpcpy(stpcpy(name, file->temporary), "-core");
    int fd = -1;
    if (file->temporary[0] && linkat(file->folder, file->temporary, file->folder, name, 0) == 0) {
        fd = openat(file->folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
        unlinkat(file->folder, name, 0);
    }
    fd = fd < 0 ? fcntl(file->fd, F_DUPFD_CLOEXEC, 0) : fd;
    return fd < 0 ? -errno : fd;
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
