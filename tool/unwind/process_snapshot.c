#include "tool/unwind/process_snapshot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tool/base/report.h"
#include "tool/base/span.h"

#define DELETED_MARK " (deleted)"

void scene_free(struct scene *scene)
{
    for (size_t i = 0; i < scene->object_count; i++)
        free(scene->objects[i].path);
    free(scene->threads);
    free(scene->objects);
    free(scene->regions);
    *scene = (struct scene){0};
}

struct scene_thread *scene_add_thread(struct scene *scene)
{
    scene->threads = must_grow(scene->threads, &scene->thread_capacity, scene->thread_count + 1,
                               sizeof *scene->threads);
    return &scene->threads[scene->thread_count++];
}

struct scene_object *scene_add_object(struct scene *scene, const char *path)
{
    scene->objects = must_grow(scene->objects, &scene->object_capacity, scene->object_count + 1,
                               sizeof *scene->objects);
    struct scene_object *object = &scene->objects[scene->object_count++];
    size_t length = strlen(path);
    size_t mark = strlen(DELETED_MARK);
    object->path = must_copy(path);
    object->deleted = length > mark && strcmp(path + length - mark, DELETED_MARK) == 0;
    if (object->deleted)
        object->path[length - mark] = '\0';
    return object;
}

void scene_add_region(struct scene *scene, struct scene_region region)
{
    scene->regions = must_grow(scene->regions, &scene->region_capacity, scene->region_count + 1,
                               sizeof *scene->regions);
    scene->regions[scene->region_count++] = region;
}

static int by_address(const void *left, const void *right)
{
    const struct scene_region *a = left;
    const struct scene_region *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

void scene_sort_regions(struct scene *scene)
{
    if (scene->region_count)
        qsort(scene->regions, scene->region_count, sizeof *scene->regions, by_address);
}

static int holding(const void *key, const void *element)
{
    uint64_t address = *(const uint64_t *)key;
    const struct scene_region *region = element;
    return address < region->address ? -1 : address - region->address >= region->size;
}

struct scene_region scene_memory(const struct scene *scene, uint64_t address)
{
    const struct scene_region *region =
        scene->region_count
            ? bsearch(&address, scene->regions, scene->region_count, sizeof *region, holding)
            : NULL;
    if (!region)
        return (struct scene_region){0};
    uint64_t skipped = address - region->address;
    return (struct scene_region){address, region->size - skipped, region->bytes + skipped};
}

struct scene_object *scene_executable(const struct scene *scene)
{
    for (size_t i = 0; i < scene->object_count; i++)
        if (scene->objects[i].is_executable)
            return &scene->objects[i];
    return NULL;
}

static bool read_crash_object(struct scene *scene, struct span *rest, const char *executable)
{
    struct wake_crash_object stored;
    struct span padded;
    if (!span_read(rest, &stored, sizeof stored) || !span_take(rest, stored.path_size, &padded))
        return false;
    const char *path = span_text(&padded);
    if (!path)
        return false;
    bool is_first = scene->object_count == 0;
    struct scene_object *object = scene_add_object(scene, is_first && !*path ? executable : path);
    object->start = stored.start;
    object->end = stored.end;
    object->build_id = build_id_from(stored.build_id, stored.build_id_length);
    object->is_executable = is_first;
    object->in_memory = !is_first && !strchr(path, '/');
    return true;
}

bool scene_read_crash(struct scene *scene, const void *body, size_t size, const char *executable)
{
    struct span rest = {body, size};
    struct span stack;
    struct wake_crash crash;
    if (!span_read(&rest, &crash, sizeof crash) || !span_take(&rest, crash.stack_size, &stack))
        return false;
    scene->machine = crash.machine;
    scene->pid = crash.pid;
    scene->ns = crash.ns;
    scene->fault = (struct fault){crash.signal, crash.code, crash.address, crash.machine != 0};
    scene->handled = crash.flags & WAKE_CRASH_HANDLED;
    scene->overflow = crash.flags & WAKE_CRASH_OVERFLOW;
    scene_add_region(scene, (struct scene_region){crash.stack_address, stack.size, stack.bytes});

    struct scene_thread *thread = scene_add_thread(scene);
    thread->tid = crash.tid;
    thread->pc = crash.pc;
    memcpy(thread->registers, crash.registers, sizeof thread->registers);

    for (uint32_t i = 0; i < crash.object_count; i++)
        if (!read_crash_object(scene, &rest, executable))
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

const char *build_id_text(const struct build_id *id, char text[2 * BUILD_ID_MAX + 1])
{
    text[0] = '\0';
    for (size_t i = 0; i < id->length; i++)
        snprintf(text + 2 * i, 3, "%02x", id->bytes[i]);
    return text;
}
