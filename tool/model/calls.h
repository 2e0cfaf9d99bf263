/* The calls that a thread's markers leave open, also where those do not pair. */
#ifndef WAKE_TOOL_MODEL_CALLS_H
#define WAKE_TOOL_MODEL_CALLS_H

#include "tool/model/event.h"

/* An enter marker without an exit, in a loop, would pile up without end. */
enum { CALL_DEPTH_MAX = 4096 };

struct call {
    const struct wake_site_info *site;
    uint64_t ns;
};

/* All zero is an empty one. Its user lowers `depth` to end calls, and frees `calls`. */
struct call_stack {
    struct call *calls;
    size_t depth, capacity;
};

void call_stack_enter(struct call_stack *stack, const struct event *enter);

struct standing {
    size_t depth; /* the calls beyond it have ended without a marker */
    bool leaves;  /* it is the exit of the call at that depth */
};

/* Where a record that is no enter marker stands among the open calls. */
struct standing call_stack_locate(const struct call_stack *stack, const struct event *record);

#endif
