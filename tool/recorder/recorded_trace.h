/* One of the traces that a drain holds. */
#ifndef WAKE_TOOL_RECORDER_RECORDED_TRACE_H
#define WAKE_TOOL_RECORDER_RECORDED_TRACE_H

#include "tool/archive/encoder.h"

struct recorded_trace {
    struct target *trace;
    struct source_trace source_trace;
    struct batch batch; /* collected, and waiting for traces that are further behind */
    uint64_t horizon;   /* all that is older has been collected; UINT64_MAX if it has caught up */
    size_t last_bytes;
    uint64_t bytes_behind; /* collected since it had last caught up */
    uint64_t allowance;    /* bytes that it may still give */
    bool own;              /* it is of the recorded process's run */
    bool is_child;         /* it parted from another trace of its run at a fork */
    bool introduced, ended;
};

#endif
