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
    uint64_t age_ns;               /* of its run: what makes that older or newer than another */
    uint64_t run_id, started_ns;
    bool running, has_magic, has_unnamed_children;
};

/* All zero is an empty folder. */
struct trace_folder {
    char path[PATH_MAX];
    int error; /* why the folder could not be read, or 0; a missing folder is just empty */
    struct listed_trace *traces; /* oldest first, with those of one run together */
    size_t count, capacity;
};

#define SCOPED_TRACE_FOLDER __attribute__((cleanup(trace_folder_free))) struct trace_folder
/* Lists the user's folder, and the deaths that were rescued from it. Prints nothing. */
void trace_folder_read(struct trace_folder *folder);
/* The same for the folder that holds the file at `path`. */
void trace_folder_read_beside(struct trace_folder *folder, const char *path);
/* The same for this folder alone, which it closes. The caller sets `path`. `fd` may be -errno. */
void trace_folder_read_open(struct trace_folder *folder, int fd);
void trace_folder_free(struct trace_folder *folder);

/* The traces of one run. */
struct listed_run {
    const struct listed_trace *traces;
    size_t count;
    bool running;
};

/* Each steps `run`, which starts as all zero, and is false at the end. */
bool trace_folder_newer_run(const struct trace_folder *folder, struct listed_run *run);
bool trace_folder_older_run(const struct trace_folder *folder, struct listed_run *run);

/* WAKELOG_DIR, or NULL if the users have their default folders. */
const char *named_trace_folder(void);
bool has_trace_suffix(const char *name);

#endif
