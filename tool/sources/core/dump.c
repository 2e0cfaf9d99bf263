#include "tool/sources/core/dump.h"

#include <elf.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/format/image.h"
#include "tool/base/allocate.h"
#include "tool/sources/core/objects.h"
#include "tool/unwind/fault.h"
#include "tool/unwind/loaded_image.h"
#include "tool/unwind/registers.h"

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

static void read_thread(struct dump *dump, struct byte_cursor body)
{
    struct status_note status;
    if (!take_copy(&body, &status, sizeof status))
        return;
    if (dump->snapshot.thread_count == 0)
        dump->snapshot.fault.signal = status.signal;
    struct snapshot_thread *thread = snapshot_add_thread(&dump->snapshot);
    thread->tid = status.tid;
    registers_read(thread, dump->snapshot.machine, body);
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

static void read_notes(struct dump *dump, struct byte_cursor notes, struct object_notes *objects)
{
    struct elf_note note;
    while (elf_note_next(&notes, 4, &note)) {
        if (!elf_note_is_from(&note, "CORE"))
            continue;
        if (note.type == NT_PRSTATUS)
            read_thread(dump, note.body);
        else if (note.type == NT_PRPSINFO)
            read_process(dump, note.body);
        else if (note.type == NT_SIGINFO)
            read_signal(&dump->snapshot.fault, note.body);
        else if (note.type == NT_AUXV)
            objects->auxiliary = note.body;
        else if (note.type == NT_FILE)
            objects->files = note.body;
    }
    dump->bad_notes |= notes.left != 0;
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
    struct object_notes objects = {0};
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
            read_notes(dump, bytes, &objects);
        } else if (segment.p_type == PT_LOAD && segment.p_filesz) {
            loads[load_count++] = (struct core_segment){segment.p_vaddr, segment.p_filesz, bytes};
            if (bytes.left)
                snapshot_add_region(
                    &dump->snapshot,
                    (struct snapshot_region){segment.p_vaddr, bytes.left, bytes.next, false});
        }
    }
    trace_join(&dump->trace, loads, load_count, &dump->snapshot);
    free(loads);
    snapshot_sort_regions(&dump->snapshot);
    core_find_objects(&dump->snapshot, &objects);
}

/* With no room for a signal frame the kernel raises a SIGSEGV of its own, which has no address. */
static bool is_overflow(const struct process_snapshot *snapshot)
{
    const uint64_t frame = 2048;
    const uint64_t near = 64 * 1024;
    const struct fault *fault = &snapshot->fault;
    if (fault->signal != SIGSEGV || fault->code <= 0)
        return false;
    uint64_t top = snapshot->threads->registers[stack_register(snapshot->machine)];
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

uint64_t dump_stated_size(int fd)
{
    Elf64_Ehdr head;
    Elf64_Phdr segment;
    struct dump dump = {0};
    if (pread(fd, &head, sizeof head, 0) != sizeof head || head.e_ident[EI_CLASS] != ELFCLASS64 ||
        head.e_phnum == PN_XNUM || head.e_phoff > INT32_MAX ||
        lseek(fd, 0, SEEK_END) < (off_t)(head.e_phoff + head.e_phnum * sizeof segment))
        return 0;
    expect_bytes(&dump, 0, head.e_phoff + head.e_phnum * sizeof segment);
    expect_bytes(&dump, head.e_shoff, head.e_shnum * sizeof(Elf64_Shdr));
    for (size_t i = 0; i < head.e_phnum; i++)
        if (pread(fd, &segment, sizeof segment, (off_t)(head.e_phoff + i * sizeof segment)) > 0)
            expect_bytes(&dump, segment.p_offset, segment.p_filesz);
    return dump.whole_size;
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
    dump->snapshot.file = file.next;
    dump->snapshot.file_size = file.left;
    dump->by_debugger = head.e_shnum > 1;
    read_segments(dump, file, &head);

    /* A debugger gives the signal with which it stopped the process. */
    int signal = dump->snapshot.fault.signal;
    if (!signal_dumps_core(signal) || (dump->by_debugger && signal == SIGTRAP))
        dump->snapshot.fault = (struct fault){0};
    dump->snapshot.overflow = dump->whole_size <= file.left && is_overflow(&dump->snapshot);
    return true;
}
