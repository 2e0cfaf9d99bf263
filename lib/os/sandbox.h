/*
 * Whether the program may have entered a sandbox that kills for any call but those of malloc and
 * threads. Asking the system is such a call, so this goes by the program's code: whether it holds a
 * filter, and whether it has called the function that installs one.
 */
#ifndef WAKE_OS_SANDBOX_H
#define WAKE_OS_SANDBOX_H

#include <stdbool.h>

#include "lib/os/system.h"

enum wake_evidence {
    WAKE_RULED_OUT,
    WAKE_POSSIBLE, /* it has the code, and nothing tells whether that has run */
    WAKE_LIKELY,
};

#ifdef WAKE_OS_LINUX_H

/* Looks at the objects that were loaded since the last call. It takes the loader's lock. */
void wake_sandbox_study(void);
/* The user's word, which overrides what the study finds. */
void wake_sandbox_declare(bool is_strict);

/* These make no system call. */
enum wake_evidence wake_sandbox_evidence(void);
/* Whether the program has a filter, or the user says so, although it may not be in force yet. */
bool wake_sandbox_is_expected(void);

/* Whether it can give up its capabilities, and yet keep its user id. */
bool wake_program_may_drop_capabilities(void);

/* These are known only if a sandbox is expected. */
bool wake_program_may_drop_privileges(void);
bool wake_program_may_change_namespace(void);
bool wake_program_may_have_redirected(void);

#else

#define wake_sandbox_study() ((void)0)
#define wake_sandbox_declare(is_strict) ((void)(is_strict))
#define wake_sandbox_evidence() WAKE_RULED_OUT
#define wake_program_may_drop_privileges() true
#define wake_program_may_change_namespace() true

#endif

/* If so, do without any call that can be spared. */
static inline bool wake_may_be_in_sandbox(void)
{
    return wake_sandbox_evidence() != WAKE_RULED_OUT;
}

/* If so, also do without those whose loss the user will notice. */
static inline bool wake_is_likely_in_sandbox(void)
{
    return wake_sandbox_evidence() == WAKE_LIKELY;
}

#endif
