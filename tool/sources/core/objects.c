/*
 * NT_FILE lists the mapped files, in any order. The kernel leaves it out if it would be too large,
 * and qemu writes none. The list that the loader keeps for debuggers then names the objects.
 */
#include "tool/sources/core/objects.h"

#include <elf.h>
#include <stdlib.h>

#include "tool/base/allocate.h"
#include "tool/base/tree.h"
#include "tool/unwind/loaded_image.h"
#include "tool/unwind/registers.h"

enum {
    LINKS_MAX = 4096, /* a damaged list may be a loop */
    SCAN_REGIONS = 4,
    SCAN_BYTES = 4 << 20,
};

/* What the auxiliary vector says. */
struct landmarks {
    uint64_t program_headers, vdso, path;
};

/* As struct link_map begins. */
struct loader_link {
    uint64_t bias, name, dynamic, next;
};

static bool read_link(const struct process_snapshot *snapshot, uint64_t address,
                      struct loader_link *link)
{
    uint64_t words[4];
    if (!snapshot_peek_words(snapshot, address, words, 4))
        return false;
    *link = (struct loader_link){words[0], words[1], words[2], words[3]};
    return true;
}

static struct landmarks read_landmarks(uint32_t machine, struct byte_cursor body)
{
    struct landmarks landmarks = {0};
    uint64_t entry[2]; /* a type and its value */
    while (take_machine_words(&body, machine, entry, 2)) {
        if (entry[0] == AT_PHDR)
            landmarks.program_headers = entry[1];
        if (entry[0] == AT_SYSINFO_EHDR)
            landmarks.vdso = entry[1];
        if (entry[0] == AT_EXECFN)
            landmarks.path = entry[1];
    }
    return landmarks;
}

static void add_mapped_files(struct process_snapshot *snapshot, struct byte_cursor body)
{
    uint64_t count_and_page_size[2];
    uint64_t range[3]; /* start, end, and the page of the file */
    struct byte_cursor ranges;
    if (!take_machine_words(&body, snapshot->machine, count_and_page_size, 2) ||
        count_and_page_size[0] > body.left ||
        !take_part(&body, count_and_page_size[0] * 3 * cpu_of(snapshot->machine)->word_size,
                   &ranges))
        return;
    struct file_mapping *mappings = must_allocate(count_and_page_size[0] + 1, sizeof *mappings);
    size_t count = 0;
    while (take_machine_words(&ranges, snapshot->machine, range, 3) && !body.failed) {
        mappings[count] =
            (struct file_mapping){range[0], range[1], range[2] == 0, take_text(&body)};
        count += !body.failed;
    }
    qsort(mappings, count, sizeof *mappings, by_first_number);
    for (size_t i = 0; i < count; i++)
        snapshot_add_mapping(snapshot, &mappings[i]);
    free(mappings);
}

static const char *text_at(const struct process_snapshot *snapshot, uint64_t address)
{
    struct snapshot_region region = snapshot_memory(snapshot, address);
    return take_text(&(struct byte_cursor){.next = region.bytes, .left = region.size});
}

/* The loader's first link, if these bytes hold the DT_DEBUG entry of the executable; else 0. */
static uint64_t find_first_link(const struct process_snapshot *snapshot, uint64_t start,
                                uint64_t size)
{
    uint64_t entry[2];
    uint64_t debug[2]; /* as struct r_debug begins: a version, and the list */
    struct loader_link link;
    size = size < SCAN_BYTES ? size : SCAN_BYTES;
    for (uint64_t at = 0; at < size && snapshot_peek_words(snapshot, start + at, entry, 2);
         at += cpu_of(snapshot->machine)->word_size)
        if (entry[0] == DT_DEBUG && snapshot_peek_words(snapshot, entry[1], debug, 2) &&
            read_link(snapshot, debug[1], &link) && link.dynamic - start <= at)
            return debug[1];
    return 0;
}

static uint64_t first_link_of(const struct process_snapshot *snapshot, uint64_t start)
{
    struct loaded_image image = loaded_image_at(snapshot, start);
    return find_first_link(snapshot, image.dynamic, image.dynamic_size);
}

/* `*start` is a guess at where the executable lies, and is corrected. */
static uint64_t search_first_link(const struct process_snapshot *snapshot, uint64_t *start)
{
    uint64_t link = first_link_of(snapshot, *start);
    for (size_t i = 0; !link && i < snapshot->region_count; i++) {
        link = first_link_of(snapshot, snapshot->regions[i].address);
        *start = link ? snapshot->regions[i].address : *start;
        snapshot_release_pages(snapshot);
    }
    /* A core may lack even the headers. The dynamic section then lies a little further on. */
    for (size_t i = 0, tried = 0; !link && i < snapshot->region_count && tried < SCAN_REGIONS;
         i++) {
        if (snapshot->regions[i].address >= *start) {
            link =
                find_first_link(snapshot, snapshot->regions[i].address, snapshot->regions[i].size);
            tried++;
        }
    }
    return link;
}

static struct snapshot_object *add_range(struct process_snapshot *snapshot, const char *path,
                                         uint64_t start, uint64_t end)
{
    struct snapshot_object *object = snapshot_add_object(snapshot, path);
    object->start = start;
    object->end = end;
    return object;
}

/* An object's code lies before its dynamic section. */
static void add_linked_objects(struct process_snapshot *snapshot, const struct landmarks *landmarks)
{
    uint64_t start = landmarks->program_headers / IMAGE_HEAD_SIZE * IMAGE_HEAD_SIZE;
    struct loader_link link = {.next = search_first_link(snapshot, &start)};
    const char *path = text_at(snapshot, landmarks->path);
    read_link(snapshot, link.next, &link);
    add_range(snapshot, path, start, link.dynamic)->is_executable = true;
    for (int left = LINKS_MAX; left && read_link(snapshot, link.next, &link); left--)
        if (link.bias != landmarks->vdso)
            add_range(snapshot, text_at(snapshot, link.name), link.bias, link.dynamic);
}

/* For a program that was started as `ld.so ./app`, the kernel's landmarks are the loader's. */
static void mark_executable(struct process_snapshot *snapshot, const struct landmarks *landmarks)
{
    struct snapshot_object *found = NULL;
    for (size_t i = 0; i < snapshot->object_count; i++) {
        struct snapshot_object *object = &snapshot->objects[i];
        if (first_link_of(snapshot, object->start)) {
            found = object;
            break;
        }
        if (object->start <= landmarks->program_headers && landmarks->program_headers < object->end)
            found = object;
    }
    if (found)
        found->is_executable = true;
}

void core_find_objects(struct process_snapshot *snapshot, const struct object_notes *notes)
{
    struct landmarks landmarks = read_landmarks(snapshot->machine, notes->auxiliary);
    struct snapshot_region vdso = snapshot_memory(snapshot, landmarks.vdso);
    add_mapped_files(snapshot, notes->files);
    if (snapshot->object_count)
        mark_executable(snapshot, &landmarks);
    else if (landmarks.program_headers)
        add_linked_objects(snapshot, &landmarks);
    if (snapshot->object_count)
        qsort(snapshot->objects, snapshot->object_count, sizeof *snapshot->objects,
              by_first_number);
    snapshot_identify_objects(snapshot);
    if (vdso.size)
        add_range(snapshot, "[vdso]", vdso.address, vdso.address + vdso.size)->in_memory = true;
}
