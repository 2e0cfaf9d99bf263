/* Finds the exact copies among the files of a folder or a tar file, such as `gzip -k` leaves. */
#ifndef WAKE_TOOL_TARGETS_CONTENTS_H
#define WAKE_TOOL_TARGETS_CONTENTS_H

#include <stdbool.h>
#include <stddef.h>

/* All zero knows no file. */
struct contents {
    struct content *items;
    size_t count, capacity;
};

#define SCOPED_CONTENTS __attribute__((cleanup(contents_free))) struct contents
void contents_free(struct contents *contents);

/* False if an earlier file had the same bytes. `path` is NULL if the file has no name. */
bool contents_add(struct contents *contents, int fd, const char *path);

#endif
