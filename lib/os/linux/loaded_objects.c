
#include "lib/os/loaded_objects.h"

#include <link.h>
#include <string.h>

/* Each copy of the library carries this note, so that a lone one need not search for others. */
#define COPY_NOTE_NAME "wakelog"
__asm__(".pushsection .note.wakelog,\"aR\",@note\n.balign 4\n"
        ".long 8,0,1\n.asciz \"" COPY_NOTE_NAME "\"\n.popsection");

enum { IMPORTS_SEARCHED_MAX = 256 << 10 };

struct object_walk {
    struct wake_loaded_objects *loaded;
    uintptr_t address;
    unsigned copies;
    bool past_program;
};

static size_t note_padded(size_t size)
{
    return (size + 3) / 4 * 4;
}

static bool note_is_named(const ElfW(Nhdr) * note, const char *name)
{
    return note->n_namesz == strlen(name) + 1 && memcmp(note + 1, name, note->n_namesz) == 0;
}

static void read_notes(struct object_walk *walk, uintptr_t notes, size_t size)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        at += sizeof *note + note_padded(note->n_namesz) + note_padded(note->n_descsz);
        if (at > size)
            return;
        walk->copies += note_is_named(note, COPY_NOTE_NAME);
        if (!walk->past_program && note->n_type == NT_GNU_BUILD_ID && note_is_named(note, "GNU")) {
            walk->loaded->build_id = (const uint8_t *)(note + 1) + note->n_namesz;
            walk->loaded->build_id_length = note->n_descsz;
        }
    }
}

/* The names that a program imports. `start` is NULL if they are unknown, or too many to search. */
struct import_names {
    const char *start;
    size_t size;
};

static struct import_names dynamic_names(const ElfW(Dyn) * entry, uintptr_t base)
{
    uintptr_t names = 0;
    size_t size = 0;
    for (; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB)
            names = entry->d_un.d_ptr;
        else if (entry->d_tag == DT_STRSZ)
            size = entry->d_un.d_val;
    }
    if (!names || size > IMPORTS_SEARCHED_MAX)
        return (struct import_names){0};
    /* Only some loaders relocate it. */
    return (struct import_names){(const char *)(names < base ? names + base : names), size};
}

/* A program without a loader imports nothing, so nothing is known of it. */
static struct import_names program_imports(const struct dl_phdr_info *program)
{
    uintptr_t dynamic = 0;
    bool has_loader = false;
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        has_loader |= program->dlpi_phdr[i].p_type == PT_INTERP;
        if (program->dlpi_phdr[i].p_type == PT_DYNAMIC)
            dynamic = program->dlpi_addr + program->dlpi_phdr[i].p_vaddr;
    }
    return dynamic && has_loader ? dynamic_names((const void *)dynamic, program->dlpi_addr)
                                 : (struct import_names){0};
}

static bool imports_name(struct import_names names, const char *name)
{
    return names.start && memmem(names.start, names.size, name, strlen(name) + 1);
}

static void judge_program(struct wake_loaded_objects *loaded, const struct dl_phdr_info *program)
{
    struct import_names names = program_imports(program);
    loaded->may_daemonize =
        !names.start || imports_name(names, "setsid") || imports_name(names, "daemon");
    loaded->changes_root = imports_name(names, "chroot") || imports_name(names, "pivot_root");
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *context)
{
    struct object_walk *walk = context;
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_NOTE && segment->p_vaddr)
            read_notes(walk, start, segment->p_memsz);
        if (segment->p_type != PT_LOAD)
            continue;
        if (walk->past_program && (uintptr_t)visit_object - start < segment->p_memsz)
            walk->loaded->may_unload =
                !object->dlpi_name || !strstr(object->dlpi_name, "libwakelog.so");
        if (!(segment->p_flags & PF_W))
            walk->loaded->read_only_size += segment->p_memsz;
        if (walk->past_program && walk->address - start < segment->p_memsz && object->dlpi_name)
            walk->loaded->object = object->dlpi_name;
    }
    walk->loaded->may_have_other_copy = walk->copies > 1 || object->dlpi_subs;
    if (!walk->past_program)
        judge_program(walk->loaded, object);
    walk->past_program = true;
    return 0;
}

void wake_list_loaded_objects(struct wake_loaded_objects *loaded, const void *address)
{
    *loaded = (struct wake_loaded_objects){.object = ""};
    dl_iterate_phdr(visit_object, &(struct object_walk){loaded, (uintptr_t)address, 0, false});
}
