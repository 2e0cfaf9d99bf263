/*
 * Before a site is known to be hot, its records go into kept chunks. If its thread then floods
 * through it, those first few would stand alone, far before the rest. They count as lost with what
 * followed them, so that a flood reads as one unbroken tail.
 */
#include <stdlib.h>

#include "lib/format/chunk.h"
#include "lib/format/record_walk.h"
#include "tool/base/tree.h"
#include "tool/sources/trace/private.h"

static int compare_floods(const void *left, const void *right)
{
    const struct flood *a = left;
    const struct flood *b = right;
    if (a->tid != b->tid)
        return compare_numbers(a->tid, b->tid);
    if (a->pid != b->pid)
        return compare_numbers(a->pid, b->pid);
    return compare_numbers(a->site_id, b->site_id);
}

void trace_add_floods(struct trace *trace, const struct pending_chunk *chunk)
{
    struct trace_position *position = &trace->position;
    const struct wake_image *image = &trace->image;
    uint32_t room = wake_chunk_room(&image->geometry, chunk->units);
    if (!trace_has_units(trace) || chunk->bytes > room || chunk->bytes < sizeof(struct wake_chunk))
        return;
    struct wake_record_walk walk = wake_walk_of(
        (const uint64_t *)(wake_chunk_at(image, chunk->index) + 1),
        (chunk->bytes - sizeof(struct wake_chunk)) / sizeof(uint64_t), (struct wake_context){0});
    size_t before = position->flood_count;
    uint32_t last_id = 0;
    for (struct wake_record record; wake_walk_next(&walk, &record);) {
        if (record.kind != WAKE_RECORD_SITE || record.id == last_id)
            continue;
        last_id = record.id;
        position->floods = must_grow(position->floods, &position->flood_capacity,
                                     position->flood_count + 1, sizeof *position->floods);
        position->floods[position->flood_count++] =
            (struct flood){walk.context.pid, walk.context.tid, record.id, chunk->counter};
    }
    if (!wake_chunk_unchanged(image, chunk->index, chunk->units, chunk->state))
        position->flood_count = before;
}

void trace_sort_floods(struct trace_position *position)
{
    if (position->flood_count > 1)
        qsort(position->floods, position->flood_count, sizeof *position->floods, compare_floods);
}

bool trace_is_before_flood(const struct trace_position *position,
                           const struct wake_context *context, const struct wake_record *record)
{
    struct flood key = {context->pid, context->tid, record->id, 0};
    const struct flood *flood =
        bsearch(&key, position->floods, position->flood_count, sizeof key, compare_floods);
    return flood && record->counter < flood->whole_from;
}
