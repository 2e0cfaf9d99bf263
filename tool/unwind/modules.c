#include "tool/unwind/modules.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/format/site.h"
#include "tool/base/allocate.h"

/*
 * Gives libdw a file, which it then owns. It would open `*path` unchecked if there were no handle.
 */
static int hand_over(struct binary *binary, char **path)
{
    int fd = binary_is_usable(binary) ? open(binary->path, O_RDONLY | O_CLOEXEC) : -1;
    *path = fd < 0 ? NULL : must_copy(binary->path);
    binary_free(binary);
    return fd;
}

/* Checks what one of libdw's own searches has found, and replaces `binary` if that serves. */
static void take_if_usable(struct binary *binary, int fd, const struct build_id *wanted)
{
    char link[32];
    char path[PATH_MAX];
    if (fd < 0)
        return;
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    struct binary found = binary_examine(realpath(link, path) ? path : "", wanted);
    close(fd);
    if (binary_is_usable(&found) || binary->verdict == BINARY_MISSING) {
        binary_free(binary);
        *binary = found;
    } else {
        binary_free(&found);
    }
}

static void download_elf(struct module *module, struct binary *binary)
{
    const struct build_id *id = &module->object.build_id;
    void *context = NULL;
    char *path = NULL;
    Elf *elf = NULL;
    if (!id->length || dwfl_module_report_build_id(module->handle, id->bytes, id->length, 0) != 0)
        return;
    int fd = dwfl_build_id_find_elf(module->handle, &context, module->object.path,
                                    module->object.start, &path, &elf);
    elf_end(elf);
    free(path);
    take_if_usable(binary, fd, id);
}

static int find_elf(Dwfl_Module *handle, void **context, const char *name, Dwarf_Addr base,
                    char **path, Elf **elf)
{
    (void)handle, (void)name, (void)base;
    struct module *module = *context;
    if (module->object.in_memory) {
        *elf = module->image ? elf_memory(module->image, module->image_size) : NULL;
        module->has_tables = *elf != NULL;
        return -1;
    }
    struct binary binary = binary_find(&module->object, module->all->search.elsewhere);
    if (module->all->search.debuginfod && !binary.has_code)
        download_elf(module, &binary);
    binary_add_note(module->all->stacks, &module->object, &binary);
    module->all->stacks->lacks_file |= !binary.has_code;
    module->has_tables = binary.has_code;
    module->has_dwarf = binary.has_dwarf;
    if (!module->object.build_id.length)
        module->object.build_id = binary.build_id;
    return hand_over(&binary, path);
}

/* Once a module has its debug file, libdw asks for the one that dwz has split off from that. */
static bool describe_shared_file(const struct module *module, struct snapshot_object *wanted)
{
    Dwarf_Addr bias = 0;
    const char *name = NULL;
    const void *id = NULL;
    dwfl_module_info(module->handle, NULL, NULL, NULL, &bias, NULL, NULL, NULL);
    if (bias == (Dwarf_Addr)-1)
        return false;
    Dwarf *dwarf = dwfl_module_getdwarf(module->handle, &bias);
    ssize_t length = dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &id);
    if (length > 0)
        *wanted = (struct snapshot_object){.path = (char *)name,
                                           .build_id = build_id_from(id, (size_t)length)};
    return length > 0;
}

/* libdw passes over a file that it cannot use, and does not say so. */
static struct binary explain_absence(const struct snapshot_object *wanted, const char *file,
                                     const char *link)
{
    char path[PATH_MAX];
    char id[2 * BUILD_ID_MAX + 1] = "";
    struct binary binary = {0};
    if (file && link) {
        snprintf(path, sizeof path, "%.*s%s", (int)(wake_base_name(file) - file), file, link);
        binary = binary_examine(path, &wanted->build_id);
    }
    if (!binary.path && *build_id_text(&wanted->build_id, id)) {
        snprintf(path, sizeof path, "/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2);
        binary = binary_examine(path, &wanted->build_id);
    }
    if (binary_is_usable(&binary))
        binary_free(&binary);
    return binary;
}

static int find_debuginfo(Dwfl_Module *handle, void **context, const char *name, Dwarf_Addr base,
                          const char *file, const char *link, GElf_Word checksum, char **path)
{
    struct module *module = *context;
    const char *elsewhere = module->all->search.elsewhere;
    struct snapshot_object wanted = module->object;
    bool is_shared = describe_shared_file(module, &wanted);
    struct binary binary = {0};
    if (elsewhere && !wanted.in_memory)
        binary = binary_find_debug(&wanted, link ? wake_base_name(link) : NULL, elsewhere);
    if (!binary_is_usable(&binary)) {
        int fd =
            dwfl_standard_find_debuginfo(handle, context, name, base, file, link, checksum, path);
        free(*path);
        take_if_usable(&binary, fd, &wanted.build_id);
    }
    if (!binary.path)
        binary = explain_absence(&wanted, file, link);
    if (binary.path && !binary_is_usable(&binary))
        binary_add_note(module->all->stacks, &wanted, &binary);
    else if (!binary.path && is_shared)
        stacks_add_note(module->all->stacks, "%s is gone; it has some of the names of %s",
                        wanted.path, name);
    module->has_dwarf |= binary.has_dwarf;
    return hand_over(&binary, path);
}

static void add_module(struct modules *modules, const struct process_snapshot *snapshot,
                       const struct snapshot_object *object)
{
    struct module *module = &modules->items[modules->count++];
    struct snapshot_region region = snapshot_memory(snapshot, object->start);
    void **context = NULL;
    *module = (struct module){.object = *object, .all = modules};
    module->object.path = must_copy(object->path);
    module->object.live_path = object->live_path ? must_copy(object->live_path) : NULL;
    if (object->in_memory && region.size) {
        module->image = memcpy(must_allocate(1, region.size), region.bytes, region.size);
        module->image_size = region.size;
    }
    if (object->start < object->end)
        module->handle =
            dwfl_report_module(modules->dwfl, object->path, object->start, object->end);
    if (module->handle) {
        dwfl_module_info(module->handle, &context, NULL, NULL, NULL, NULL, NULL, NULL);
        *context = module;
    }
}

struct modules *modules_open(const struct process_snapshot *snapshot,
                             const struct binary_search *search, struct stacks *stacks)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = find_elf,
                                             .find_debuginfo = find_debuginfo};
    /* With this set, libdw sends build ids to servers. */
    if (!search->debuginfod)
        unsetenv("DEBUGINFOD_URLS");
    elf_version(EV_CURRENT);
    struct modules *modules = must_allocate(1, sizeof *modules);
    *modules =
        (struct modules){.dwfl = dwfl_begin(&callbacks), .search = *search, .stacks = stacks};
    modules->items = must_allocate(snapshot->object_count, sizeof *modules->items);
    if (!modules->dwfl)
        return modules;
    dwfl_report_begin(modules->dwfl);
    for (size_t i = 0; i < snapshot->object_count; i++)
        add_module(modules, snapshot, &snapshot->objects[i]);
    dwfl_report_end(modules->dwfl, NULL, NULL);
    return modules;
}

void modules_close(struct modules *modules)
{
    dwfl_end(modules->dwfl);
    for (size_t i = 0; i < modules->count; i++) {
        free(modules->items[i].object.path);
        free(modules->items[i].object.live_path);
        free(modules->items[i].image);
    }
    free(modules->items);
    free(modules);
}

bool modules_fit(const struct modules *modules, const struct process_snapshot *snapshot)
{
    bool fits = modules->count == snapshot->object_count;
    for (size_t i = 0; fits && i < modules->count; i++) {
        const struct snapshot_object *a = &modules->items[i].object;
        const struct snapshot_object *b = &snapshot->objects[i];
        fits = a->start == b->start && a->end == b->end && strcmp(a->path, b->path) == 0 &&
               build_ids_equal(&a->build_id, &b->build_id);
    }
    return fits;
}

/* libdw's own search gives the nearest module below an address, however far that is. */
struct module *modules_at(const struct modules *modules, uint64_t address)
{
    for (size_t i = 0; i < modules->count; i++) {
        struct module *module = &modules->items[i];
        if (module->handle && module->object.start <= address && address < module->object.end)
            return module;
    }
    return NULL;
}

Dwarf *module_dwarf(struct module *module, Dwarf_Addr *bias)
{
    Dwarf *dwarf = dwfl_module_getdwarf(module->handle, bias);
    if (!dwarf && module->has_dwarf) {
        module->has_dwarf = false;
        stacks_add_note(module->all->stacks,
                        "the debug information of %s is damaged, or packed in a way that this "
                        "libdw cannot read: %s",
                        module->object.path, dwfl_errmsg(-1));
    }
    return dwarf;
}
