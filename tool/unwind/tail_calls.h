/*
 * A function that ends by jumping to another leaves no frame. DWARF lists each call and its target,
 * so the jumps can be found again where only one path leads from the caller to the callee.
 */
#ifndef WAKE_TOOL_UNWIND_TAIL_CALLS_H
#define WAKE_TOOL_UNWIND_TAIL_CALLS_H

#include "tool/unwind/scopes.h"

enum { TAIL_CALLS_MAX = 8 };

/* The address after each jump, outermost first. */
struct tail_calls {
    uint64_t after[TAIL_CALLS_MAX];
    size_t count;
};

/* Those between the call that returns to `return_address` and the function that holds `callee`. */
struct tail_calls tail_calls_between(struct scope_index *index, uint64_t return_address,
                                     uint64_t callee);

#endif
