/* Lets a command tidy up after SIGINT, SIGTERM or SIGHUP. */
#ifndef WAKE_TOOL_BASE_INTERRUPT_H
#define WAKE_TOOL_BASE_INTERRUPT_H

/*
 * A signal that is ignored stays so. A second of the same kind ends the command at once, and
 * SIGALRM does after a few seconds, since it may be stuck behind a reader that reads no more.
 */
void interrupt_catch(void);
/* The signal that came, or 0. */
int interrupt_caught(void);

/* Between these two, whatever would end the command waits. They do not nest. */
void interrupt_hold(void);
void interrupt_release(void);

/* `end` is called, and must end the command, when a page of a mapped file cannot be read. */
void interrupt_on_lost_page(void (*end)(int signal));

#endif
