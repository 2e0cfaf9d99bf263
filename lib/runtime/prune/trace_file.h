/* What a program does with the trace of another process. */
#ifndef WAKE_RUNTIME_PRUNE_TRACE_FILE_H
#define WAKE_RUNTIME_PRUNE_TRACE_FILE_H

#include "lib/format/life.h"

/* What a thinned trace keeps of errors, and again of rare sites' last records. */
enum { WAKE_THIN_DEATH_BYTES = 128 << 10, WAKE_THIN_EXIT_BYTES = 16 << 10 };

struct wake_trace_file {
    struct wake_file_head head;
    enum wake_life life;
    uint64_t bytes; /* the room that it takes */
    bool is_over;   /* it has ended, or has no sign of life and has long been silent */
    bool may_thin;
    bool is_emptied; /* by its exit. This alone is set if it is no trace */
};

/* False unless it is a trace of this user's. Gives back the holes that a core dump has filled. */
bool wake_trace_file_read(int folder, const char *name, struct wake_trace_file *file);

#define WAKE_SCOPED_TRACE_FILE __attribute__((cleanup(wake_trace_file_unmap))) struct wake_image
/* Maps all of it for writing, into an image that is all zero. */
bool wake_trace_file_map(int folder, const char *name, struct wake_image *image);
void wake_trace_file_unmap(struct wake_image *image);

/* Each is for an ended trace. The first returns the room that it takes afterwards. */
uint64_t wake_trace_file_thin(int folder, const char *name, uint64_t bytes_before);
/* See wake_last_words. 0 if they cannot be told. */
uint64_t wake_trace_file_last_words(int folder, const char *name);

#endif
