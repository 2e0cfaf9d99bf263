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

/* Opens the folder of traces. Call wake_new_file_close afterwards, even if this fails. */
int wake_new_file_begin(struct wake_new_file *file);
/* Makes a locked, sparse file for this user alone, if there is room for `first_bytes` of it. */
int wake_new_file_create(struct wake_new_file *file, uint64_t size, uint64_t first_bytes);
int wake_new_file_publish(struct wake_new_file *file, const char *name);
/* Gives it a second name in the recorder's folder: see lib/format/recorder.h. */
bool wake_new_file_announce(const struct wake_new_file *file, const char *recorder_folder);
/* Closes both handles; a file that was not published goes away. */
void wake_new_file_close(struct wake_new_file *file);

/* Whether the file system of an absolute `path` keeps its floor of free space after `bytes` more.
 */
bool wake_file_has_room(const char *path, uint64_t bytes);

#endif
