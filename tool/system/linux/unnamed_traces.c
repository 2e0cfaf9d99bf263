#include "tool/system/unnamed_traces.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "lib/format/life.h"
#include "tool/system/proc.h"
#include "tool/system/process.h"

struct unnamed_search {
    uint64_t run_id;
    void (*visit)(void *context, const char *path);
    void *context;
};

/* Anybody can give a file in memory that name and id, but not this owner. */
static bool is_part_of_run(const char *path, uint64_t run_id)
{
    struct wake_file_head head;
    struct stat file;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    bool is_part = fstat(fd, &file) == 0 && file.st_uid == geteuid() &&
                   wake_file_head_read(fd, &head) && wake_run_of(&head) == run_id;
    close(fd);
    return is_part;
}

static bool search_process(void *context, uint32_t pid)
{
    const struct unnamed_search *search = context;
    SCOPED_MAPPINGS mappings = {0};
    char path[PATH_MAX];
    mappings_read(&mappings, pid);
    for (const struct mapping *at = mappings.items; at < mappings.items + mappings.count; at++) {
        /* The second is plain shared memory, of a child that could not even make such a file. */
        if ((strcmp(at->path, "/memfd:" WAKE_UNNAMED_TRACE) == 0 ||
             strcmp(at->path, "/dev/zero") == 0) &&
            mapping_find_trace(at, pid, path) && is_part_of_run(path, search->run_id))
            search->visit(search->context, path);
    }
    return false;
}

void unnamed_traces_each(uint64_t run_id, void (*visit)(void *context, const char *path),
                         void *context)
{
    proc_find(search_process, &(struct unnamed_search){run_id, visit, context});
}
