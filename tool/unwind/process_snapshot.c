#include "tool/unwind/process_snapshot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "tool/base/allocate.h"
#include "tool/base/bytes.h"
#include "tool/base/tree.h"

#define DELETED_MARK " (deleted)"

void snapshot_free(struct process_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->object_count; i++) {
        free(snapshot->objects[i].path);
        free(snapshot->objects[i].live_path);
    }
    for (size_t i = 0; i < snapshot->region_count; i++)
        if (snapshot->regions[i].is_owned)
            free((void *)snapshot->regions[i].bytes);
    free(snapshot->threads);
    free(snapshot->objects);
    free(snapshot->regions);
    *snapshot = (struct process_snapshot){0};
}

struct snapshot_thread *snapshot_add_thread(struct process_snapshot *snapshot)
{
    snapshot->threads = must_grow(snapshot->threads, &snapshot->thread_capacity,
                                  snapshot->thread_count + 1, sizeof *snapshot->threads);
    return &snapshot->threads[snapshot->thread_count++];
}

struct snapshot_object *snapshot_add_object(struct process_snapshot *snapshot, const char *path)
{
    snapshot->objects = must_grow(snapshot->objects, &snapshot->object_capacity,
                                  snapshot->object_count + 1, sizeof *snapshot->objects);
    struct snapshot_object *object = &snapshot->objects[snapshot->object_count++];
    size_t length = strlen(path);
    size_t mark = strlen(DELETED_MARK);
    object->path = must_copy(path);
    object->deleted = length > mark && strcmp(path + length - mark, DELETED_MARK) == 0;
    if (object->deleted)
        object->path[length - mark] = '\0';
    return object;
}

void snapshot_add_region(struct process_snapshot *snapshot, struct snapshot_region region)
{
    snapshot->regions = must_grow(snapshot->regions, &snapshot->region_capacity,
                                  snapshot->region_count + 1, sizeof *snapshot->regions);
    snapshot->regions[snapshot->region_count++] = region;
}

/* A region inside another, such as a mutex on a stack, would mislead the search. */
void snapshot_sort_regions(struct process_snapshot *snapshot)
{
    struct snapshot_region *regions = snapshot->regions;
    size_t kept = 1;
    if (snapshot->region_count == 0)
        return;
    qsort(regions, snapshot->region_count, sizeof *regions, by_first_number);
    for (size_t i = 1; i < snapshot->region_count; i++) {
        if (regions[i].address + regions[i].size >=
            regions[kept - 1].address + regions[kept - 1].size)
            regions[kept++] = regions[i];
        else if (regions[i].is_owned)
            free((void *)regions[i].bytes);
    }
    snapshot->region_count = kept;
}

/*
 * Copies of stacks in one mapping overlap, and may be from different moments. The one that starts
 * nearest was made for the thread that owns the address.
 */
struct snapshot_region snapshot_memory(const struct process_snapshot *snapshot, uint64_t address)
{
    size_t below = 0;
    for (size_t end = snapshot->region_count; below < end;) {
        size_t middle = below + (end - below) / 2;
        if (snapshot->regions[middle].address <= address)
            below = middle + 1;
        else
            end = middle;
    }
    const struct snapshot_region *region = below ? &snapshot->regions[below - 1] : NULL;
    if (!region || address - region->address >= region->size)
        return (struct snapshot_region){0};
    uint64_t skipped = address - region->address;
    return (struct snapshot_region){address, region->size - skipped, region->bytes + skipped,
                                    false};
}

bool snapshot_peek(const struct process_snapshot *snapshot, uint64_t address, void *to, size_t size)
{
    struct snapshot_region region = snapshot_memory(snapshot, address);
    if (!region.bytes || region.size < size)
        return false;
    memcpy(to, region.bytes, size);
    return true;
}

void snapshot_release_pages(const struct process_snapshot *snapshot)
{
    if (snapshot->file)
        madvise((void *)snapshot->file, snapshot->file_size, MADV_DONTNEED);
}

struct snapshot_object *snapshot_executable(const struct process_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->object_count; i++)
        if (snapshot->objects[i].is_executable)
            return &snapshot->objects[i];
    return NULL;
}

static bool read_crash_object(struct process_snapshot *snapshot, struct byte_cursor *rest,
                              const char *executable)
{
    struct wake_crash_object stored;
    struct byte_cursor padded;
    if (!take_copy(rest, &stored, sizeof stored) || !take_part(rest, stored.path_size, &padded))
        return false;
    const char *path = take_text(&padded);
    if (padded.failed)
        return false;
    bool is_first = snapshot->object_count == 0;
    struct snapshot_object *object =
        snapshot_add_object(snapshot, is_first && !*path ? executable : path);
    object->start = stored.start;
    object->end = stored.end;
    object->build_id = build_id_from(stored.build_id, stored.build_id_length);
    object->is_executable = is_first;
    object->in_memory = !is_first && !strchr(path, '/');
    return true;
}

bool snapshot_read_crash(struct process_snapshot *snapshot, const void *body, size_t size,
                         const char *executable)
{
    struct byte_cursor rest = {.next = body, .left = size};
    struct byte_cursor stack;
    struct wake_crash crash;
    if (!take_copy(&rest, &crash, sizeof crash) || !take_part(&rest, crash.stack_size, &stack))
        return false;
    snapshot->machine = crash.machine;
    snapshot->pid = crash.pid;
    snapshot->ns = crash.ns;
    snapshot->fault = (struct fault){crash.signal, crash.code, crash.address, crash.machine != 0};
    snapshot->handled = crash.flags & WAKE_CRASH_HANDLED;
    snapshot->overflow = crash.flags & WAKE_CRASH_OVERFLOW;
    snapshot->may_dump = crash.flags & WAKE_CRASH_MAY_DUMP;
    snapshot_add_region(
        snapshot, (struct snapshot_region){crash.stack_address, stack.left, stack.next, false});

    struct snapshot_thread *thread = snapshot_add_thread(snapshot);
    thread->tid = crash.tid;
    thread->pc = crash.pc;
    memcpy(thread->registers, crash.registers, sizeof thread->registers);

    for (uint32_t i = 0; i < crash.object_count; i++)
        if (!read_crash_object(snapshot, &rest, executable))
            return false;
    return true;
}

struct build_id build_id_from(const void *bytes, size_t length)
{
    struct build_id id = {0};
    if (length && length <= sizeof id.bytes) {
        memcpy(id.bytes, bytes, length);
        id.length = length;
    }
    return id;
}

bool build_ids_equal(const struct build_id *a, const struct build_id *b)
{
    return a->length == b->length && memcmp(a->bytes, b->bytes, a->length) == 0;
}

const char *build_id_text(const struct build_id *id, char text[2 * BUILD_ID_MAX + 1])
{
    text[0] = '\0';
    for (size_t i = 0; i < id->length; i++)
        snprintf(text + 2 * i, 3, "%02x", id->bytes[i]);
    return text;
}
