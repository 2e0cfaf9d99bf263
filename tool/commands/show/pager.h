/* The user's pager, between standard output and the terminal. */
#ifndef WAKE_TOOL_COMMANDS_SHOW_PAGER_H
#define WAKE_TOOL_COMMANDS_SHOW_PAGER_H

#include <sys/types.h>

/* All zero is none. */
struct pager {
    pid_t pid;
    int terminal, errors; /* what standard output and error were; -1 if one was left alone */
};

#define SCOPED_PAGER __attribute__((cleanup(pager_finish))) struct pager

/* Redirects standard output, unless there is no pager to be had. */
void pager_start(struct pager *pager);
/* Waits until the user leaves it. */
void pager_finish(struct pager *pager);

#endif
