#include "lib/os/life.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LIFE_IMPOSSIBLE_PID = 0x3ffffff0,
    LIFE_TOKEN_SIZES = 4096,
    LIFE_FUTEX_TRYLOCK_PI_PRIVATE = 8 | 128,
};

int wake_file_lock(int fd)
{
    return flock(fd, LOCK_EX | LOCK_NB) == 0 ? 0 : -errno;
}

void wake_file_unlock(int fd)
{
    flock(fd, LOCK_UN);
}

enum wake_life wake_file_lock_state(int fd)
{
    /* Shared, so that two who ask at once do not take each other for the program. */
    if (flock(fd, LOCK_SH | LOCK_NB) != 0)
        return errno == EWOULDBLOCK ? WAKE_LIFE_RUNNING : WAKE_LIFE_UNKNOWN;
    wake_file_unlock(fd);
    return WAKE_LIFE_ENDED;
}

bool wake_windows_lock_is_seen(int fd)
{
    struct flock lock = {.l_type = F_RDLCK, .l_start = WAKE_WINDOWS_LOCK_OFFSET, .l_len = 1};
    return fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

/* On overlayfs a mapping holds the file underneath, and not the one that was locked. */
bool wake_mapping_keeps_lock(int fd)
{
    static const uint32_t trusted[] = {
        0x01021994, /* tmpfs */
        0xef53,     /* ext4 */
        0x58465342, /* XFS */
        0x9123683e, /* btrfs */
    };
    struct statfs system;
    if (fstatfs(fd, &system) != 0)
        return false;
    for (size_t i = 0; i < sizeof trusted / sizeof *trusted; i++)
        if ((uint32_t)system.f_type == trusted[i])
            return true;
    return false;
}

static size_t life_token_size(uint64_t mark)
{
    return 1 + mark % LIFE_TOKEN_SIZES;
}

/* A System V segment that is marked for removal goes with its last mapping. */
void *wake_token_make(uint64_t mark, uint32_t *number)
{
    int id = shmget(IPC_PRIVATE, life_token_size(mark), S_IRUSR);
    if (id < 0)
        return NULL;
    void *page = shmat(id, NULL, SHM_RDONLY);
    shmctl(id, IPC_RMID, NULL);
    *number = (uint32_t)id;
    return (intptr_t)page == -1 ? NULL : page;
}

enum wake_life wake_token_state(uint64_t mark, uint32_t number)
{
    struct shmid_ds segment;
    if (shmctl((int)number, IPC_STAT, &segment) == 0)
        return segment.shm_segsz == life_token_size(mark) ? WAKE_LIFE_RUNNING : WAKE_LIFE_ENDED;
    return errno == EINVAL || errno == EIDRM ? WAKE_LIFE_ENDED : WAKE_LIFE_UNKNOWN;
}

uint32_t wake_token_namespace(void)
{
    struct stat status;
    return stat("/proc/self/ns/ipc", &status) == 0 ? (uint32_t)status.st_ino : 0;
}

/* Tries a lock that claims to be held by that process. A sandbox would kill for kill(2). */
static bool life_has_no_task(uint32_t pid)
{
    uint32_t owner = pid;
    return syscall(SYS_futex, &owner, LIFE_FUTEX_TRYLOCK_PI_PRIVATE, 0, NULL, NULL, 0) < 0 &&
           errno == ESRCH;
}

/* gVisor never looks for the holder. */
enum wake_life wake_process_life(uint32_t pid)
{
    if (life_has_no_task(pid))
        return WAKE_LIFE_ENDED;
    return life_has_no_task(LIFE_IMPOSSIBLE_PID) ? WAKE_LIFE_RUNNING : WAKE_LIFE_UNKNOWN;
}
