/* The calls that a thread's markers leave open, also where those do not pair. */
#ifndef WAKE_TOOL_MODEL_CALLS_H
#define WAKE_TOOL_MODEL_CALLS_H

#include "tool/model/thread_table.h"

/* An enter marker without an exit, in a loop, would pile up without end. */
enum { CALL_DEPTH_MAX = 4096 };

struct call {
    const struct wake_site_info *site;
    struct moment start;
    uint64_t function_hash;
    size_t outer_depth; /* of the next call further out of the same function; 0 for none */
    size_t mark;        /* for the stack's user */
};

/* All zero is an empty one. */
struct call_stack {
    struct call *calls;
    size_t depth, capacity;
    /* A hash table of the innermost call of each function, so that no search grows with depth. */
    struct innermost_call *innermost;
    size_t function_count, slot_count;
};

struct call *call_stack_enter(struct call_stack *stack, const struct event *enter);
/* Ends the calls beyond `depth`. They stay in `calls` until the next one is entered. */
void call_stack_unwind(struct call_stack *stack, size_t depth);
void call_stack_free(struct call_stack *stack);

struct standing {
    size_t depth; /* the calls beyond it have ended without a marker */
    bool leaves;  /* it is the exit of the call at that depth */
};

/* Where a record that is no enter marker stands among the open calls. */
struct standing call_stack_locate(const struct call_stack *stack, const struct event *record);

/* The open calls of all threads. All zero knows of none. */
struct open_calls {
    struct thread_table threads;
};

struct call_position {
    size_t depth;
    size_t abandoned; /* inner calls that the record shows to have ended without a marker */
    bool paired;      /* it is an exit, and its entry was seen */
    uint64_t duration_ns;
    const struct wake_site_info *entry; /* the site of that entry */
};

/* Give it every event, in order. */
struct call_position open_calls_add(struct open_calls *calls, const struct event *event);
void open_calls_free(struct open_calls *calls);

#endif
