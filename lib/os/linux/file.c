#include "lib/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/os/clock.h"
#include "lib/os/lock.h"

enum { OPEN_TO_WRITE_ATTEMPTS = 100 };

/* Each attempt that fails met another opener, who made the file read-only again. */
int wake_linux_open_to_write(int fd, int folder, const char *path, int flags)
{
    struct stat status;
    flags |= O_RDWR | O_CLOEXEC | O_NONBLOCK;
    int opened = openat(folder, path, flags);
    int error = errno;
    if (opened >= 0 || error != EACCES || fstat(fd, &status) != 0 || status.st_uid != geteuid())
        return opened < 0 ? -error : opened;
    mode_t mode = status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO) & ~(mode_t)S_IWUSR;
    struct wake_interruptions before;
    wake_interruptions_hold(&before);
    for (int attempt = 0; opened < 0 && error == EACCES && attempt < OPEN_TO_WRITE_ATTEMPTS &&
                          fchmod(fd, mode | S_IWUSR) == 0;
         attempt++) {
        opened = openat(folder, path, flags);
        error = errno;
        fchmod(fd, mode);
    }
    wake_interruptions_restore(&before);
    return opened < 0 ? -error : opened;
}

int wake_file_open_to_write(int fd, const char *path)
{
    return wake_linux_open_to_write(fd, AT_FDCWD, path, 0);
}

static int file_if_same(int fd, uint64_t device, uint64_t inode)
{
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && status.st_dev == device && status.st_ino == inode))
        return fd;
    close(fd);
    return -ESTALE;
}

int wake_file_reopen(const char *path, uint64_t device, uint64_t inode)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    fd = file_if_same(fd < 0 ? -errno : fd, device, inode);
    if (fd < 0)
        return fd;
    int opened = wake_linux_open_to_write(fd, AT_FDCWD, path, O_NOFOLLOW);
    close(fd);
    return file_if_same(opened, device, inode);
}

bool wake_file_write_at(int fd, const void *bytes, size_t size, int64_t offset)
{
    return pwrite(fd, bytes, size, offset) == (ssize_t)size;
}

static uint64_t ns_of_timespec(struct timespec time)
{
    return (uint64_t)time.tv_sec * WAKE_NS_PER_S + (uint64_t)time.tv_nsec;
}

static struct wake_file_status file_status_of(const struct stat *status)
{
    return (struct wake_file_status){
        .device = status->st_dev,
        .inode = status->st_ino,
        .bytes_used = (uint64_t)status->st_blocks * 512,
        .length = (uint64_t)status->st_size,
        .modified_ns = ns_of_timespec(status->st_mtim),
        .names = status->st_nlink || status->st_uid == geteuid(),
    };
}

bool wake_file_status(int fd, struct wake_file_status *status)
{
    struct stat found;
    if (fstat(fd, &found) != 0)
        return false;
    *status = file_status_of(&found);
    return true;
}

bool wake_file_status_in(int folder, const char *name, uint32_t user,
                         struct wake_file_status *status)
{
    struct stat found;
    if (fstatat(folder, name, &found, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(found.st_mode) ||
        found.st_uid != user)
        return false;
    *status = file_status_of(&found);
    return true;
}

int64_t wake_file_next_data(int fd, int64_t offset)
{
    return lseek(fd, offset, SEEK_DATA);
}

bool wake_file_punch(int fd, int64_t from, int64_t to)
{
    return from >= to ||
           fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, from, to - from) == 0;
}

bool wake_file_lengthen(int fd, uint64_t size)
{
    return size <= wake_file_size_limit() && ftruncate(fd, (off_t)size) == 0;
}

uint64_t wake_file_size_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    return limit.rlim_cur;
}
