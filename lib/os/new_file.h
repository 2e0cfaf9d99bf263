/* Making a trace file that nobody sees half made. */
#ifndef WAKE_OS_NEW_FILE_H
#define WAKE_OS_NEW_FILE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/os/system.h"

/* How the name of a trace starts until it is published. */
#define WAKE_UNPUBLISHED_PREFIX ".wakelog-new-"

struct wake_new_file {
    int fd, folder;
    char path[WAKE_PATH_MAX]; /* of the folder, until the file is published */
    char temporary[64];       /* its name meanwhile */
};

struct wake_file_system {
    uint64_t total, available; /* bytes */
};

/*
 * Opens the folder `named`, or if that is NULL the folder of traces. Call wake_new_file_close
 * afterwards, even if this fails.
 */
int wake_new_file_begin(struct wake_new_file *file, const char *named, bool make_folder);
/* The same for a handle from wake_folder_keep, which had this path. */
int wake_new_file_begin_in(struct wake_new_file *file, int kept, const char *path);
/*
 * Makes a sparse file if there is room for `first_bytes` of it. Only this user can read
 * it, and only root can empty it by mistake.
 */
int wake_new_file_create(struct wake_new_file *file, uint64_t size, uint64_t first_bytes);
/* In place of those two: a file that no folder holds. */
int wake_new_file_in_memory(struct wake_new_file *file, const char *name, uint64_t size);
/* Another handle of it, for wake_mapping_for_cores. */
int wake_new_file_open_for_cores(const struct wake_new_file *file);
int wake_new_file_publish(struct wake_new_file *file, const char *name);
/* Closes both handles; a file that was not published goes away. */
void wake_new_file_close(struct wake_new_file *file);

/* False if it is unknown, or has no limit. */
bool wake_file_system_of(int fd, struct wake_file_system *system);

#endif
