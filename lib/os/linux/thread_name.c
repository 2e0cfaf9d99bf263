#include "lib/os/thread_name.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/prctl.h>

#include "lib/os/linux/dynamic_names.h"

/* A static glibc has this second name for the function, and brings it only if that is used. */
extern char wake_linked_setname __asm__("__pthread_setname_np")
    __attribute__((weak, visibility("hidden")));

/* The loader's lock guards these. Each object is searched once, until one is unloaded. */
static size_t objects_searched_for_names;
static unsigned long long unloads_at_name_search;

static bool is_part_of_libc(const char *path)
{
    return path && (strstr(path, "/libc.so") || strstr(path, "/libpthread.so") ||
                    strstr(path, "/ld-musl-") || strstr(path, "/libc-2."));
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
    return !is_part_of_libc(object->dlpi_name) &&
           wake_dynamic_names_include(wake_dynamic_names_of(object), "pthread_setname_np");
}

bool wake_program_can_name_threads(void)
{
    size_t passed = 0;
    return &wake_linked_setname || dl_iterate_phdr(search_object_for_setname, &passed);
}

void wake_own_thread_name(char name[WAKE_OS_THREAD_NAME_SIZE])
{
    int error = errno;
    prctl(PR_GET_NAME, name);
    errno = error;
}
