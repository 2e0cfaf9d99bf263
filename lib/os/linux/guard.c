#include "lib/os/guard.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/linux/mapping_probe.h"
#include "lib/os/sandbox.h"
#include "lib/os/unix/calls.h"

static bool guard_is_open(int fd)
{
    return fd > STDERR_FILENO && wake_probe_mapping(fd, PROT_WRITE, MAP_SHARED, 0) == EPERM;
}

static int guard_open(int lowest)
{
    int sealed = (int)syscall(SYS_memfd_create, "wakelog-guard", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (sealed < 0)
        return -1;
    int fd = fcntl(sealed, F_ADD_SEALS, F_SEAL_WRITE) == 0 ? wake_call_copy(sealed, lowest) : -1;
    wake_call_close(sealed);
    return fd < 0 ? -1 : fd;
}

static int guarded_kind(int fd)
{
    return wake_probe_offset(fd) << 8 | wake_probe_access(fd);
}

int wake_guard_place(struct wake_guard *guard, int guarded, int lowest)
{
    if (!wake_sandbox_is_expected())
        return -1;
    guard->kind = guarded_kind(guarded);
    int held = guard->fd;
    if (guard_is_open(held))
        return held;
    int fd = guard_open(lowest);
    if (fd >= 0 && !atomic_compare_exchange_strong(&guard->fd, &held, fd) && held != fd) {
        wake_call_close(fd);
        return held;
    }
    return fd;
}

bool wake_guard_vouches_for(const struct wake_guard *guard, int fd)
{
    return guard_is_open(guard->fd) && guarded_kind(fd) == guard->kind;
}
