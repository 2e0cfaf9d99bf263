/* What needs nothing beyond POSIX. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/os/file.h"
#include "lib/os/folder.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"

int wake_file_open(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    return fd < 0 ? -errno : fd;
}

void wake_file_close(int fd)
{
    close(fd);
}

int64_t wake_file_read(int fd, void *bytes, size_t size)
{
    for (;;) {
        ssize_t got = read(fd, bytes, size);
        if (got >= 0 || errno != EINTR)
            return got < 0 ? -errno : got;
    }
}

int64_t wake_file_read_at(int fd, void *bytes, size_t size, int64_t offset)
{
    ssize_t got = pread(fd, bytes, size, offset);
    return got < 0 ? -errno : got;
}

int wake_working_folder(char *path, size_t size)
{
    return getcwd(path, size) ? 0 : -errno;
}

uint32_t wake_page_size(void)
{
    return (uint32_t)sysconf(_SC_PAGESIZE);
}

uint64_t wake_address_space_limit(void)
{
#ifdef RLIMIT_AS
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && (uint64_t)limit.rlim_cur < SIZE_MAX)
        return (uint64_t)limit.rlim_cur;
#endif
    return SIZE_MAX;
}

const char *wake_environment(const char *name)
{
    return getenv(name);
}

uint32_t wake_own_pid(void)
{
    return (uint32_t)getpid();
}

uint32_t wake_own_user(void)
{
    return geteuid();
}

uint32_t wake_parent_pid(void)
{
    return (uint32_t)getppid();
}

uint32_t wake_own_session(void)
{
    pid_t session = getsid(0);
    return session > 0 ? (uint32_t)session : 0;
}

void wake_run_around_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}

void wake_host_name(char *name, size_t size)
{
    struct utsname system;
    size_t most = (size < sizeof system.nodename ? size : sizeof system.nodename) - 1;
    if (uname(&system) >= 0)
        memcpy(name, system.nodename, strnlen(system.nodename, most));
}
