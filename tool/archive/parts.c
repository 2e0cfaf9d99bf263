#include "tool/archive/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/format/folder.h"
#include "lib/format/site.h"
#include "tool/archive/block.h"

enum { NAME_SIZE = PATH_MAX + 24 };

static const char *part_name(char name[NAME_SIZE], const char *path, uint64_t part)
{
    snprintf(name, NAME_SIZE, "%s.%" PRIu64, path, part);
    return name;
}

static bool is_part_of(const char *name, const char *base)
{
    size_t length = strlen(base);
    if (strncmp(name, base, length) != 0 || name[length] != '.')
        return false;
    const char *number = name + length + 1;
    return *number > '0' && number[strspn(number, "0123456789")] == '\0';
}

/* Appends the paths of the parts that exist, each with its terminator. */
static void list_parts(const char *path, struct wake_buffer *paths)
{
    const char *base = wake_base_name(path);
    char folder_path[PATH_MAX];
    snprintf(folder_path, sizeof folder_path, "%.*s.", (int)(base - path), path);
    int folder = open(folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    WAKE_SCOPED_BUFFER names = {0};
    wake_folder_list(folder, &names);
    close(folder);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
        if (is_part_of(names.data + at, base)) {
            put_bytes(paths, path, (size_t)(base - path));
            put_text(paths, names.data + at);
        }
    }
}

/* -1 unless it is an archive. */
static int open_archive(const char *path, struct archive_header *header)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || (pread(fd, header, sizeof *header, 0) == (ssize_t)sizeof *header &&
                   memcmp(header->magic, ARCHIVE_MAGIC, sizeof header->magic) == 0))
        return fd;
    close(fd);
    return -1;
}

static bool is_archive(const char *path)
{
    struct archive_header header;
    int fd = open_archive(path, &header);
    return fd >= 0 && close(fd) == 0;
}

enum status parts_check(const char *path, bool force)
{
    WAKE_SCOPED_BUFFER paths = {0};
    list_parts(path, &paths);
    for (size_t at = 0; at < paths.length; at += strlen(paths.data + at) + 1) {
        const char *part = paths.data + at;
        if (!is_archive(part))
            return report(STATUS_REFUSED, "%s is no archive, and --rotate needs its name", part);
        if (!force)
            return report(STATUS_REFUSED, "%s exists; --force removes an earlier recording", part);
    }
    return STATUS_DONE;
}

void parts_remove(const char *path)
{
    WAKE_SCOPED_BUFFER paths = {0};
    list_parts(path, &paths);
    for (size_t at = 0; at < paths.length; at += strlen(paths.data + at) + 1)
        if (is_archive(paths.data + at))
            unlink(paths.data + at);
}

/* Some network file systems know no RENAME_NOREPLACE. */
static int move(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return 0;
    if (errno != EINVAL && errno != ENOSYS)
        return errno;
    if (access(to, F_OK) == 0)
        return EEXIST;
    return rename(from, to) == 0 ? 0 : errno;
}

int parts_retire(const char *path, uint64_t part)
{
    char name[NAME_SIZE];
    int error = move(path, part_name(name, path, part));
    return error == ENOENT ? 0 : error; /* its user has moved or deleted it */
}

void parts_restore(const char *path, uint64_t part)
{
    char name[NAME_SIZE];
    move(part_name(name, path, part), path);
}

void parts_drop(const char *path, uint64_t part)
{
    char name[NAME_SIZE];
    unlink(part_name(name, path, part));
}

struct successor {
    int fd;
    struct archive_header header;
};

static void consider(struct successor *best, const char *path, const struct archive_header *last)
{
    struct archive_header header;
    int fd = open_archive(path, &header);
    if (fd < 0)
        return;
    bool better = header.id == last->id && header.part > last->part &&
                  (best->fd < 0 || header.part < best->header.part);
    int loser = better ? best->fd : fd;
    if (better)
        *best = (struct successor){fd, header};
    if (loser >= 0)
        close(loser);
}

/* PATH comes first: a part that leaves that name meanwhile is then found under its number. */
int parts_open_next(const char *path, struct archive_header *header)
{
    struct successor best = {.fd = -1};
    char name[NAME_SIZE];
    consider(&best, path, header);
    consider(&best, part_name(name, path, header->part + 1), header);
    WAKE_SCOPED_BUFFER paths = {0};
    if (best.fd < 0 || best.header.part != header->part + 1)
        list_parts(path, &paths);
    for (size_t at = 0; at < paths.length; at += strlen(paths.data + at) + 1)
        consider(&best, paths.data + at, header);
    if (best.fd >= 0)
        *header = best.header;
    return best.fd;
}
