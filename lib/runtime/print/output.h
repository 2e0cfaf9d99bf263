/* Chooses where printed lines go, and their format. All but the first need the runtime's lock. */
#ifndef WAKE_RUNTIME_PRINT_OUTPUT_H
#define WAKE_RUNTIME_PRINT_OUTPUT_H

#include "lib/base/buffer.h"
#include "lib/runtime/print/warn.h"
#include "lib/runtime/state/runtime.h"

/* Prints to stderr until told otherwise. Lives as long as the process; NULL without memory. */
struct wake_output *wake_output_create(void);

/* For a filter that a later dlopen has brought: outputs get their guards as they are opened. */
void wake_output_expect_sandbox(struct wake_runtime *runtime);

/* Outputs that are open but not yet in use. All zero is no change. */
struct wake_output_change {
    struct wake_destinations *destinations;
    int slot;
};

/*
 * Does all that can fail: 0, or a negative errno. `where` is one output, as from a rule's
 * file:PATH. Commit or abandon the change before the lock is released.
 */
int wake_output_prepare(struct wake_runtime *runtime, const char *where,
                        struct wake_output_change *change);
void wake_output_commit(struct wake_runtime *runtime, struct wake_output_change *change);
/* Leaves no trace of it, not even a new file. Does nothing after a commit. */
void wake_output_abandon(struct wake_output_change *change);
#define WAKE_SCOPED_OUTPUT_CHANGE \
    __attribute__((cleanup(wake_output_abandon))) struct wake_output_change

/*
 * Each takes the text of a variable, WAKELOG_OUTPUT or WAKELOG_FORMAT. It returns 0, or a negative
 * errno with nothing changed and the cause appended to `complaint`.
 */
typedef int wake_output_chooser(struct wake_runtime *runtime, const char *text,
                                struct wake_buffer *complaint);
wake_output_chooser wake_output_choose, wake_output_choose_format;

#endif
