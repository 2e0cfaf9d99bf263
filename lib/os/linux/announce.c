#include "lib/os/announce.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "lib/os/clock.h"
#include "lib/os/folder.h"
#include "lib/os/life.h"

enum {
    ANNOUNCE_NAMES_MAX = 16,
    ANNOUNCE_NAP_MS = 2,
    ANNOUNCE_PAUSE_MS = 20,
    ANNOUNCE_PATIENCE_MS = 1000
};

/* A killed recorder leaves its folder, but not its lock. A link there would never be pruned. */
static int announce_open_locked(int parent, const char *path)
{
    int fd = openat(parent, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || wake_file_lock_state(fd) == WAKE_LIFE_RUNNING)
        return fd;
    close(fd);
    return -1;
}

/* The name comes from the trace, where anything may have been stored. */
static int announce_open(int traces, struct wake_announce_folder folder)
{
    int fd = folder.path && *folder.path ? announce_open_locked(AT_FDCWD, folder.path) : -1;
    if (fd >= 0 || !folder.name || traces < 0)
        return fd;
    char name[sizeof WAKE_ANNOUNCE_PREFIX + sizeof folder.name] = WAKE_ANNOUNCE_PREFIX;
    memcpy(name + strlen(name), &folder.name, sizeof folder.name);
    return strchr(name, '/') ? -1 : announce_open_locked(traces, name);
}

static void announce_mark(int folder, const char *name)
{
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd >= 0)
        close(fd);
}

struct announce_scan {
    size_t names;
    bool is_busy;
};

static void announce_count(void *context, const char *name)
{
    struct announce_scan *scan = context;
    scan->names += name[0] != '.';
    scan->is_busy |= strcmp(name, WAKE_ANNOUNCE_BUSY) == 0;
}

static uint64_t announce_changed_ns(int folder, const char *name)
{
    struct stat status;
    if (fstatat(folder, name, &status, 0) != 0)
        return 0;
    return (uint64_t)status.st_mtim.tv_sec * WAKE_NS_PER_S + (uint64_t)status.st_mtim.tv_nsec;
}

/* False if the recorder is away. Naps are counted, so that freezing the whole group is no stall. */
static bool announce_await_room(int folder)
{
    uint64_t seen = 0;
    for (unsigned idle_ms = 0; idle_ms < ANNOUNCE_PATIENCE_MS; idle_ms += ANNOUNCE_NAP_MS) {
        if (faccessat(folder, WAKE_ANNOUNCE_AWAY, F_OK, 0) == 0)
            return false;
        struct announce_scan scan = {0};
        lseek(folder, 0, SEEK_SET);
        wake_folder_each(folder, announce_count, &scan);
        if (!scan.is_busy && scan.names < ANNOUNCE_NAMES_MAX)
            return true;
        uint64_t sign =
            announce_changed_ns(folder, ".") + announce_changed_ns(folder, WAKE_ANNOUNCE_BUSY);
        idle_ms = sign == seen ? idle_ms : 0;
        seen = sign;
        nanosleep(&(struct timespec){.tv_nsec = ANNOUNCE_NAP_MS * 1000000L}, NULL);
    }
    announce_mark(folder, WAKE_ANNOUNCE_AWAY);
    return false;
}

enum wake_announced wake_announce_trace(const struct wake_new_file *file,
                                        struct wake_announce_folder folder, bool may_wait)
{
    int fd = announce_open(file->folder, folder);
    if (fd < 0)
        return WAKE_ANNOUNCED_TO_NOBODY;
    const char *name = strrchr(file->path, '/') + 1;
    bool is_present = !may_wait || announce_await_room(fd);
    bool linked =
        linkat(file->folder, name, fd, name, 0) == 0 || symlinkat(file->path, fd, name) == 0;
    close(fd);
    if (!linked)
        return WAKE_ANNOUNCED_TO_NOBODY;
    return is_present ? WAKE_ANNOUNCED : WAKE_ANNOUNCED_IN_ABSENCE;
}

bool wake_announce_pause(const char *path)
{
    int fd = announce_open(-1, (struct wake_announce_folder){path, 0});
    if (fd < 0)
        return false;
    nanosleep(&(struct timespec){.tv_nsec = ANNOUNCE_PAUSE_MS * 1000000L}, NULL);
    bool is_present = announce_await_room(fd);
    close(fd);
    return is_present;
}

void wake_announce_failure(const char *traces, struct wake_announce_folder folder)
{
    int parent = folder.name ? open(traces, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
    int fd = announce_open(parent, folder);
    if (parent >= 0)
        close(parent);
    if (fd < 0)
        return;
    char name[sizeof WAKE_ANNOUNCE_MISSED + 20] = WAKE_ANNOUNCE_MISSED;
    wake_name_add_number(name + strlen(name), (uint64_t)getpid(), 10, 1);
    announce_mark(fd, name);
    close(fd);
}
