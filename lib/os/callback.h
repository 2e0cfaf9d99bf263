/* Calls the program's code, which may never return: it can throw, jump, or end its thread. */
#ifndef WAKE_OS_CALLBACK_H
#define WAKE_OS_CALLBACK_H

#include <stdbool.h>

/* If `function` is left in any way but by returning, `on_escape` runs on that way out. */
void wake_run_callback(void (*function)(void *), void (*on_escape)(void *), void *argument);

/* False where the system hides those ways out, so that `on_escape` never runs. */
bool wake_sees_callbacks_leave(void);

#endif
