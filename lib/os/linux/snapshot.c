
#include "lib/os/snapshot.h"

#include <elf.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "lib/arch/arch.h"
#include "lib/os/process.h"
#include "lib/os/sandbox.h"

enum {
    SNAPSHOT_PAGE = 4096, /* the smallest there is */
    SNAPSHOT_SIGNAL_FRAME = 2048,
    SNAPSHOT_RED_ZONE = WAKE_ELF_MACHINE == (int)EM_PPC64 ? 288 : 128,
    SNAPSHOT_LINKS_MAX = 4096,     /* a damaged list may be a loop */
    SNAPSHOT_FRAME_MAX = 16 << 20, /* how far one frame may have stepped past the stack's end */
};

static uintptr_t *snapshot_words(const void *context)
{
    return (uintptr_t *)((uintptr_t)context + offsetof(ucontext_t, uc_mcontext));
}

uint64_t wake_snapshot_register(const void *context, int dwarf_number)
{
    int word = wake_register_word(dwarf_number);
    return word < 0 ? 0 : snapshot_words(context)[word];
}

static uintptr_t snapshot_top(const void *context)
{
    return (uintptr_t)wake_snapshot_register(context, WAKE_REGISTER_SP);
}

void wake_snapshot_step_back(void *context, int signal, int code)
{
    if (WAKE_ELF_MACHINE == 0)
        return;
    bool is_x86 = WAKE_ELF_MACHINE == (int)EM_X86_64 || WAKE_ELF_MACHINE == (int)EM_386;
    uintptr_t *pc = snapshot_words(context) + wake_register_word(WAKE_REGISTER_PC);
    if (signal == SIGSYS)
        *pc -= wake_system_call_bytes(snapshot_words(context));
    else if (signal == SIGTRAP && code == SI_KERNEL && is_x86 && wake_can_read(*pc - 1, 1))
        *pc -= *(const uint8_t *)(*pc - 1) == 0xcc ? 1 : 2; /* the two forms of int3 */
}

/* The kernel reads the new mask before it finds that there is no such operation. */
static bool snapshot_page_is_readable(uintptr_t address)
{
    uintptr_t word = address / sizeof(uint64_t) * sizeof(uint64_t);
    return word && syscall(SYS_rt_sigprocmask, ~0, word, NULL, sizeof(uint64_t)) != 0 &&
           errno == EINVAL;
}

/* How many of `size` bytes can be read. */
static size_t snapshot_readable(uintptr_t address, size_t size)
{
    size_t good = 0;
    while (good < size && snapshot_page_is_readable(address + good))
        good += SNAPSHOT_PAGE - (address + good) % SNAPSHOT_PAGE;
    return good < size ? good : size;
}

bool wake_can_read(uintptr_t address, size_t size)
{
    return snapshot_readable(address, size) == size;
}

/* Not memcpy: a sanitizer would object to the red zones of a stack, and to dead frames. */
__attribute__((no_sanitize("address", "thread"))) static void
snapshot_copy(void *to, uintptr_t from, size_t size)
{
    const volatile char *bytes = (const char *)from;
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = bytes[i];
}

static bool snapshot_read(void *to, uintptr_t from, size_t size)
{
    if (!from || !wake_can_read(from, size))
        return false;
    snapshot_copy(to, from, size);
    return true;
}

bool wake_is_stack_overflow(int signal, const void *context)
{
    if (signal != SIGSEGV || !context || WAKE_ELF_MACHINE == 0)
        return false;
    uintptr_t top = snapshot_top(context);
    return !wake_can_read(top - SNAPSHOT_SIGNAL_FRAME, SNAPSHOT_SIGNAL_FRAME);
}

/* Above a stack lie the environment, or the thread's descriptor and then other people's memory. */
static size_t snapshot_stack_limit(uintptr_t start, size_t limit)
{
    const uintptr_t ends[] = {getauxval(AT_RANDOM), (uintptr_t)pthread_self()};
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++)
        if (ends[i] > start && ends[i] - start < limit)
            limit = ends[i] - start;
    return limit / sizeof(uint64_t) * sizeof(uint64_t);
}

size_t wake_snapshot_stack(const void *context, void *to, size_t most, uint64_t *address)
{
    uintptr_t top = snapshot_top(context) / sizeof(uint64_t) * sizeof(uint64_t);
    uintptr_t start = top - SNAPSHOT_RED_ZONE;
    while (!snapshot_page_is_readable(start) &&
           start + SNAPSHOT_RED_ZONE - top < SNAPSHOT_FRAME_MAX)
        start += SNAPSHOT_PAGE - start % SNAPSHOT_PAGE;
    size_t size = snapshot_readable(start, snapshot_stack_limit(start, most));
    snapshot_copy(to, start, size);
    *address = start;
    return size;
}

static uint64_t snapshot_align(uint64_t offset, uint64_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

static void snapshot_build_id(struct wake_snapshot_object *object, const ElfW(Phdr) * notes)
{
    uint64_t alignment = notes->p_align == 8 ? 8 : 4;
    uintptr_t first = object->base + notes->p_vaddr;
    struct {
        ElfW(Nhdr) head;
        char owner[4];
    } note;
    for (uint64_t at = 0;
         at + sizeof note <= notes->p_filesz && snapshot_read(&note, first + at, sizeof note);) {
        at = snapshot_align(at + sizeof note.head + note.head.n_namesz, alignment);
        if (note.head.n_type == NT_GNU_BUILD_ID && memcmp(note.owner, "GNU", 4) == 0 &&
            note.head.n_descsz <= sizeof object->build_id &&
            snapshot_read(object->build_id, first + at, note.head.n_descsz))
            object->build_id_length = note.head.n_descsz;
        at = snapshot_align(at + note.head.n_descsz, alignment);
    }
}

/* A table of program headers in memory. */
struct snapshot_segments {
    uintptr_t base, table;
    size_t count;
};

static bool snapshot_segment(const struct snapshot_segments *segments, size_t index,
                             ElfW(Phdr) * segment)
{
    return index < segments->count &&
           snapshot_read(segment, segments->table + index * sizeof *segment, sizeof *segment);
}

/* The name is 0 for the executable, and may be relative. */
size_t wake_snapshot_path(const struct wake_snapshot_object *object,
                          char path[WAKE_SNAPSHOT_PATH_ROOM])
{
    uintptr_t name = object->name;
    char *given = path + PATH_MAX;
    size_t length;
    if (name) {
        length = snapshot_readable(name, PATH_MAX);
        snapshot_copy(given, name, length);
        length = strnlen(given, length);
    } else if (wake_was_started_by_loader() || wake_may_be_in_sandbox()) {
        length = 0; /* the trace knows it */
    } else {
        ssize_t own = readlink("/proc/self/exe", given, PATH_MAX);
        length = own > 0 ? (size_t)own : 0;
    }
    size_t used = 0;
    if (length && given[0] != '/' && memchr(given, '/', length) && !wake_may_be_in_sandbox() &&
        getcwd(path, PATH_MAX)) {
        used = strlen(path);
        path[used++] = '/';
    }
    memmove(path + used, given, length);
    return used + length;
}

static const struct wake_snapshot_object *
snapshot_describe(struct wake_snapshot_object *object, const struct snapshot_segments *segments,
                  uintptr_t name)
{
    *object = (struct wake_snapshot_object){.base = segments->base, .name = name};
    ElfW(Phdr) segment;
    for (size_t i = 0; snapshot_segment(segments, i, &segment); i++) {
        if (segment.p_type == PT_NOTE)
            snapshot_build_id(object, &segment);
        if (segment.p_type != PT_LOAD)
            continue;
        if (!object->end)
            object->start = object->base + segment.p_vaddr - segment.p_offset;
        object->end = object->base + segment.p_vaddr + segment.p_memsz;
    }
    return object;
}

static bool snapshot_find_segment(const struct snapshot_segments *segments, uint32_t type,
                                  ElfW(Phdr) * segment)
{
    for (size_t i = 0; snapshot_segment(segments, i, segment); i++)
        if (segment->p_type == type)
            return true;
    return false;
}

static struct snapshot_segments snapshot_executable(void)
{
    struct snapshot_segments segments = {0, getauxval(AT_PHDR), getauxval(AT_PHNUM)};
    ElfW(Phdr) segment;
    if (snapshot_find_segment(&segments, PT_PHDR, &segment))
        segments.base = segments.table - segment.p_vaddr;
    else if (snapshot_find_segment(&segments, PT_LOAD, &segment))
        segments.base = segments.table - segments.table % SNAPSHOT_PAGE - segment.p_vaddr;
    return segments;
}

/* The list that the loader keeps for debuggers. dl_iterate_phdr could wait for its lock forever. */
static uintptr_t snapshot_first_link(const struct snapshot_segments *executable)
{
    ElfW(Phdr) segment;
    ElfW(Dyn) entry;
    struct r_debug debug;
    if (!snapshot_find_segment(executable, PT_DYNAMIC, &segment))
        return 0;
    for (uintptr_t at = executable->base + segment.p_vaddr;
         snapshot_read(&entry, at, sizeof entry) && entry.d_tag != DT_NULL; at += sizeof entry)
        if (entry.d_tag == DT_DEBUG && snapshot_read(&debug, entry.d_un.d_ptr, sizeof debug))
            return (uintptr_t)debug.r_map;
    return 0;
}

void wake_snapshot_objects(bool (*visit)(void *context, const struct wake_snapshot_object *object),
                           void *context)
{
    struct wake_snapshot_object object;
    struct snapshot_segments executable = snapshot_executable();
    if (!visit(context, snapshot_describe(&object, &executable, 0)))
        return;

    struct link_map link;
    uintptr_t next = snapshot_first_link(&executable);
    for (int left = SNAPSHOT_LINKS_MAX; left && snapshot_read(&link, next, sizeof link);
         left--, next = (uintptr_t)link.l_next) {
        ElfW(Ehdr) head;
        if (link.l_addr == executable.base || !snapshot_read(&head, link.l_addr, sizeof head) ||
            memcmp(head.e_ident, ELFMAG, SELFMAG) != 0)
            continue;
        struct snapshot_segments library = {link.l_addr, link.l_addr + head.e_phoff, head.e_phnum};
        if (!visit(context, snapshot_describe(&object, &library, (uintptr_t)link.l_name)))
            return;
    }
}
