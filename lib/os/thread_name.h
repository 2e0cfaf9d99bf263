/* The names that a program gives its threads. */
#ifndef WAKE_OS_THREAD_NAME_H
#define WAKE_OS_THREAD_NAME_H

#include <stdbool.h>

enum { WAKE_OS_THREAD_NAME_SIZE = 16 };

/*
 * Whether any loaded object can name a thread. Asking for a name is a call that a sandbox may kill
 * for, so other programs are never asked. It takes the loader's lock.
 */
bool wake_program_can_name_threads(void);

/* Leaves `name` as it is if the system does not tell, or a sandbox may be in force. Keeps errno. */
void wake_own_thread_name(char name[WAKE_OS_THREAD_NAME_SIZE]);

#endif
