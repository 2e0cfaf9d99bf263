#include "lib/os/thread_name.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/prctl.h>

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

static bool dynamic_section_has_setname(const ElfW(Dyn) * entry, uintptr_t base)
{
    static const char wanted[] = "pthread_setname_np";
    uintptr_t strings = 0;
    size_t size = 0;
    for (; entry->d_tag != DT_NULL; entry++) {
        strings = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : strings;
        size = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : size;
    }
    /* Some loaders leave the address relative. */
    return strings && memmem((const void *)(strings < base ? strings + base : strings), size,
                             wanted, sizeof wanted);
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
    for (size_t i = 0; i < object->dlpi_phnum && !is_part_of_libc(object->dlpi_name); i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_DYNAMIC &&
            dynamic_section_has_setname((const void *)(object->dlpi_addr + segment->p_vaddr),
                                        object->dlpi_addr))
            return 1;
    }
    return 0;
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
