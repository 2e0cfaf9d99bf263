/* What the recorder does with signals, none of which the program may inherit. */
#ifndef WAKE_TOOL_RECORDER_SIGNALS_H
#define WAKE_TOOL_RECORDER_SIGNALS_H

#include <stdbool.h>
#include <sys/types.h>

/* From now on a request to end is noted, and a failing write gives an error and no signal. */
void signals_catch(void);
/* Holds them back around a fork, until one of the next two. */
void signals_hold(void);
/* In the child: all is again as when the command started. */
void signals_restore(void);
/* A signal that the terminal did not send to both goes on to `child`; 0 for nobody. */
void signals_forward_to(pid_t child);

/* The last signal that asked to end, or 0. */
int signals_request(void);
/* Whether a process asked again, having waited a while. */
bool signals_are_insistent(void);

#endif
