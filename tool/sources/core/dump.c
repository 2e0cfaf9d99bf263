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

/* Where the notes of a core have their fields. Only the size of a word makes machines differ. */
struct note_layout {
    uint8_t status_signal, status_tid, status_registers;
    uint8_t process_pid, process_name;
    uint8_t signal_address; /* or the sender's pid */
};

static struct note_layout note_layout_of(const struct dump *dump)
{
    return cpu_of(dump->snapshot.machine)->word_size == 4
               ? (struct note_layout){12, 24, 72, 12, 28, 12}
               : (struct note_layout){12, 32, 112, 24, 40, 16};
}

static void read_thread(struct dump *dump, struct byte_cursor body)
{
    struct note_layout at = note_layout_of(dump);
    int16_t signal = 0;
    const uint8_t *status = take_bytes(&body, at.status_registers);
    if (!status)
        return;
    memcpy(&signal, status + at.status_signal, sizeof signal);
    if (dump->snapshot.thread_count == 0)
        dump->snapshot.fault.signal = signal;
    struct snapshot_thread *thread = snapshot_add_thread(&dump->snapshot);
    memcpy(&thread->tid, status + at.status_tid, sizeof(uint32_t));
    registers_read(thread, dump->snapshot.machine, body);
}

static void read_process(struct dump *dump, struct byte_cursor body)
{
    enum { NAME_BYTES = 16, COMMAND_LINE_BYTES = 80 };
    struct note_layout at = note_layout_of(dump);
    const uint8_t *process =
        take_bytes(&body, (uint64_t)at.process_name + NAME_BYTES + COMMAND_LINE_BYTES);
    if (!process)
        return;
    memcpy(&dump->snapshot.pid, process + at.process_pid, sizeof(uint32_t));
    memcpy(dump->name, process + at.process_name, NAME_BYTES);
    memcpy(dump->command_line, process + at.process_name + NAME_BYTES, COMMAND_LINE_BYTES);
    for (size_t end = strlen(dump->command_line); end && dump->command_line[end - 1] == ' '; end--)
        dump->command_line[end - 1] = '\0';
}

static void read_signal(struct dump *dump, struct byte_cursor body)
{
    struct fault *fault = &dump->snapshot.fault;
    struct byte_cursor rest = cursor_part(body, note_layout_of(dump).signal_address, UINT64_MAX);
    struct {
        int32_t signal, error, code;
    } info;
    uint64_t address = 0;
    if (fault->has_code || !take_copy(&body, &info, sizeof info) || info.signal != fault->signal ||
        !take_machine_words(&rest, dump->snapshot.machine, &address, 1))
        return;
    fault->has_code = true;
    fault->code = info.code;
    fault->address = info.code > 0 ? address : (uint32_t)address;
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
            read_signal(dump, note.body);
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
    uint32_t count = 0;
    size_t info = head->e_ident[EI_CLASS] == ELFCLASS32 ? offsetof(Elf32_Shdr, sh_info)
                                                        : offsetof(Elf64_Shdr, sh_info);
    struct byte_cursor first = cursor_part(file, head->e_shoff + info, sizeof count);
    if (head->e_phnum == PN_XNUM && take_copy(&first, &count, sizeof count))
        return count;
    return head->e_phnum;
}

static void read_segments(struct dump *dump, struct byte_cursor file, const Elf64_Ehdr *head)
{
    struct object_notes objects = {0};
    Elf64_Phdr segment;
    bool seen_notes = false;
    uint64_t table_size = count_segments(file, head) * elf_segment_size(head);
    struct byte_cursor table = cursor_part(file, head->e_phoff, table_size);
    struct core_segment *loads =
        must_allocate(table.left / elf_segment_size(head) + 1, sizeof *loads);
    size_t load_count = 0;
    expect_bytes(dump, head->e_phoff, table_size);
    while (elf_take_segment(&table, head, &segment)) {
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
    if (!elf_take_header(&rest, &head))
        return true;
    if (!register_count(head.e_machine) ||
        head.e_ident[EI_CLASS] !=
            (cpu_of(head.e_machine)->word_size == 4 ? ELFCLASS32 : ELFCLASS64))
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
