#include "tool/targets/contents.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/hash.h"
#include "lib/os/file.h"
#include "tool/base/allocate.h"

enum { HASHED_PAGE = 4096 };

/* A named file is read to its end only if another one has its size and its first page. */
struct content {
    uint64_t start_hash;
    uint64_t whole_hash; /* 0 until it is needed, or if the file cannot be read */
    char *path;
};

void contents_free(struct contents *contents)
{
    for (size_t i = 0; i < contents->count; i++)
        free(contents->items[i].path);
    free(contents->items);
    *contents = (struct contents){0};
}

/* Pages of zeros do not count, since they may be holes in one copy and not in the other. */
static uint64_t hash_up_to(int fd, int64_t end)
{
    static const char zeros[HASHED_PAGE];
    char page[HASHED_PAGE];
    struct stat file;
    if (fstat(fd, &file) != 0)
        return 0;
    uint64_t hash = (uint64_t)file.st_size;
    end = end < file.st_size ? end : file.st_size;
    for (int64_t at = 0; at < end; at += HASHED_PAGE) {
        /* Not every system can tell where the holes are. */
        int64_t data = wake_file_next_data(fd, at);
        at = data > at && data < end ? data - data % HASHED_PAGE : at;
        ssize_t got = pread(fd, page, sizeof page, at);
        if (got <= 0)
            return 0;
        if (memcmp(page, zeros, (size_t)got) != 0)
            hash = wake_hash_bytes(wake_hash_word(hash, (uint64_t)at), page, (size_t)got);
    }
    return hash;
}

static uint64_t whole_hash_of(struct content *content)
{
    int fd = content->whole_hash || !content->path ? -1 : open(content->path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        content->whole_hash = hash_up_to(fd, INT64_MAX);
        close(fd);
    }
    return content->whole_hash;
}

bool contents_add(struct contents *contents, int fd, const char *path)
{
    struct content added = {.start_hash = hash_up_to(fd, HASHED_PAGE),
                            .whole_hash = path ? 0 : hash_up_to(fd, INT64_MAX),
                            .path = path ? must_copy(path) : NULL};
    for (size_t i = 0; i < contents->count; i++) {
        struct content *known = &contents->items[i];
        if (known->start_hash == added.start_hash && whole_hash_of(known) &&
            known->whole_hash == whole_hash_of(&added)) {
            free(added.path);
            return false;
        }
    }
    contents->items =
        must_grow(contents->items, &contents->capacity, contents->count + 1, sizeof added);
    contents->items[contents->count++] = added;
    return true;
}
