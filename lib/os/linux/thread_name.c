#include "lib/os/thread_name.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/linux/dynamic_names.h"
#include "lib/os/sandbox.h"

/*
 * A static glibc has this second name for the function, and brings it only if that is used. gcc
 * would not hide it under an alias.
 */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern char __pthread_setname_np __attribute__((weak, visibility("hidden")));

/* The loader's lock guards these. Each object is searched once, until one is unloaded. */
static size_t objects_searched_for_names;
static unsigned long long unloads_at_name_search;

/* gold lists the second name although it is hidden. Other names may share their ends. */
static bool names_include_setname(struct wake_dynamic_names names)
{
    static const char whole[] = "\0pthread_setname_np";
    return wake_dynamic_names_include(names, "__pthread_setname_np")
               ? memmem(names.start, names.size, whole, sizeof whole) != NULL
               : wake_dynamic_names_include(names, whole + 1);
}

static int search_object_for_setname(struct dl_phdr_info *object, size_t size, void *context)
{
    size_t *passed = context;
    (void)size;
    if (object->dlpi_subs != unloads_at_name_search)
        objects_searched_for_names = 0;
    unloads_at_name_search = object->dlpi_subs;
    if (++*passed <= objects_searched_for_names)
        return 0;
    objects_searched_for_names = *passed;
    return !wake_object_is_libc(object) && names_include_setname(wake_dynamic_names_of(object));
}

bool wake_program_can_name_threads(void)
{
    size_t passed = 0;
    /* In a program with a loader, gold gives the missing name an address. */
    return (&__pthread_setname_np && !getauxval(AT_BASE)) ||
           dl_iterate_phdr(search_object_for_setname, &passed);
}

/* Not by prctl(), whose use is the sign of a sandbox: see sandbox.c. */
void wake_own_thread_name(char name[WAKE_OS_THREAD_NAME_SIZE])
{
    int error = errno;
    if (!wake_may_be_in_sandbox())
        syscall(SYS_prctl, PR_GET_NAME, name, 0, 0, 0);
    errno = error;
}
