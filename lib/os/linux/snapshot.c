#include "lib/runtime/crash/snapshot.h"

#include <elf.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/format/clock.h"
#include "lib/format/image.h"

enum {
    SNAPSHOT_PAGE = 4096, /* the smallest there is */
    SNAPSHOT_SIGNAL_FRAME = 2048,
    SNAPSHOT_RED_ZONE = 128,
    SNAPSHOT_FRAME_MAX = 16 << 20, /* how far one frame may have stepped past the stack's end */
};

#if defined(__x86_64__)
enum { SNAPSHOT_MACHINE = EM_X86_64, SNAPSHOT_SP = WAKE_CRASH_X86_64_SP };

static void snapshot_registers(struct wake_crash *crash, const mcontext_t *machine)
{
    static const uint8_t order[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                    REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                    REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    for (size_t i = 0; i < sizeof order; i++)
        crash->registers[i] = (uint64_t)machine->gregs[order[i]];
    crash->pc = (uint64_t)machine->gregs[REG_RIP];
}

static uintptr_t snapshot_stack_pointer(const mcontext_t *machine)
{
    return (uintptr_t)machine->gregs[REG_RSP];
}
#elif defined(__aarch64__)
enum { SNAPSHOT_MACHINE = EM_AARCH64, SNAPSHOT_SP = WAKE_CRASH_AARCH64_SP };

static void snapshot_registers(struct wake_crash *crash, const mcontext_t *machine)
{
    memcpy(crash->registers, machine->regs, sizeof machine->regs);
    crash->registers[SNAPSHOT_SP] = machine->sp;
    crash->pc = machine->pc;
}

static uintptr_t snapshot_stack_pointer(const mcontext_t *machine)
{
    return machine->sp;
}
#else
#error "wakelog runs on x86-64 and arm64"
#endif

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

bool wake_crash_can_read(uintptr_t address, size_t size)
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
    if (!from || !wake_crash_can_read(from, size))
        return false;
    snapshot_copy(to, from, size);
    return true;
}

bool wake_crash_is_overflow(const struct wake_signal *caught)
{
    if (caught->number != SIGSEGV || !caught->context)
        return false;
    uintptr_t top = snapshot_stack_pointer(&caught->context->uc_mcontext);
    return !wake_crash_can_read(top - SNAPSHOT_SIGNAL_FRAME, SNAPSHOT_SIGNAL_FRAME);
}

/* Above a stack lie the environment, or the thread's descriptor and then other people's memory. */
static size_t snapshot_stack_limit(uintptr_t start)
{
    const uintptr_t ends[] = {getauxval(AT_RANDOM), (uintptr_t)pthread_self()};
    size_t limit = WAKE_CRASH_STACK_MAX;
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++)
        if (ends[i] > start && ends[i] - start < limit)
            limit = ends[i] - start;
    return limit / sizeof(uint64_t) * sizeof(uint64_t);
}

static void snapshot_stack(struct wake_crash *crash)
{
    uintptr_t top = crash->registers[SNAPSHOT_SP] / sizeof(uint64_t) * sizeof(uint64_t);
    uintptr_t start = top - SNAPSHOT_RED_ZONE;
    while (!snapshot_page_is_readable(start) && start < top + SNAPSHOT_FRAME_MAX)
        start += SNAPSHOT_PAGE - start % SNAPSHOT_PAGE;
    crash->stack_address = start;
    crash->stack_size = (uint32_t)snapshot_readable(start, snapshot_stack_limit(start));
    snapshot_copy(crash + 1, start, crash->stack_size);
}

static void snapshot_build_id(struct wake_crash_object *object, const Elf64_Phdr *notes)
{
    uint64_t alignment = notes->p_align == 8 ? 8 : 4;
    uintptr_t first = object->base + notes->p_vaddr;
    struct {
        Elf64_Nhdr head;
        char owner[4];
    } note;
    for (uint64_t at = 0;
         at + sizeof note <= notes->p_filesz && snapshot_read(&note, first + at, sizeof note);) {
        at = wake_round_up(at + sizeof note.head + note.head.n_namesz, alignment);
        if (note.head.n_type == NT_GNU_BUILD_ID && memcmp(note.owner, "GNU", 4) == 0 &&
            note.head.n_descsz <= sizeof object->build_id &&
            snapshot_read(object->build_id, first + at, note.head.n_descsz))
            object->build_id_length = note.head.n_descsz;
        at = wake_round_up(at + note.head.n_descsz, alignment);
    }
}

/* A table of program headers in memory. */
struct snapshot_segments {
    uintptr_t base, table;
    size_t count;
};

static bool snapshot_segment(const struct snapshot_segments *segments, size_t index,
                             Elf64_Phdr *segment)
{
    return index < segments->count &&
           snapshot_read(segment, segments->table + index * sizeof *segment, sizeof *segment);
}

/* `name` is 0 for the executable, and may be relative. Returns the size, with the padding. */
static uint32_t snapshot_path(char *path, uintptr_t name)
{
    char *given = path + PATH_MAX;
    size_t length;
    if (name) {
        length = snapshot_readable(name, PATH_MAX);
        snapshot_copy(given, name, length);
        length = strnlen(given, length);
    } else {
        ssize_t own = readlink("/proc/self/exe", given, PATH_MAX);
        length = own > 0 ? (size_t)own : 0;
    }
    size_t used = 0;
    if (length && given[0] != '/' && memchr(given, '/', length) && getcwd(path, PATH_MAX)) {
        used = strlen(path);
        path[used++] = '/';
    }
    memmove(path + used, given, length);
    memset(path + used + length, 0, sizeof(uint64_t));
    return (uint32_t)wake_round_up(used + length + 1, sizeof(uint64_t));
}

/* Returns the new size of the body, or 0 if it is full. */
static size_t snapshot_add_object(struct wake_crash *crash, size_t size,
                                  const struct snapshot_segments *segments, uintptr_t name)
{
    struct wake_crash_object *object = (void *)((char *)crash + size);
    if (size + sizeof *object + 2 * (size_t)PATH_MAX + sizeof(uint64_t) > WAKE_CRASH_BODY_MAX)
        return 0;
    *object = (struct wake_crash_object){.base = segments->base};
    Elf64_Phdr segment;
    for (size_t i = 0; snapshot_segment(segments, i, &segment); i++) {
        if (segment.p_type == PT_NOTE)
            snapshot_build_id(object, &segment);
        if (segment.p_type != PT_LOAD)
            continue;
        if (!object->end)
            object->start = object->base + segment.p_vaddr - segment.p_offset;
        object->end = object->base + segment.p_vaddr + segment.p_memsz;
    }
    object->path_size = snapshot_path((char *)(object + 1), name);
    crash->object_count++;
    return size + sizeof *object + object->path_size;
}

static bool snapshot_find_segment(const struct snapshot_segments *segments, uint32_t type,
                                  Elf64_Phdr *segment)
{
    for (size_t i = 0; snapshot_segment(segments, i, segment); i++)
        if (segment->p_type == type)
            return true;
    return false;
}

static struct snapshot_segments snapshot_executable(void)
{
    struct snapshot_segments segments = {0, getauxval(AT_PHDR), getauxval(AT_PHNUM)};
    Elf64_Phdr segment;
    if (snapshot_find_segment(&segments, PT_PHDR, &segment))
        segments.base = segments.table - segment.p_vaddr;
    else if (snapshot_find_segment(&segments, PT_LOAD, &segment))
        segments.base = segments.table - segments.table % SNAPSHOT_PAGE - segment.p_vaddr;
    return segments;
}

/* The list that the loader keeps for debuggers. dl_iterate_phdr could wait for its lock forever. */
static uintptr_t snapshot_first_link(const struct snapshot_segments *executable)
{
    Elf64_Phdr segment;
    Elf64_Dyn entry;
    struct r_debug debug;
    if (!snapshot_find_segment(executable, PT_DYNAMIC, &segment))
        return 0;
    for (uintptr_t at = executable->base + segment.p_vaddr;
         snapshot_read(&entry, at, sizeof entry) && entry.d_tag != DT_NULL; at += sizeof entry)
        if (entry.d_tag == DT_DEBUG && snapshot_read(&debug, entry.d_un.d_ptr, sizeof debug))
            return (uintptr_t)debug.r_map;
    return 0;
}

static size_t snapshot_objects(struct wake_crash *crash, size_t size)
{
    struct snapshot_segments executable = snapshot_executable();
    size = snapshot_add_object(crash, size, &executable, 0);

    struct link_map link;
    uintptr_t next = snapshot_first_link(&executable);
    /* A damaged list may be a loop. */
    for (int left = WAKE_CRASH_BODY_MAX / sizeof(struct wake_crash_object);
         left && snapshot_read(&link, next, sizeof link); left--, next = (uintptr_t)link.l_next) {
        Elf64_Ehdr head;
        if (link.l_addr == executable.base || !snapshot_read(&head, link.l_addr, sizeof head) ||
            memcmp(head.e_ident, ELFMAG, SELFMAG) != 0)
            continue;
        struct snapshot_segments library = {link.l_addr, link.l_addr + head.e_phoff, head.e_phnum};
        size_t grown = snapshot_add_object(crash, size, &library, (uintptr_t)link.l_name);
        if (!grown)
            break;
        size = grown;
    }
    return size;
}

size_t wake_crash_snapshot(struct wake_crash *body, const struct wake_signal *caught,
                           uint32_t flags)
{
    memset(body, 0, sizeof *body);
    body->signal = caught->number;
    body->pid = (uint32_t)getpid();
    body->tid = (uint32_t)syscall(SYS_gettid);
    body->ns = wake_wall_ns();
    body->flags = flags | (wake_crash_is_overflow(caught) ? WAKE_CRASH_OVERFLOW : 0);
    if (!caught->info)
        return sizeof *body;

    body->code = caught->info->si_code;
    body->address =
        body->code > 0 ? (uintptr_t)caught->info->si_addr : (uint64_t)caught->info->si_pid;
    body->machine = SNAPSHOT_MACHINE;
    snapshot_registers(body, &caught->context->uc_mcontext);
    snapshot_stack(body);
    return snapshot_objects(body, sizeof *body + body->stack_size);
}
