/* The names that a loaded ELF object imports and exports. */
#ifndef WAKE_OS_LINUX_DYNAMIC_NAMES_H
#define WAKE_OS_LINUX_DYNAMIC_NAMES_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* `start` is NULL if they are unknown. */
struct wake_dynamic_names {
    const char *start;
    size_t size;
};

static inline bool wake_object_holds(const struct dl_phdr_info *object, uintptr_t address)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return true;
    }
    return false;
}

static inline struct wake_dynamic_names wake_dynamic_names_of(const struct dl_phdr_info *object)
{
    const ElfW(Dyn) *entry = NULL;
    uintptr_t names = 0;
    size_t size = 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
            entry = (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    for (; entry && entry->d_tag != DT_NULL; entry++) {
        names = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : names;
        size = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : size;
    }
    /* Only some loaders relocate it, and gVisor's vDSO is linked far above where it is loaded. */
    names += wake_object_holds(object, names) ? 0 : object->dlpi_addr;
    bool is_there = size && wake_object_holds(object, names);
    return (struct wake_dynamic_names){is_there ? (const char *)names : NULL, size};
}

static inline bool wake_dynamic_names_include(struct wake_dynamic_names names, const char *name)
{
    return names.start && memmem(names.start, names.size, name, strlen(name) + 1);
}

#endif
