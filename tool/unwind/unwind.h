/* The frames of a snapshot's threads, and their places in the source, through libdw. */
#ifndef WAKE_TOOL_UNWIND_UNWIND_H
#define WAKE_TOOL_UNWIND_UNWIND_H

#include "tool/unwind/binary.h"

/* Calls from one address, one inside the other. */
struct frame {
    uint64_t pc;
    bool interrupted; /* `pc` is the instruction itself, not the one to return to */
    uint64_t count;
};

/* Innermost first. All zero is an empty stack. */
struct stack {
    struct frame *frames;
    size_t count, capacity;
    bool incomplete;
};

/* One function that is active at an address. Its texts last as long as the unwinder. */
struct place {
    const struct snapshot_object *object; /* or NULL */
    const char *function, *file;          /* each may be NULL */
    int line;
    bool inlined; /* into the next place */
};

enum { PLACES_MAX = 16 };

/* Borrows both. `elsewhere` is as for binary_find. Never uses the network. */
struct unwinder *unwinder_open(const struct process_snapshot *snapshot, const char *elsewhere);
void unwinder_close(struct unwinder *unwinder);

/* The caller frees `frames`. */
struct stack unwinder_stack(struct unwinder *unwinder, const struct snapshot_thread *thread);
/* Innermost first, and at least one. */
size_t unwinder_places(struct unwinder *unwinder, const struct frame *frame,
                       struct place places[PLACES_MAX]);
/* An object's file is examined only once a frame needs it. */
const struct binary *unwinder_binary(const struct unwinder *unwinder, size_t object);

#endif
