#include "tool/unwind/loaded_image.h"

#include "lib/format/image.h"

bool elf_take_header(struct byte_cursor *in, Elf64_Ehdr *head)
{
    Elf32_Ehdr narrow;
    if (in->left <= EI_CLASS || in->next[EI_CLASS] != ELFCLASS32)
        return take_copy(in, head, sizeof *head);
    if (!take_copy(in, &narrow, sizeof narrow))
        return false;
    *head = (Elf64_Ehdr){.e_type = narrow.e_type,
                         .e_machine = narrow.e_machine,
                         .e_phoff = narrow.e_phoff,
                         .e_shoff = narrow.e_shoff,
                         .e_phnum = narrow.e_phnum,
                         .e_shnum = narrow.e_shnum};
    memcpy(head->e_ident, narrow.e_ident, EI_NIDENT);
    return true;
}

bool elf_take_segment(struct byte_cursor *in, const Elf64_Ehdr *head, Elf64_Phdr *segment)
{
    Elf32_Phdr narrow;
    if (head->e_ident[EI_CLASS] != ELFCLASS32)
        return take_copy(in, segment, sizeof *segment);
    if (!take_copy(in, &narrow, sizeof narrow))
        return false;
    *segment = (Elf64_Phdr){narrow.p_type,  narrow.p_flags,  narrow.p_offset, narrow.p_vaddr,
                            narrow.p_paddr, narrow.p_filesz, narrow.p_memsz,  narrow.p_align};
    return true;
}

bool elf_note_next(struct byte_cursor *notes, uint64_t alignment, struct elf_note *note)
{
    Elf64_Nhdr head;
    struct byte_cursor rest = *notes;
    if (!take_copy(&rest, &head, sizeof head))
        return false;
    uint64_t body = wake_round_up(sizeof head + (uint64_t)head.n_namesz, alignment);
    if (body + head.n_descsz > notes->left)
        return false;
    *note = (struct elf_note){head.n_type, cursor_part(rest, 0, head.n_namesz),
                              cursor_part(*notes, body, head.n_descsz)};
    *notes = cursor_part(*notes, wake_round_up(body + head.n_descsz, alignment), UINT64_MAX);
    return true;
}

bool elf_note_is_from(const struct elf_note *note, const char *owner)
{
    return note->owner.left == strlen(owner) + 1 &&
           memcmp(note->owner.next, owner, note->owner.left) == 0;
}

static struct build_id find_build_id(struct byte_cursor head, const Elf64_Phdr *segment)
{
    struct elf_note note;
    struct byte_cursor notes = cursor_part(head, segment->p_offset, segment->p_filesz);
    while (elf_note_next(&notes, segment->p_align == 8 ? 8 : 4, &note))
        if (note.type == NT_GNU_BUILD_ID && elf_note_is_from(&note, "GNU"))
            return build_id_from(note.body.next, note.body.left);
    return (struct build_id){0};
}

struct loaded_image loaded_image_at(const struct process_snapshot *snapshot, uint64_t start)
{
    struct snapshot_region region = snapshot_memory(snapshot, start);
    struct byte_cursor whole = {.next = region.bytes, .left = region.size};
    struct byte_cursor page = cursor_part(whole, 0, IMAGE_HEAD_SIZE);
    Elf64_Ehdr head;
    Elf64_Phdr segment;
    if (!elf_take_header(&whole, &head) || memcmp(head.e_ident, ELFMAG, SELFMAG) != 0)
        return (struct loaded_image){0};
    struct loaded_image image = {.is_elf = true};
    uint64_t bias = head.e_type == ET_EXEC ? 0 : start;
    struct byte_cursor table =
        cursor_part(page, head.e_phoff, head.e_phnum * elf_segment_size(&head));
    while (elf_take_segment(&table, &head, &segment)) {
        if (segment.p_type == PT_LOAD)
            image.end = bias + segment.p_vaddr + segment.p_memsz;
        if (segment.p_type == PT_NOTE && !image.build_id.length)
            image.build_id = find_build_id(page, &segment);
        if (segment.p_type == PT_DYNAMIC) {
            image.dynamic = bias + segment.p_vaddr;
            image.dynamic_size = segment.p_memsz;
        }
    }
    return image;
}

static bool continues(const struct process_snapshot *snapshot, const struct snapshot_object *last,
                      const struct file_mapping *mapping)
{
    size_t length = strlen(last->path);
    if (strncmp(last->path, mapping->path, length) != 0 ||
        (mapping->path[length] != '\0') != last->deleted)
        return false;
    /* lld lets several segments of a small file share its first page. */
    struct loaded_image image = loaded_image_at(snapshot, last->start);
    return !mapping->is_first || !image.is_elf || mapping->start < image.end;
}

struct snapshot_object *snapshot_add_mapping(struct process_snapshot *snapshot,
                                             const struct file_mapping *mapping)
{
    struct snapshot_object *object =
        snapshot->object_count ? &snapshot->objects[snapshot->object_count - 1] : NULL;
    if (object && continues(snapshot, object, mapping)) {
        object->end = mapping->end;
        return NULL;
    }
    if (!mapping->is_first)
        return NULL;
    object = snapshot_add_object(snapshot, mapping->path);
    object->start = mapping->start;
    object->end = mapping->end;
    return object;
}

void snapshot_identify_objects(struct process_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->object_count; i++) {
        struct snapshot_object *object = &snapshot->objects[i];
        struct loaded_image image = loaded_image_at(snapshot, object->start);
        bool has_room = i + 1 == snapshot->object_count || image.end <= object[1].start;
        object->build_id = image.build_id;
        /* Its zeroed variables lie past the last mapping of the file. */
        if (image.end > object->end && has_room)
            object->end = image.end;
    }
}
