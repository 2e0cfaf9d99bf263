/* ELF files as they lie in the memory of a process. Nothing in it is trusted. */
#ifndef WAKE_TOOL_UNWIND_LOADED_IMAGE_H
#define WAKE_TOOL_UNWIND_LOADED_IMAGE_H

#include <elf.h>

#include "tool/base/bytes.h"
#include "tool/unwind/process_snapshot.h"

/* A core keeps this much of each ELF file, and linkers put the build id there. */
enum { IMAGE_HEAD_SIZE = 4096 };

/* Each takes either class, and gives the wider form. */
bool elf_take_header(struct byte_cursor *in, Elf64_Ehdr *head);
bool elf_take_segment(struct byte_cursor *in, const Elf64_Ehdr *head, Elf64_Phdr *segment);

static inline size_t elf_segment_size(const Elf64_Ehdr *head)
{
    return head->e_ident[EI_CLASS] == ELFCLASS32 ? sizeof(Elf32_Phdr) : sizeof(Elf64_Phdr);
}

struct elf_note {
    uint32_t type;
    struct byte_cursor owner, body;
};

bool elf_note_next(struct byte_cursor *notes, uint64_t alignment, struct elf_note *note);
bool elf_note_is_from(const struct elf_note *note, const char *owner);

struct file_mapping {
    uint64_t start, end;
    bool is_first; /* it shows the file from its start */
    const char *path;
};

/* Give them in the order of their addresses. Returns the object if it begins a new one. */
struct snapshot_object *snapshot_add_mapping(struct process_snapshot *snapshot,
                                             const struct file_mapping *mapping);
/* Completes each object from its headers in memory: its build id, and where it ends. */
void snapshot_identify_objects(struct process_snapshot *snapshot);

struct loaded_image {
    bool is_elf;           /* else nothing is known */
    uint64_t end, dynamic; /* the second is the address of its dynamic section, or 0 */
    uint64_t dynamic_size;
    struct build_id build_id;
};

struct loaded_image loaded_image_at(const struct process_snapshot *snapshot, uint64_t start);

#endif
