/*
 * Threads and their stacks, with every name already resolved. This is plain data: it can be stored
 * and printed without any binary or memory of the process.
 */
#ifndef WAKE_TOOL_UNWIND_STACKS_H
#define WAKE_TOOL_UNWIND_STACKS_H

#include "tool/unwind/process_snapshot.h"

enum frame_kind {
    FRAME_CALL,
    FRAME_INLINED,   /* into the next frame */
    FRAME_TAIL_CALL, /* it ended in a jump, so only the debug information tells of it */
};

/* One function that is active. Each text is from stacks_text, and NULL if it is not known. */
struct call_frame {
    uint64_t pc, offset; /* the second is from the start of `object` */
    const char *function, *file, *object;
    uint32_t line;
    enum frame_kind kind;
    uint64_t repeats; /* how many more times it follows itself, with the frames inlined into it */
};

/* Innermost first. */
struct thread_stack {
    struct call_frame *frames;
    size_t count, capacity;
    bool incomplete;
};

struct mutex_wait {
    uint64_t mutex;   /* its address; 0 if the thread waits for none */
    const char *name; /* of the variable, or NULL */
    uint32_t holder;  /* a thread's id */
    bool is_timed, holder_is_gone;
};

/* A signal that a thread took. All zero is none. */
struct taken_signal {
    struct fault fault;
    uint64_t ns; /* 0 if it is not known */
    bool overflow;
};

struct thread_state {
    uint32_t pid, tid;
    const char *name;                 /* or NULL */
    const struct thread_stack *stack; /* from stacks_share, so equal stacks are one; or NULL */
    struct taken_signal fatal;
    struct taken_signal handled; /* given to the program's own handler, which did not return */
    bool in_core;                /* a core or a live process gave it, and not a caught crash */
    uint32_t machine;            /* 0 unless it took a signal, and its registers are known */
    uint64_t pc, registers[WAKE_CRASH_REGISTERS];
    struct mutex_wait wait;
};

/* All zero is empty. It owns all that its threads point to. */
struct stacks {
    struct thread_state *threads;
    size_t count, capacity;
    const char **notes; /* why names or stacks are missing */
    size_t note_count, note_capacity;
    bool lacks_file; /* one that ran was not found */
    bool may_dump;   /* a process that crashed was allowed a core */
    void *texts, *shared;
};

void stacks_free(struct stacks *stacks);

/* The pointer lasts until the next call. */
struct thread_state *stacks_add_thread(struct stacks *stacks, uint32_t pid, uint32_t tid);
/* NULL if there is none. */
struct thread_state *stacks_find_thread(const struct stacks *stacks, uint32_t pid, uint32_t tid);
/* The one copy of this text; NULL for NULL. */
const char *stacks_text(struct stacks *stacks, const char *text);
/* The one copy of this stack. It takes over the frames. */
const struct thread_stack *stacks_share(struct stacks *stacks, struct thread_stack stack);
/* A note is kept once. */
__attribute__((format(printf, 2, 3))) void stacks_add_note(struct stacks *stacks,
                                                           const char *format, ...);

struct call_frame *thread_stack_add(struct thread_stack *stack);

static inline bool thread_took_signal(const struct thread_state *thread)
{
    return thread->fatal.fault.signal || thread->handled.fault.signal;
}

#endif
