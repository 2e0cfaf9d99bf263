/* Folders, and the one for traces, which programs and the command must find in the same way. */
#ifndef WAKE_OS_FOLDER_H
#define WAKE_OS_FOLDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/os/system.h"

/*
 * Opens WAKELOG_DIR, or the user's default folder, and returns a handle or a negative errno.
 * `path` gets its absolute path in either case. Does not allocate.
 */
int wake_folder_open(char path[WAKE_PATH_MAX], bool create);
/* The same for the folder `named`, which is not `path`. */
int wake_folder_open_named(char path[WAKE_PATH_MAX], const char *named, bool create);

/*
 * A handle that outlasts chroot, with a number that the program will not miss. It is of no use
 * once the process has dropped its privileges. -EPERM if it cannot be made so safe.
 */
int wake_folder_keep(int folder);

/* Calls `visit` with the name of each entry. */
void wake_folder_each(int folder, void (*visit)(void *context, const char *name), void *context);

/* Follows no link, and does not wait for a pipe. */
int wake_folder_open_file(int folder, const char *name, bool writable);
/* For writing, and only if it is this user's alone. Makes it `size` bytes long if it is shorter. */
int wake_folder_open_own_file(int folder, const char *name, uint64_t size, bool create);
int wake_folder_remove(int folder, const char *name);

int wake_working_folder(char *path, size_t size);

/*
 * Writes `digits` to 20 digits of `value`, in base 10 or 16, and a terminator. Returns the place
 * of the terminator.
 */
char *wake_name_add_number(char *end, uint64_t value, unsigned base, unsigned digits);

#endif
