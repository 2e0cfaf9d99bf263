/* The traces of a folder, known by their headers alone, so that only the wanted ones are opened. */
#ifndef WAKE_TOOL_SYSTEM_TRACE_FOLDER_H
#define WAKE_TOOL_SYSTEM_TRACE_FOLDER_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/format/image.h"
#include "tool/base/report.h"

struct listed_trace {
    char *path;
    struct wake_identity identity; /* unchecked, but its texts are terminated */
    uint64_t age_ns;               /* the time that makes it older or newer than another */
    bool running, has_magic;
};

/* All zero is an empty folder. */
struct trace_folder {
    char path[PATH_MAX];
    int error; /* why the folder could not be read, or 0; a missing folder is just empty */
    struct listed_trace *traces; /* oldest first */
    size_t count, capacity;
};

#define SCOPED_TRACE_FOLDER __attribute__((cleanup(trace_folder_free))) struct trace_folder
/* Lists the user's folder. Prints nothing. */
void trace_folder_read(struct trace_folder *folder);
void trace_folder_free(struct trace_folder *folder);

bool has_trace_suffix(const char *name);

#endif
