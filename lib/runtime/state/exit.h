/* Marking in the trace that this process has exited, which tells an exit from a death. */
#ifndef WAKE_RUNTIME_STATE_EXIT_H
#define WAKE_RUNTIME_STATE_EXIT_H

#include "lib/runtime/state/runtime.h"

void wake_writers_mark_exit(struct wake_runtime *runtime, bool exited);
/* Marks the process and its trace too. An unloaded copy of the library cannot tell that from exit,
 * so the next copy to load takes the mark back. */
void wake_process_mark_exit(struct wake_runtime *runtime, bool exited);
/* Safe in a signal handler. */
void wake_process_mark_crash(struct wake_runtime *runtime, int signal);

#endif
