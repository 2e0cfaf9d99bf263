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

static inline const char *wake_object_path(const struct dl_phdr_info *object)
{
    return object->dlpi_name ? object->dlpi_name : "";
}

static inline bool wake_object_is_libc(const struct dl_phdr_info *object)
{
    const char *path = wake_object_path(object);
    return strstr(path, "/libc.so") || strstr(path, "/libpthread.so") ||
           strstr(path, "/ld-musl-") || strstr(path, "/libc-2.");
}

/* A program without one imports nothing, so nothing is known of it. */
static inline bool wake_object_has_loader(const struct dl_phdr_info *program)
{
    for (size_t i = 0; i < program->dlpi_phnum; i++)
        if (program->dlpi_phdr[i].p_type == PT_INTERP)
            return true;
    return false;
}

/* Of an entry of the dynamic section; 0 if there is none. */
static inline uintptr_t wake_dynamic_value(const struct dl_phdr_info *object, intptr_t tag)
{
    const ElfW(Dyn) *entry = NULL;
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
            entry = (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    for (; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

static inline const void *wake_dynamic_address(const struct dl_phdr_info *object, intptr_t tag)
{
    uintptr_t value = wake_dynamic_value(object, tag);
    /* Only some loaders relocate it, and gVisor's vDSO is linked far above where it is loaded. */
    uintptr_t address = value + (wake_object_holds(object, value) ? 0 : object->dlpi_addr);
    return value && wake_object_holds(object, address) ? (const void *)address : NULL;
}

static inline struct wake_dynamic_names wake_dynamic_names_of(const struct dl_phdr_info *object)
{
    size_t size = wake_dynamic_value(object, DT_STRSZ);
    return (struct wake_dynamic_names){size ? wake_dynamic_address(object, DT_STRTAB) : NULL, size};
}

static inline bool wake_dynamic_names_include(struct wake_dynamic_names names, const char *name)
{
    return names.start && memmem(names.start, names.size, name, strlen(name) + 1);
}

#endif
