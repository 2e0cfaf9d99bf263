/* Giving the process a new trace, in place of none, of private memory, or of another. */
#ifndef WAKE_RUNTIME_START_NEW_TRACE_H
#define WAKE_RUNTIME_START_NEW_TRACE_H

#include "lib/os/loaded_objects.h"
#include "lib/os/new_file.h"
#include "lib/runtime/state/runtime.h"

struct wake_new_trace {
    const struct wake_loaded_objects *loaded;
    const char *folder;  /* NULL for the folder of traces */
    uint64_t pool_size;  /* a process that has a file keeps its size instead */
    bool is_part_of_run; /* that of the trace which it leaves */
    struct wake_new_file file;
};

/* All of these need the lock. Each that gives a number gives 0 or a negative errno. */

/* Makes the file, and the runtime's image of it. Once that has succeeded, publish it. */
int wake_trace_make(struct wake_runtime *runtime, struct wake_new_trace *trace);
/* The same in a folder that is open. */
int wake_trace_create(struct wake_runtime *runtime, struct wake_new_trace *trace,
                      const struct wake_geometry *geometry);
/* The same for a file that has been created, or for WAKE_SHARED_MEMORY as its handle. */
int wake_trace_enter(struct wake_runtime *runtime, struct wake_new_trace *trace,
                     const struct wake_geometry *geometry);
/* Gives it its name. Call this last, so that whoever sees the file sees its sites. */
void wake_trace_publish(struct wake_runtime *runtime, struct wake_new_trace *trace);

/* An image for a process that has no file. */
int wake_trace_make_in_memory(struct wake_runtime *runtime, bool with_pool);

#endif
