#include "tool/recorder/descendants.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/format/clock.h"
#include "lib/format/folder.h"
#include "lib/format/life.h"
#include "tool/system/proc.h"
#include "tool/system/trace_folder.h"

enum { GENERATIONS_MAX = 256, TIMESTAMP_GRAIN_MS = 20 };

void descendants_open(struct descendants *descendants, const char *neighbour)
{
    *descendants = (struct descendants){.start_ns = wake_wall_ns()};
    snprintf(descendants->folder, PATH_MAX, "%.*s.", (int)(wake_base_name(neighbour) - neighbour),
             neighbour);
    descendants->fd = open(descendants->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

void descendants_close(struct descendants *descendants)
{
    if (descendants->fd >= 0)
        close(descendants->fd);
    wake_buffer_free(&descendants->seen);
}

static bool may_have_changed(struct descendants *descendants)
{
    struct stat folder;
    if (descendants->fd < 0 || fstat(descendants->fd, &folder) != 0)
        return false;
    uint64_t now = wake_monotonic_ns();
    if (memcmp(&folder.st_mtim, &descendants->changed, sizeof descendants->changed) != 0) {
        descendants->changed = folder.st_mtim;
        descendants->settled_ns = now + TIMESTAMP_GRAIN_MS * WAKE_NS_PER_MS;
    }
    bool unsettled = descendants->settled_ns != 0;
    if (now > descendants->settled_ns)
        descendants->settled_ns = 0;
    return unsettled;
}

static uint64_t run_id_of(int fd, const struct wake_identity *identity)
{
    uint64_t id = 0;
    off_t offset = sizeof(struct wake_header) + offsetof(struct wake_header_extra, run_id);
    return identity->version > 1 && pread(fd, &id, sizeof id, offset) == (ssize_t)sizeof id ? id
                                                                                            : 0;
}

static bool descends(const struct drain *drain, const struct wake_identity *identity,
                     uint64_t run_id)
{
    if (drain_knows_run(drain, run_id) || drain_knows_process(drain, identity->pid))
        return true;
    uint32_t pid = identity->parent_pid;
    for (int i = 0; pid > 0 && i < GENERATIONS_MAX; i++, pid = proc_parent(pid))
        if (drain_knows_process(drain, pid) || pid == (uint32_t)getpid())
            return true;
    return false;
}

/* Such a trace comes through the announce dir, of this recorder or of one that it runs. */
static bool has_met_a_recorder(int fd)
{
    struct wake_recorder_link link;
    return pread(fd, &link, sizeof link, offsetof(struct wake_header, recorder)) ==
               (ssize_t)sizeof link &&
           (link.attached || link.progress);
}

static bool consider(const struct descendants *descendants, const char *name, struct drain *drain)
{
    int fd = openat(descendants->fd, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return false;
    struct wake_identity identity;
    bool is_trace = read(fd, &identity, sizeof identity) == (ssize_t)sizeof identity &&
                    wake_identity_check(&identity) == WAKE_IDENTITY_GOOD;
    bool is_new =
        is_trace && (descendants->seen.length || identity.start_ns >= descendants->start_ns);
    uint64_t run_id = is_trace ? run_id_of(fd, &identity) : 0;
    bool is_wanted = drain->process->is_child
                         ? is_new && !has_met_a_recorder(fd)
                         : is_new || (is_trace && wake_file_life(fd) == WAKE_LIFE_RUNNING);
    close(fd);
    if (!is_wanted || drain_knows_trace(drain, identity.id) || !descends(drain, &identity, run_id))
        return false;
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", descendants->folder, name);
    drain_add_file(drain, path, !is_new);
    return true;
}

bool descendants_collect(struct descendants *descendants, struct drain *drain)
{
    if (!drain_has_room(drain) || !may_have_changed(descendants))
        return false;
    struct wake_buffer names = {0};
    wake_buffer_add_char(&names, '\0');
    lseek(descendants->fd, 0, SEEK_SET);
    wake_folder_list(descendants->fd, &names);
    bool found = false;
    for (size_t at = 1; at < names.length; at += strlen(names.data + at) + 1) {
        char *name = names.data + at;
        bool seen =
            descendants->seen.length &&
            memmem(descendants->seen.data, descendants->seen.length, name - 1, strlen(name) + 2);
        if (seen || !has_trace_suffix(name))
            continue;
        if (drain_has_room(drain)) {
            found |= consider(descendants, name, drain);
        } else {
            *name = '/'; /* so that it does not count as seen */
            descendants->settled_ns = wake_monotonic_ns();
        }
    }
    wake_buffer_free(&descendants->seen);
    descendants->seen = names;
    return found;
}
