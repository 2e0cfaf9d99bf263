/* A core holds only the pages of a trace that were in use, each run as a segment of its own. */
#ifndef WAKE_TOOL_SOURCES_CORE_TRACE_PIECES_H
#define WAKE_TOOL_SOURCES_CORE_TRACE_PIECES_H

#include "tool/base/bytes.h"
#include "tool/unwind/process_snapshot.h"

struct core_segment {
    uint64_t address, whole_size;
    struct byte_cursor bytes; /* fewer than `whole_size` if the core was cut */
};

struct joined_trace {
    struct byte_cursor bytes; /* none if the core holds no trace */
    bool is_cut;
    size_t mapped_size;
};

/* Finds the trace among these untrusted segments, and puts a copy of it together. */
void trace_join(struct joined_trace *trace, const struct core_segment *segments, size_t count,
                const struct process_snapshot *core);
void joined_trace_free(struct joined_trace *trace);

#endif
