/* Which threads matter most: who waits for whom, and which are alike. */
#ifndef WAKE_TOOL_COMMANDS_POSTMORTEM_ORDER_H
#define WAKE_TOOL_COMMANDS_POSTMORTEM_ORDER_H

#include "tool/commands/postmortem/findings.h"

/* Compares two struct thread_info. */
int by_thread_id(const void *left, const void *right);

/* Finds the holders of mutexes, the deadlocks and the shared stacks, and sorts the threads. */
void order_threads(struct postmortem *postmortem);

#endif
