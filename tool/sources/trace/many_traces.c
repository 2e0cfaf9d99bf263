/* For a reader that holds hundreds of traces, most of them idle. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/format/chunk.h"
#include "tool/sources/trace/private.h"

enum { SMALL_POOL = 16 << 10, UNITS_BELIEVED = 1 << 16, WRITERS_BELIEVED = 1 << 14 };

uint64_t trace_activity(struct target *target)
{
    const struct wake_header *header = trace_of(target)->image.header;
    return header->clock_current + header->active_ns;
}

bool trace_has_backlog(struct target *target)
{
    return trace_of(target)->position.chunks_left != 0;
}

uint32_t trace_stream_count(struct target *target)
{
    return wake_writers_used(&trace_of(target)->image) + 1;
}

void trace_release_pages(struct target *target)
{
    struct trace *trace = trace_of(target);
    struct wake_image *image = &trace->image;
    size_t kept = wake_round_up(WAKE_HEADERS_SIZE, (size_t)getpagesize());
    if ((uint64_t)wake_units_used(image) * image->geometry.unit_size <= SMALL_POOL ||
        trace->mapped_size <= kept)
        return;
    madvise((char *)image->header + kept, trace->mapped_size - kept, MADV_DONTNEED);
    struct trace_position *position = &trace->position;
    if (position->chunks_left)
        return;
    free(position->pending);
    free(position->backlog);
    position->pending = position->backlog = NULL;
    position->pending_count = position->pending_capacity = position->backlog_capacity = 0;
}

/* On tmpfs, reading a hole through a mapping fills it. */
bool trace_claims_too_much(struct target *target)
{
    const struct trace *trace = trace_of(target);
    uint64_t units = trace->image.header->units_used, writers = wake_writers_used(&trace->image);
    struct stat file;
    return (units > UNITS_BELIEVED || writers > WRITERS_BELIEVED) && fstat(trace->fd, &file) == 0 &&
           units * sizeof(struct wake_unit) + writers * sizeof(struct wake_writer) >
               (uint64_t)file.st_blocks * 512;
}
