/* Finds the chunk that begins at a unit, in either format, and checks its header. */
#include <inttypes.h>
#include <unistd.h>

#include "lib/format/chunk.h"
#include "tool/sources/trace/private.h"

/* As in struct wake_chunk. */
struct stored_header {
    uint64_t state, fill, first, started;
    uint32_t units, edges;
    uint64_t check;
};

bool trace_has_units(const struct trace *trace)
{
    const struct wake_image *image = &trace->image;
    uint32_t used = wake_units_used(image);
    return !image->is_format_1 &&
           image->geometry.unit_count == trace->identity.geometry.unit_count &&
           (!used || wake_unit_offset(image, used - 1) + sizeof(struct wake_unit) <= image->size);
}

static bool is_sound(const struct trace *trace, uint32_t index, const struct stored_header *header)
{
    const struct wake_image *image = &trace->image;
    const struct wake_geometry *geometry = &trace->identity.geometry;
    /* Of its part, as it was before the file was cut. */
    uint32_t end =
        index < geometry->unit_count ? geometry->unit_count : wake_part_of(image, index).end;
    return header->check == wake_chunk_check(image, header->state, header->first, header->started,
                                             header->units) &&
           header->state & WAKE_CHUNK_READY && header->edges <= WAKE_CHUNK_EDGES &&
           wake_chunk_writer(header->state) < geometry->writer_count &&
           (image->is_format_1 ||
            (header->units - 1 < WAKE_CHUNK_UNITS_MAX &&
             index + header->units <= image->header->units_used && index + header->units <= end));
}

/* False if it changed meanwhile. */
static bool load_header(const struct trace *trace, uint32_t index, struct stored_header *header)
{
    const struct wake_image *image = &trace->image;
    if (trace_is_large(trace) && trace->fd >= 0) {
        off_t offset = (off_t)wake_chunk_offset(image, index);
        if (pread(trace->fd, header, sizeof *header, offset) == sizeof *header &&
            is_sound(trace, index, header))
            return true;
    }
    const struct wake_chunk *chunk = wake_chunk_at(image, index);
    header->state = chunk->state;
    header->fill = chunk->fill;
    header->first = chunk->first;
    header->started = chunk->started;
    header->units = chunk->units;
    header->edges = chunk->edges;
    header->check = chunk->check;
    return chunk->state == header->state;
}

static bool refuse_header(struct trace *trace, uint32_t index)
{
    if (!trace->position.begun)
        report_damage(&trace->target, "the chunk at byte %" PRIu64 " has a bad header",
                      wake_chunk_offset(&trace->image, index));
    return false;
}

static bool load_from_format_1(struct trace *trace, uint32_t index, struct stored_header *header)
{
    if (!load_header(trace, index, header) ||
        (header->state && !(header->state & WAKE_CHUNK_READY)))
        return false;
    return is_sound(trace, index, header) || refuse_header(trace, index);
}

/* In a file that was cut before its table, a later header inside a chunk shows that it is gone. */
static bool load_without_table(struct trace *trace, uint32_t index, struct stored_header *header)
{
    if (!load_header(trace, index, header) || !is_sound(trace, index, header))
        return false;
    uint32_t end = wake_units_used(&trace->image);
    for (uint32_t inner = index + 1; inner < index + header->units && inner < end; inner++) {
        struct stored_header other;
        if (load_header(trace, inner, &other) && is_sound(trace, inner, &other) &&
            other.started > header->started)
            return false;
    }
    return true;
}

/* A copy of a running trace has its writers from before its pool, and its table from after. */
static bool load_by_table(struct trace *trace, uint32_t index, struct stored_header *header)
{
    const struct wake_image *image = &trace->image;
    uint64_t state = wake_unit_at(image, index)->state;
    uint32_t writer = wake_chunk_writer(state);
    if (!(state & WAKE_CHUNK_READY) || wake_unit_position(state) ||
        wake_chunk_number(state) < trace_stream(trace, writer)->number)
        return false;
    if (load_header(trace, index, header) && header->state == state &&
        is_sound(trace, index, header))
        return wake_chunk_unchanged(image, index, header->units, state);
    bool was_begun = writer < wake_writers_used(image) &&
                     wake_writer_at(image, writer)->keep_from >= wake_chunk_number(state);
    return was_begun && wake_chunk_unchanged(image, index, 1, state) && refuse_header(trace, index);
}

bool trace_find_chunk(struct trace *trace, uint32_t index, struct pending_chunk *chunk)
{
    struct stored_header header;
    bool is_format_1 = trace->image.is_format_1;
    bool has_units = trace_has_units(trace);
    if (is_format_1 ? !load_from_format_1(trace, index, &header)
                    : !(has_units ? load_by_table : load_without_table)(trace, index, &header))
        return false;
    *chunk = (struct pending_chunk){
        .state = header.state,
        .first = header.first,
        .records = header.fill / WAKE_ONE_RECORD,
        .counter = header.started,
        .index = index,
        .units = is_format_1 ? 1 : header.units,
        .edges = header.edges,
        .bytes = (uint32_t)header.fill,
        .is_kept = is_format_1 ? header.units != 0
                               : has_units && wake_unit_at(&trace->image, index)->keeping,
    };
    return true;
}
