/* Recording a fatal signal on its way to whatever the program had arranged for it. */
#ifndef WAKE_RUNTIME_CRASH_CRASH_H
#define WAKE_RUNTIME_CRASH_CRASH_H

#include <stdbool.h>

/* Before `main`. `catches` is what the environment asks for. */
void wake_crash_start(bool catches);

/* 0 or a negative errno. May be called again. */
int wake_crash_catch(void);

/*
 * Gives this thread an alternate stack if catching is on and it has none. Safe in a signal handler.
 * `*stack` starts as NULL, and may be handed to another thread once this one is gone.
 * False while catching is off.
 */
bool wake_crash_prepare_thread(void **stack);

/* Takes the handlers out before their code goes away. */
void wake_crash_unload(bool code_may_go);

#endif
