
#include "lib/os/loaded_objects.h"

#include <link.h>
#include <string.h>

#include "lib/os/linux/dynamic_names.h"

/* Each copy of the library carries this note, so that a lone one need not search for others. */
#define COPY_NOTE_NAME "wakelog"
__asm__(".pushsection .note.wakelog,\"aR\",\"note\"\n.balign 4\n"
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

static struct wake_dynamic_names program_imports(const struct dl_phdr_info *program)
{
    struct wake_dynamic_names names = wake_dynamic_names_of(program);
    return wake_object_has_loader(program) && names.size <= IMPORTS_SEARCHED_MAX
               ? names
               : (struct wake_dynamic_names){0};
}

static void judge_program(struct wake_loaded_objects *loaded, const struct dl_phdr_info *program)
{
    struct wake_dynamic_names names = program_imports(program);
    loaded->may_daemonize = !names.start || wake_dynamic_names_include(names, "setsid") ||
                            wake_dynamic_names_include(names, "daemon");
    loaded->changes_root = wake_dynamic_names_include(names, "chroot") ||
                           wake_dynamic_names_include(names, "pivot_root");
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
