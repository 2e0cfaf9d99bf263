#include "lib/format/usage.h"

#include "lib/format/pool_parts.h"
#include "lib/format/thin.h"

enum { USAGE_PAGE = 4096 };

static uint64_t usage_pages(uint64_t from, uint64_t to)
{
    return from < to ? wake_round_up(to - from, USAGE_PAGE) : 0;
}

static uint64_t usage_least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

uint64_t wake_bytes_written(const struct wake_header *header, const struct wake_header_extra *extra)
{
    const struct wake_geometry *geometry = &header->identity.geometry;
    if (extra->thinned_bytes)
        return extra->thinned_bytes;
    uint64_t units = usage_least(header->units_used,
                                 extra->part_count ? WAKE_POOL_UNITS_MAX : geometry->unit_count);
    uint64_t notices = usage_least(header->notice_count, geometry->notice_count);
    uint64_t top = header->heap_top;
    return WAKE_HEADERS_SIZE + USAGE_PAGE /* the spare one */ +
           usage_pages(0, header->writers_used * sizeof(struct wake_writer)) +
           usage_pages(0, notices * sizeof(struct wake_stored_notice)) +
           usage_pages(geometry->heap, usage_least(top, geometry->pool)) +
           usage_pages(wake_pool_end(geometry), top) + usage_pages(0, units * geometry->unit_size) +
           usage_pages(0, units * geometry->unit_entry_size);
}

uint64_t wake_bytes_used(const struct wake_header *header, const struct wake_header_extra *extra,
                         uint64_t allocated)
{
    bool counts_holes = allocated >= header->identity.geometry.file_size;
    return counts_holes ? usage_least(allocated, wake_bytes_written(header, extra)) : allocated;
}

struct usage_thinning {
    struct wake_image *image;
    bool (*discard)(struct wake_image *image, uint64_t from, uint64_t to);
    uint64_t freed;
};

static void usage_discard(void *context, uint64_t from, uint64_t to)
{
    struct usage_thinning *thinning = context;
    if (thinning->discard(thinning->image, from, to))
        thinning->freed += to - from;
}

void wake_trace_thin(struct wake_image *image, uint64_t bytes,
                     bool (*discard)(struct wake_image *image, uint64_t from, uint64_t to))
{
    struct usage_thinning thinning = {image, discard, 0};
    uint64_t before = wake_bytes_written(image->header, wake_extra(image));
    wake_pool_thin(image, bytes, usage_discard, &thinning);
    wake_extra(image)->thinned_bytes = before - usage_least(thinning.freed, before - USAGE_PAGE);
}
