/*
 * The one way in which the command writes a file. The file is its owner's alone, also when it
 * replaces another. A symbolic link anywhere in the path is followed only if the user or root made
 * it. Functions fail with -1 and errno; private_file_error explains that.
 */
#ifndef WAKE_TOOL_SYSTEM_PRIVATE_FILE_H
#define WAKE_TOOL_SYSTEM_PRIVATE_FILE_H

#include <limits.h>
#include <stdbool.h>

#include "lib/os/place.h"

int file_place_find(struct wake_file_place *place, const char *path);

/*
 * As open(2), always with O_CLOEXEC. A regular file that exists must be the user's own, and is made
 * private before O_TRUNC acts. It also opens a pipe, a device or, with O_DIRECTORY, a folder.
 */
int private_open(const char *path, int flags);

/* A file that appears whole or not at all. Until then it has no name, so a kill leaves nothing. */
struct private_draft {
    int fd; /* to read and write */
    struct wake_file_place place;
    char temporary[32]; /* its name meanwhile, where the file system needs one */
    bool is_named;
};

int private_draft_begin(struct private_draft *draft, const char *path);
/* Gives it its name, in place of any file there. */
int private_draft_publish(struct private_draft *draft);
/* Closes it, and deletes it unless it was published. */
void private_draft_end(struct private_draft *draft);

/* As strerror, but it also knows the refusals above. */
const char *private_file_error(int error);

#endif
