#include "lib/os/process.h"

#include <stdlib.h>
#include <unistd.h>

#include "lib/os/loaded_objects.h"
#include "lib/os/signal_stack.h"
#include "lib/os/system.h"

#if defined __linux__ && defined _GNU_SOURCE
#include <sys/auxv.h>

/* File capabilities count too. */
bool wake_process_is_set_id(void)
{
    return getauxval(AT_SECURE) != 0;
}
#else
static _Atomic bool was_set_id;

/* It is also asked at start, since the program may later make its ids equal. */
bool wake_process_is_set_id(void)
{
    if (getuid() != geteuid() || getgid() != getegid())
        was_set_id = true;
    return was_set_id;
}

__attribute__((constructor)) static void remember_set_id(void)
{
    wake_process_is_set_id();
}
#endif

/* POSIX has no way to ask, but nearly every C library has one of these. */
#if defined __APPLE__
const char *wake_program_name(void)
{
    return getprogname();
}
#elif defined __ELF__
extern const char *wake_linked_program_name __asm__("__progname") __attribute__((weak));

const char *wake_program_name(void)
{
    return &wake_linked_program_name && wake_linked_program_name ? wake_linked_program_name : "";
}
#else
const char *wake_program_name(void)
{
    return "";
}
#endif

bool wake_own_pid_namespace(uint32_t *number)
{
    *number = 0;
    return true;
}

bool wake_may_be_on_signal_stack(void)
{
#ifdef SS_ONSTACK
    stack_t current;
    return sigaltstack(NULL, &current) != 0 || current.ss_flags & SS_ONSTACK;
#else
    return false;
#endif
}

bool wake_libc_has_started(void)
{
    return true;
}

void wake_list_loaded_objects(struct wake_loaded_objects *loaded, const void *address)
{
    (void)address;
    *loaded = (struct wake_loaded_objects){.object = ""};
}
