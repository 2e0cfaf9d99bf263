/* The names in a folder of traces. */
#ifndef WAKE_FORMAT_FOLDER_H
#define WAKE_FORMAT_FOLDER_H

#include "lib/base/buffer.h"
#include "lib/format/layout.h"
#include "lib/os/file.h"
#include "lib/os/folder.h"

/* For ended traces, unless WAKELOG_DIR_SIZE is set. */
enum { WAKE_FOLDER_SIZE_DEFAULT = 32 << 20 };

enum { WAKE_TRACE_NAME_MAX = sizeof(((struct wake_identity *)0)->name) + 64 };

/* NAME-PID-RANDOM.wake */
void wake_trace_name(char name[WAKE_TRACE_NAME_MAX], const struct wake_identity *identity);

/* Whether the file is what an exit leaves of its trace in a full folder: the name, and zeros. */
bool wake_trace_is_emptied(int fd, const char *name);

/* Appends the name of each entry, with its terminator. */
void wake_folder_list(int folder, struct wake_buffer *names);

#endif
