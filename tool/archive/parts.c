#include "tool/archive/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/format/clock.h"
#include "lib/format/folder.h"
#include "lib/format/site.h"
#include "tool/base/allocate.h"
#include "tool/base/count.h"
#include "tool/base/tree.h"

enum { NAME_SIZE = NAME_MAX + 24 };

static const char *part_name(char name[NAME_SIZE], const struct wake_file_place *place,
                             uint64_t part)
{
    snprintf(name, NAME_SIZE, "%s.%" PRIu64, place->name, part);
    return name;
}

/* 0 unless `name` is that of a part. */
static uint64_t number_in(const char *name, const char *base)
{
    size_t length = strlen(base);
    uint64_t number = 0;
    if (strncmp(name, base, length) != 0 || name[length] != '.' || name[length + 1] == '0')
        return 0;
    name += length + 1;
    return parse_count(name, strlen(name), INT64_MAX, &number) ? number : 0;
}

int archive_file_open(int folder, const char *name, struct archive_header *header)
{
    int fd = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0 || (pread(fd, header, sizeof *header, 0) == (ssize_t)sizeof *header &&
                   memcmp(header->magic, ARCHIVE_MAGIC, sizeof header->magic) == 0))
        return fd;
    close(fd);
    return -1;
}

static struct listed_part examine(int folder, const char *name, uint64_t number)
{
    struct listed_part part = {.number = number};
    struct archive_header header;
    struct stat file;
    if (fstatat(folder, name, &file, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(file.st_mode))
        return part;
    int fd = archive_file_open(folder, name, &header);
    if (fd < 0)
        return part;
    close(fd);
    return (struct listed_part){number, true, header.id, (uint64_t)file.st_size,
                                (uint64_t)file.st_mtim.tv_sec * WAKE_NS_PER_S +
                                    (uint64_t)file.st_mtim.tv_nsec};
}

static int by_number(const void *left, const void *right)
{
    const struct listed_part *a = left, *b = right;
    return compare_numbers(a->number, b->number);
}

struct listed_part *parts_list(const struct wake_file_place *place, size_t *count)
{
    WAKE_SCOPED_BUFFER names = {0};
    int folder = openat(place->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        wake_folder_list(folder, &names);
        close(folder);
    }
    size_t capacity = 0;
    struct listed_part *parts = must_grow(NULL, &capacity, 1, sizeof *parts);
    *count = 0;
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
        uint64_t number = number_in(names.data + at, place->name);
        if (!number)
            continue;
        parts = must_grow(parts, &capacity, *count + 1, sizeof *parts);
        parts[(*count)++] = examine(place->folder, names.data + at, number);
    }
    qsort(parts, *count, sizeof *parts, by_number);
    return parts;
}

/* Some network file systems know no RENAME_NOREPLACE. */
static int move(int folder, const char *from, const char *to)
{
    if (renameat2(folder, from, folder, to, RENAME_NOREPLACE) == 0)
        return 0;
    if (errno != EINVAL && errno != ENOSYS)
        return errno;
    if (faccessat(folder, to, F_OK, 0) == 0)
        return EEXIST;
    return renameat(folder, from, folder, to) == 0 ? 0 : errno;
}

int parts_retire(const struct wake_file_place *place, uint64_t part)
{
    char name[NAME_SIZE];
    int error = move(place->folder, place->name, part_name(name, place, part));
    return error == ENOENT ? 0 : error; /* its user has moved or deleted it */
}

void parts_restore(const struct wake_file_place *place, uint64_t part)
{
    char name[NAME_SIZE];
    move(place->folder, part_name(name, place, part), place->name);
}

void parts_drop(const struct wake_file_place *place, uint64_t part)
{
    char name[NAME_SIZE];
    unlinkat(place->folder, part_name(name, place, part), 0);
}

struct successor {
    int fd;
    struct archive_header header;
};

static void consider(struct successor *best, int folder, const char *name,
                     const struct archive_header *last)
{
    struct archive_header header;
    int fd = archive_file_open(folder, name, &header);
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

/* NAME comes first: a part that leaves that name meanwhile is then found under its number. */
static struct successor find_next(const struct wake_file_place *place,
                                  const struct archive_header *last)
{
    struct successor best = {.fd = -1};
    char name[NAME_SIZE];
    consider(&best, place->folder, place->name, last);
    consider(&best, place->folder, part_name(name, place, last->part + 1), last);
    if (best.fd >= 0 && best.header.part == last->part + 1)
        return best;
    size_t count;
    struct listed_part *parts = parts_list(place, &count);
    for (size_t i = 0; i < count; i++)
        consider(&best, place->folder, part_name(name, place, parts[i].number), last);
    free(parts);
    return best;
}

int parts_open_next(const char *path, struct archive_header *header)
{
    const char *base = wake_base_name(path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(base - path), path);
    struct wake_file_place place = {.folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC)};
    if (place.folder < 0)
        return -1;
    snprintf(place.name, sizeof place.name, "%s", base);
    struct successor best = find_next(&place, header);
    close(place.folder);
    if (best.fd >= 0)
        *header = best.header;
    return best.fd;
}
