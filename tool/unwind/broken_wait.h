/* Linux ends a few kinds of wait with EINTR after any stop, though no handler has run. */
#ifndef WAKE_TOOL_UNWIND_BROKEN_WAIT_H
#define WAKE_TOOL_UNWIND_BROKEN_WAIT_H

#include "tool/unwind/process_snapshot.h"

/*
 * Has the stopped thread wait again, unless a handler runs first. A wait with a time limit is left
 * to fail, since its time would start anew. So is any on arm64, where the result has overwritten
 * the first argument.
 */
void broken_wait_resume(uint32_t tid, uint32_t machine, const struct snapshot_thread *thread);

#endif
