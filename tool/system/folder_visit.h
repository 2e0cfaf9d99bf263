/* What a folder holds. */
#ifndef WAKE_TOOL_SYSTEM_FOLDER_VISIT_H
#define WAKE_TOOL_SYSTEM_FOLDER_VISIT_H

#include <stdbool.h>
#include <sys/stat.h>

#include "lib/base/buffer.h"

/*
 * Visits that file, or the regular files at any depth under it, by name. It passes over names that
 * start with a dot. False if any was out of reach.
 */
bool folder_visit(const char *path, bool reports_errors,
                  void (*visit)(void *context, const char *path, const struct stat *file),
                  void *context);

/* Appends the name of each entry of an open folder, with its terminator. 0 or an errno. */
int folder_list(int fd, struct wake_buffer *names);

#endif
