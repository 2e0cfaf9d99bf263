/* What happens around a fork. */
#ifndef WAKE_RUNTIME_START_FORK_H
#define WAKE_RUNTIME_START_FORK_H

/* Once for each copy of the library. */
void wake_fork_watch(void);

#endif
