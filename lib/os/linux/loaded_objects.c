#include "lib/runtime/start/identity.h"

#include <link.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/base/hash.h"
#include "lib/format/clock.h"
#include "lib/format/site.h"
#include "lib/runtime/state/thread.h"

/* Each copy of the library carries this note, so that a lone one need not search for others. */
#define COPY_NOTE_NAME "wakelog"
__asm__(".pushsection .note.wakelog,\"aR\",@note\n.balign 4\n"
        ".long 8,0,1\n.asciz \"" COPY_NOTE_NAME "\"\n.popsection");

struct object_walk {
    struct wake_loaded_objects *loaded;
    uintptr_t address;
    unsigned copies;
    bool past_program;
};

static bool note_is_named(const ElfW(Nhdr) * note, const char *name)
{
    return note->n_namesz == strlen(name) + 1 && memcmp(note + 1, name, note->n_namesz) == 0;
}

static void read_notes(struct object_walk *walk, uintptr_t notes, size_t size)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        at += sizeof *note + wake_round_up(note->n_namesz, 4) + wake_round_up(note->n_descsz, 4);
        if (at > size)
            return;
        walk->copies += note_is_named(note, COPY_NOTE_NAME);
        if (!walk->past_program && note->n_type == NT_GNU_BUILD_ID && note_is_named(note, "GNU")) {
            walk->loaded->build_id = (const uint8_t *)(note + 1) + note->n_namesz;
            walk->loaded->build_id_length = note->n_descsz;
        }
    }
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
        if (!(segment->p_flags & PF_W))
            walk->loaded->read_only_size += segment->p_memsz;
        if (walk->past_program && walk->address - start < segment->p_memsz && object->dlpi_name)
            walk->loaded->object = object->dlpi_name;
    }
    walk->loaded->may_have_other_copy = walk->copies > 1 || object->dlpi_subs;
    walk->past_program = true;
    return 0;
}

void wake_list_loaded_objects(struct wake_loaded_objects *loaded, const void *address)
{
    *loaded = (struct wake_loaded_objects){.object = ""};
    dl_iterate_phdr(visit_object, &(struct object_walk){loaded, (uintptr_t)address, 0, false});
}

static void copy_cut(char *field, size_t size, const char *text)
{
    memcpy(field, text, strnlen(text, size - 1));
}

/* Two programs with one pid, in different namespaces, differ in this. */
static uint64_t random_id(const struct wake_identity *identity)
{
    uint64_t id = 0;
    if (syscall(SYS_getrandom, &id, sizeof id, 1 /* GRND_NONBLOCK */) == sizeof id)
        return id;
    return wake_hash_word(wake_hash_word(identity->start_ns, identity->pid_namespace),
                          (uintptr_t)identity);
}

void wake_identity_write(struct wake_runtime *runtime, struct wake_image *image,
                         const struct wake_loaded_objects *loaded)
{
    struct wake_identity *identity = &image->header->identity;
    struct utsname system;
    wake_process_identify(runtime);
    identity->geometry = image->geometry;
    identity->counter_kind = image->counter_kind;
    identity->start_ns = wake_clock_now(image).ns;
    identity->pid = runtime->process->pid;
    identity->parent_pid = (uint32_t)getppid();
    identity->pid_namespace = runtime->process->pid_namespace;
    identity->id = random_id(identity);
    if (loaded->build_id && loaded->build_id_length <= sizeof identity->build_id) {
        identity->build_id_length = loaded->build_id_length;
        memcpy(identity->build_id, loaded->build_id, loaded->build_id_length);
    }
    if (uname(&system) == 0)
        copy_cut(identity->host, sizeof system.nodename, system.nodename);
    if (readlink("/proc/self/exe", identity->executable, sizeof identity->executable - 1) <= 0 &&
        program_invocation_name)
        copy_cut(identity->executable, sizeof identity->executable, program_invocation_name);
    const char *name = program_invocation_short_name;
    copy_cut(identity->name, sizeof identity->name,
             name && *name ? name : wake_base_name(identity->executable));
    image->header->active_ns = identity->start_ns;
    wake_identity_seal(identity);
}
