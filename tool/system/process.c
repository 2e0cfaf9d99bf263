#include "tool/system/process.h"

#include <poll.h>
#include <stdlib.h>

#include "lib/format/site.h"
#include "tool/system/proc.h"
#include "tool/system/trace_folder.h"

enum {
    /* In `app & wakelog set $! ...` the command may well be the quicker of the two. */
    STARTING_MS = 1000, /* until this age a process may be about to make its trace */
    SETTLING_MS = 40,   /* and until this, its other objects about to add their sites */
    STARTING_POLL_MS = 5,
};

void mappings_free(struct mappings *mappings)
{
    for (size_t i = 0; i < mappings->count; i++)
        free(mappings->items[i].path);
    free(mappings->items);
}

/* On overlayfs and btrfs stat gives another device than maps, so the same folder counts too. */
bool mappings_include(const struct mappings *mappings, const char *path, const struct stat *file)
{
    size_t folder = (size_t)(wake_base_name(path) - path);
    for (size_t i = 0; i < mappings->count; i++) {
        const struct mapping *mapping = &mappings->items[i];
        if (mapping->inode == file->st_ino &&
            (mapping->device == file->st_dev || strncmp(mapping->path, path, folder) == 0))
            return true;
    }
    return false;
}

bool mapping_looks_like_trace(const struct mapping *mapping)
{
    const char *name = wake_base_name(mapping->path);
    return has_trace_suffix(name) || strstr(name, ".wakelog-") == name ||
           (name[0] == '#' && strstr(mapping->path, "wakelog"));
}

enum mapped_trace { MAPS_UNREADABLE, MAPS_NO_TRACE, MAPS_UNNAMED_TRACE, MAPS_NAMED_TRACE };

static enum mapped_trace find_mapped_trace(uint32_t pid)
{
    SCOPED_MAPPINGS mappings = {0};
    char path[PATH_MAX];
    if (mappings_read(&mappings, pid) != 0)
        return MAPS_UNREADABLE;
    enum mapped_trace found = MAPS_NO_TRACE;
    for (size_t i = 0; i < mappings.count && found != MAPS_NAMED_TRACE; i++)
        if (mapping_find_trace(&mappings.items[i], pid, path))
            found = has_trace_suffix(path) ? MAPS_NAMED_TRACE : MAPS_UNNAMED_TRACE;
    return found;
}

bool process_maps_named_trace(uint32_t pid)
{
    return find_mapped_trace(pid) == MAPS_NAMED_TRACE;
}

void process_await_start(uint32_t pid, unsigned patience_ms)
{
    for (unsigned waited_ms = 0;; waited_ms += STARTING_POLL_MS) {
        enum mapped_trace trace = find_mapped_trace(pid);
        bool is_young = proc_is_younger(pid, trace == MAPS_NAMED_TRACE ? SETTLING_MS : STARTING_MS);
        if (!is_young && (trace != MAPS_NO_TRACE || waited_ms >= patience_ms))
            return;
        poll(NULL, 0, STARTING_POLL_MS);
    }
}
