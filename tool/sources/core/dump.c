#include "tool/sources/core/dump.h"

#include <elf.h>
#include <signal.h>
#include <stdlib.h>

#include "lib/format/image.h"
#include "tool/base/allocate.h"
#include "tool/unwind/fault.h"

/* The notes as Linux writes them on both machines, whichever this one is. */
struct status_note {
    int32_t signal_info[3];
    int16_t signal;
    uint64_t pending, held;
    uint32_t tid, parent, group, session;
    uint64_t times[8];
};

struct process_note {
    uint64_t state, flags;
    uint32_t user, user_group, pid, parent, group, session;
    char name[16], command_line[80];
};

struct signal_notice {
    int32_t signal, error, code;
    uint64_t address; /* or the sender's pid, in the low half */
};

struct file_range {
    uint64_t start, end, page;
};

struct note {
    uint32_t type;
    struct byte_cursor owner, body;
};

/* What the auxiliary vector says. */
struct landmarks {
    uint64_t program_headers, vdso;
};

static bool next_note(struct byte_cursor *notes, uint64_t alignment, struct note *note)
{
    Elf64_Nhdr head;
    struct byte_cursor rest = *notes;
    if (!take_copy(&rest, &head, sizeof head))
        return false;
    uint64_t body = wake_round_up(sizeof head + (uint64_t)head.n_namesz, alignment);
    if (body + head.n_descsz > notes->left)
        return false;
    *note = (struct note){head.n_type, cursor_part(rest, 0, head.n_namesz),
                          cursor_part(*notes, body, head.n_descsz)};
    *notes = cursor_part(*notes, wake_round_up(body + head.n_descsz, alignment), UINT64_MAX);
    return true;
}

static bool note_is_from(const struct note *note, const char *owner)
{
    return note->owner.left == strlen(owner) + 1 &&
           memcmp(note->owner.next, owner, note->owner.left) == 0;
}

static void read_registers(struct snapshot_thread *thread, uint32_t machine,
                           struct byte_cursor saved)
{
    /* Where struct user_regs_struct keeps each DWARF register. */
    static const uint8_t x86_64[] = {10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0, 16};
    uint64_t words[WAKE_CRASH_REGISTERS + 1] = {0};
    memcpy(words, saved.next, saved.left < sizeof words ? saved.left : sizeof words);
    if (machine == EM_AARCH64) {
        memcpy(thread->registers, words, sizeof thread->registers);
        thread->pc = words[WAKE_CRASH_REGISTERS];
        return;
    }
    for (size_t i = 0; i < sizeof x86_64; i++)
        thread->registers[i] = words[x86_64[i]];
    thread->pc = thread->registers[sizeof x86_64 - 1];
}

static void read_thread(struct dump *dump, struct byte_cursor body)
{
    struct status_note status;
    if (!take_copy(&body, &status, sizeof status))
        return;
    if (dump->snapshot.thread_count == 0)
        dump->snapshot.fault.signal = status.signal;
    struct snapshot_thread *thread = snapshot_add_thread(&dump->snapshot);
    thread->tid = status.tid;
    read_registers(thread, dump->snapshot.machine, body);
}

static void read_process(struct dump *dump, struct byte_cursor body)
{
    struct process_note process;
    if (!take_copy(&body, &process, sizeof process))
        return;
    dump->snapshot.pid = process.pid;
    memcpy(dump->name, process.name, sizeof process.name);
    memcpy(dump->command_line, process.command_line, sizeof process.command_line);
    for (size_t end = strlen(dump->command_line); end && dump->command_line[end - 1] == ' '; end--)
        dump->command_line[end - 1] = '\0';
}

static void read_signal(struct fault *fault, struct byte_cursor body)
{
    struct signal_notice info;
    if (fault->has_code || !take_copy(&body, &info, sizeof info) || info.signal != fault->signal)
        return;
    fault->has_code = true;
    fault->code = info.code;
    fault->address = info.code > 0 ? info.address : (uint32_t)info.address;
}

static void read_landmarks(struct landmarks *landmarks, struct byte_cursor body)
{
    Elf64_auxv_t entry;
    while (take_copy(&body, &entry, sizeof entry)) {
        if (entry.a_type == AT_PHDR)
            landmarks->program_headers = entry.a_un.a_val;
        if (entry.a_type == AT_SYSINFO_EHDR)
            landmarks->vdso = entry.a_un.a_val;
    }
}

static void read_files(struct process_snapshot *snapshot, struct byte_cursor body)
{
    uint64_t count_and_page_size[2];
    struct byte_cursor ranges;
    struct file_range range;
    if (!take_copy(&body, count_and_page_size, sizeof count_and_page_size) ||
        count_and_page_size[0] > body.left ||
        !take_part(&body, count_and_page_size[0] * sizeof range, &ranges))
        return;
    struct snapshot_object *object = NULL;
    const char *object_path = NULL;
    while (take_copy(&ranges, &range, sizeof range)) {
        const char *path = take_text(&body);
        if (body.failed)
            return;
        if (!object || strcmp(object_path, path) != 0) {
            if (range.page != 0)
                continue;
            object = snapshot_add_object(snapshot, path);
            object->start = range.start;
            object_path = path;
        }
        object->end = range.end;
    }
}

static void read_notes(struct dump *dump, struct byte_cursor notes, struct landmarks *landmarks)
{
    struct note note;
    while (next_note(&notes, 4, &note)) {
        if (!note_is_from(&note, "CORE"))
            continue;
        if (note.type == NT_PRSTATUS)
            read_thread(dump, note.body);
        else if (note.type == NT_PRPSINFO)
            read_process(dump, note.body);
        else if (note.type == NT_SIGINFO)
            read_signal(&dump->snapshot.fault, note.body);
        else if (note.type == NT_AUXV)
            read_landmarks(landmarks, note.body);
        else if (note.type == NT_FILE)
            read_files(&dump->snapshot, note.body);
    }
    dump->bad_notes |= notes.left != 0;
}

/* A core keeps the first page of each ELF file, and linkers put the build id there. */
static struct build_id read_build_id(struct byte_cursor image)
{
    Elf64_Ehdr head;
    Elf64_Phdr segment;
    struct note note;
    image = cursor_part(image, 0, 4096);
    struct byte_cursor rest = image;
    if (!take_copy(&rest, &head, sizeof head) || memcmp(head.e_ident, ELFMAG, SELFMAG) != 0)
        return (struct build_id){0};
    struct byte_cursor table = cursor_part(image, head.e_phoff, head.e_phnum * sizeof segment);
    while (take_copy(&table, &segment, sizeof segment)) {
        struct byte_cursor notes = cursor_part(image, segment.p_offset, segment.p_filesz);
        while (segment.p_type == PT_NOTE && next_note(&notes, segment.p_align == 8 ? 8 : 4, &note))
            if (note.type == NT_GNU_BUILD_ID && note_is_from(&note, "GNU"))
                return build_id_from(note.body.next, note.body.left);
    }
    return (struct build_id){0};
}

static void identify_objects(struct process_snapshot *snapshot, const struct landmarks *landmarks)
{
    struct snapshot_region vdso = snapshot_memory(snapshot, landmarks->vdso);
    if (vdso.size) {
        struct snapshot_object *object = snapshot_add_object(snapshot, "[vdso]");
        object->start = vdso.address;
        object->end = vdso.address + vdso.size;
        object->in_memory = true;
    }
    for (size_t i = 0; i < snapshot->object_count; i++) {
        struct snapshot_object *object = &snapshot->objects[i];
        struct snapshot_region first = snapshot_memory(snapshot, object->start);
        object->build_id =
            read_build_id((struct byte_cursor){.next = first.bytes, .left = first.size});
        object->is_executable =
            object->start <= landmarks->program_headers && landmarks->program_headers < object->end;
    }
}

static void expect_bytes(struct dump *dump, uint64_t offset, uint64_t size)
{
    uint64_t end = offset + size < offset ? UINT64_MAX : offset + size;
    if (size && end > dump->whole_size)
        dump->whole_size = end;
}

static uint64_t count_segments(struct byte_cursor file, const Elf64_Ehdr *head)
{
    Elf64_Shdr first;
    struct byte_cursor sections = cursor_part(file, head->e_shoff, sizeof first);
    if (head->e_phnum == PN_XNUM && take_copy(&sections, &first, sizeof first))
        return first.sh_info;
    return head->e_phnum;
}

static void read_segments(struct dump *dump, struct byte_cursor file, const Elf64_Ehdr *head)
{
    struct landmarks landmarks = {0};
    Elf64_Phdr segment;
    bool seen_notes = false;
    uint64_t table_size = count_segments(file, head) * sizeof segment;
    struct byte_cursor table = cursor_part(file, head->e_phoff, table_size);
    struct core_segment *loads = must_allocate(table.left / sizeof segment + 1, sizeof *loads);
    size_t load_count = 0;
    expect_bytes(dump, head->e_phoff, table_size);
    while (take_copy(&table, &segment, sizeof segment)) {
        struct byte_cursor bytes = cursor_part(file, segment.p_offset, segment.p_filesz);
        expect_bytes(dump, segment.p_offset, segment.p_filesz);
        if (segment.p_type == PT_NOTE && !seen_notes) {
            seen_notes = true;
            read_notes(dump, bytes, &landmarks);
        } else if (segment.p_type == PT_LOAD && segment.p_filesz) {
            loads[load_count++] = (struct core_segment){segment.p_vaddr, segment.p_filesz, bytes};
            if (bytes.left)
                snapshot_add_region(&dump->snapshot, (struct snapshot_region){
                                                         segment.p_vaddr, bytes.left, bytes.next});
        }
    }
    trace_join(&dump->trace, loads, load_count, file.left);
    free(loads);
    snapshot_sort_regions(&dump->snapshot);
    identify_objects(&dump->snapshot, &landmarks);
}

/* With no room for a signal frame the kernel raises a SIGSEGV of its own, which has no address. */
static bool is_overflow(const struct process_snapshot *snapshot)
{
    const uint64_t frame = 2048;
    const uint64_t near = 64 * 1024;
    const struct fault *fault = &snapshot->fault;
    if (fault->signal != SIGSEGV || fault->code <= 0)
        return false;
    uint64_t top =
        snapshot->threads->registers[snapshot->machine == EM_X86_64 ? WAKE_CRASH_X86_64_SP
                                                                    : WAKE_CRASH_AARCH64_SP];
    return snapshot_memory(snapshot, top - frame).size == 0 &&
           (fault->code == SI_KERNEL || fault->address - top + near < 2 * near);
}

bool dump_has_magic(struct byte_cursor file)
{
    uint16_t type = 0;
    struct byte_cursor rest = cursor_part(file, EI_NIDENT, sizeof type);
    return take_copy(&rest, &type, sizeof type) && type == ET_CORE &&
           memcmp(file.next, ELFMAG, SELFMAG) == 0;
}

bool dump_read(struct dump *dump, struct byte_cursor file)
{
    Elf64_Ehdr head;
    struct byte_cursor rest = file;
    *dump = (struct dump){.whole_size = sizeof head};
    if (!take_copy(&rest, &head, sizeof head))
        return true;
    if (head.e_ident[EI_CLASS] != ELFCLASS64 ||
        (head.e_machine != EM_X86_64 && head.e_machine != EM_AARCH64))
        return false;
    dump->snapshot.machine = head.e_machine;
    dump->by_debugger = head.e_shnum > 1;
    read_segments(dump, file, &head);

    /* A debugger gives the signal with which it stopped the process. */
    int signal = dump->snapshot.fault.signal;
    if (!signal_dumps_core(signal) || (dump->by_debugger && signal == SIGTRAP))
        dump->snapshot.fault = (struct fault){0};
    dump->snapshot.overflow = dump->whole_size <= file.left && is_overflow(&dump->snapshot);
    return true;
}
