/* A process's mappings, from /proc, whatever its user, root or namespace. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/format/site.h"
#include "tool/base/allocate.h"
#include "tool/system/proc.h"
#include "tool/system/proc_maps.h"
#include "tool/system/process.h"
#include "tool/system/trace_folder.h"

static bool cut_suffix(char *text, const char *suffix)
{
    size_t length = strlen(text), cut = strlen(suffix);
    if (length < cut || strcmp(text + length - cut, suffix) != 0)
        return false;
    text[length - cut] = '\0';
    return true;
}

static void add_line(void *context, const struct maps_line *line)
{
    struct mappings *mappings = context;
    if (*line->path != '/' || strcmp(line->access, "rw-s") != 0 || line->offset)
        return;
    mappings->items = must_grow(mappings->items, &mappings->capacity, mappings->count + 1,
                                sizeof *mappings->items);
    struct mapping *mapping = &mappings->items[mappings->count++];
    snprintf(mapping->range, sizeof mapping->range, "%s", line->range);
    mapping->device = line->device;
    mapping->inode = line->inode;
    mapping->path = must_copy(line->path);
    mapping->deleted = cut_suffix(mapping->path, " (deleted)");
}

int mappings_read(struct mappings *mappings, uint32_t pid)
{
    int error = proc_maps_each(pid, add_line, mappings);
    return error == ENOENT && proc_is_alive(pid) ? EACCES : error; /* as under hidepid */
}

static bool is_the_trace(const struct mapping *mapping, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_ino != mapping->inode)
        return false;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    char magic[WAKE_MAGIC_SIZE];
    bool is_trace =
        read(fd, magic, sizeof magic) == (ssize_t)sizeof magic && wake_is_trace_magic(magic);
    close(fd);
    return is_trace;
}

/* A trace that was mapped before it got its name stays "deleted" in maps: look beside it. */
static bool find_beside(const struct mapping *mapping, char path[PATH_MAX])
{
    char *name = strrchr(path, '/') + 1;
    size_t room = PATH_MAX - (size_t)(name - path);
    *name = '\0';
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(folder));)
        found = has_trace_suffix(entry->d_name) &&
                (size_t)snprintf(name, room, "%s", entry->d_name) < room &&
                is_the_trace(mapping, path);
    closedir(folder);
    return found;
}

static bool find_under(const struct mapping *mapping, const char *root, char path[PATH_MAX])
{
    if (snprintf(path, PATH_MAX, "%s%s", root, mapping->path) >= PATH_MAX)
        return false;
    return mapping->deleted ? find_beside(mapping, path) : is_the_trace(mapping, path);
}

/* Another mount namespace may have a different file at the same path and inode number. */
static bool same_device(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev;
}

bool mapping_find_trace(const struct mapping *mapping, uint32_t pid, char path[PATH_MAX])
{
    char name[PATH_MAX], plain[PATH_MAX];
    bool found = find_under(mapping, proc_path(pid, "root", name), path);
    if (!found) {
        /* Reaches any file, but takes privilege. */
        snprintf(name, sizeof name, "map_files/%s", mapping->range);
        found = is_the_trace(mapping, proc_path(pid, name, path));
    }
    if (!find_under(mapping, "", plain) || (found && !same_device(plain, path)))
        return found;
    memcpy(path, plain, strlen(plain) + 1);
    return true;
}
