/* Making a trace file that nobody sees half made, and keeping its folder small. */
#ifndef WAKE_RUNTIME_START_TRACE_FILE_H
#define WAKE_RUNTIME_START_TRACE_FILE_H

#include <limits.h>
#include <stdbool.h>

#include "lib/format/layout.h"

struct wake_new_file {
    int fd, folder;
    char path[PATH_MAX]; /* of the folder, until the file is published */
    char temporary[64];  /* its name meanwhile */
};

/* RLIMIT_FSIZE, past which growing a file would raise SIGXFSZ. */
uint64_t wake_file_size_limit(void);

/* Prunes the folder, then makes a locked, sparse file of mode 0600. 0 or a negative errno. */
int wake_file_create(struct wake_new_file *file, uint64_t size);
/* Names it NAME-PID-RANDOM.wake. 0 or a negative errno. */
int wake_file_publish(struct wake_new_file *file, const struct wake_identity *identity);
/* Gives it a second name in the recorder's folder: see lib/format/recorder.h. */
bool wake_file_announce(const struct wake_new_file *file, const char *recorder_folder);
/* Closes both descriptors; a file that was not published goes away. */
void wake_file_close(struct wake_new_file *file);

/* Whether the file system of `path` keeps its floor of free space after `bytes` more. */
bool wake_file_has_room(const char *path, uint64_t bytes);

#endif
