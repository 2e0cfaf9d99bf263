/*
 * Whether the program may have entered a sandbox that kills for any call but those of malloc and
 * threads. Asking the system is such a call, so this goes by the program's code: whether it holds a
 * filter, and whether it has called the function that installs one.
 */
#ifndef WAKE_OS_SANDBOX_H
#define WAKE_OS_SANDBOX_H

#include <stdbool.h>

#include "lib/os/system.h"

#ifdef WAKE_OS_LINUX_H

/* Looks at the objects that were loaded since the last call. It takes the loader's lock. */
void wake_sandbox_study(void);
/* The user's word, which overrides what the study finds. */
void wake_sandbox_declare(bool is_strict);

/* These make no system call. */
bool wake_may_be_in_sandbox(void);
/* The same for a process that forks, which rules out a filter that allows no fork. */
bool wake_may_fork_in_sandbox(void);
/* Whether the program has a filter, or the user says so, although it may not be in force yet. */
bool wake_sandbox_is_expected(void);

/* Whether it can give up its capabilities, and yet keep its user id. */
bool wake_program_may_drop_capabilities(void);

/* These are known only if a sandbox is expected. */
bool wake_program_may_drop_privileges(void);
bool wake_program_may_change_namespace(void);

#else

#define wake_sandbox_study() ((void)0)
#define wake_sandbox_declare(is_strict) ((void)(is_strict))
#define wake_sandbox_is_expected() false
#define wake_may_be_in_sandbox() false
#define wake_may_fork_in_sandbox() false
#define wake_program_may_drop_privileges() true
#define wake_program_may_change_namespace() true

#endif

#endif
