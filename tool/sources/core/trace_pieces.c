#include "tool/sources/core/trace_pieces.h"

#include <sys/mman.h>

#include "lib/format/core_view.h"

struct pieces {
    const struct core_segment *segments, *end;
    struct wake_core_map map;
};

/* What a segment has of one part of the trace. */
struct piece {
    uint64_t offset, whole_size;
    struct byte_cursor bytes;
};

static bool begins_trace(const struct core_segment *segment, struct wake_identity *identity)
{
    struct byte_cursor rest = segment->bytes;
    return take_copy(&rest, identity, sizeof *identity) &&
           wake_identity_check(identity) != WAKE_IDENTITY_NO_TRACE;
}

static bool read_map(struct pieces *pieces, uint64_t address)
{
    for (const struct core_segment *segment = pieces->segments; segment < pieces->end; segment++) {
        struct byte_cursor bytes =
            cursor_part(segment->bytes, address - segment->address, UINT64_MAX);
        if (address >= segment->address && take_copy(&bytes, &pieces->map, sizeof pieces->map))
            return pieces->map.count <= WAKE_WINDOWS_MAX + 1;
    }
    return false;
}

/* A trace of format 1, or one whose header is damaged, is the one segment that it begins. */
static bool is_pieced(const struct wake_identity *identity)
{
    return wake_identity_check(identity) == WAKE_IDENTITY_GOOD && identity->version > 1 &&
           identity->geometry.page_size;
}

static void find_parts(struct pieces *pieces, const struct core_segment *head,
                       const struct wake_identity *identity)
{
    struct wake_core_map *map = &pieces->map;
    const struct wake_geometry *geometry = &identity->geometry;
    if (!is_pieced(identity) || !read_map(pieces, head->address + wake_spare_page(geometry)))
        map->count = 0;
    bool lists_first = map->count && map->parts[0].start == 0;
    if (!lists_first && map->count <= WAKE_WINDOWS_MAX)
        map->parts[map->count++] = (struct wake_core_part){
            head->address, 0, is_pieced(identity) ? wake_back_heap(geometry) : head->whole_size};
}

static bool piece_of(const struct core_segment *segment, const struct wake_core_part *part,
                     struct piece *piece)
{
    uint64_t skipped = part->address > segment->address ? part->address - segment->address : 0;
    uint64_t inside = segment->address + skipped - part->address;
    if (part->start >= part->end || part->end >= WAKE_FILE_SIZE_LIMIT ||
        skipped >= segment->whole_size || inside >= part->end - part->start)
        return false;
    uint64_t size = segment->whole_size - skipped;
    size = size < part->end - part->start - inside ? size : part->end - part->start - inside;
    *piece = (struct piece){part->start + inside, size, cursor_part(segment->bytes, skipped, size)};
    return true;
}

static void each_piece(const struct pieces *pieces, void (*visit)(void *, const struct piece *),
                       void *context)
{
    struct piece piece;
    for (uint64_t i = 0; i < pieces->map.count; i++)
        for (const struct core_segment *at = pieces->segments; at < pieces->end; at++)
            if (piece_of(at, &pieces->map.parts[i], &piece))
                visit(context, &piece);
}

struct extent {
    uint64_t end, first_missing, bytes;
};

static void measure_piece(void *context, const struct piece *piece)
{
    struct extent *extent = context;
    uint64_t end = piece->offset + piece->bytes.left;
    extent->bytes += piece->bytes.left;
    if (end > extent->end)
        extent->end = end;
    if (piece->bytes.left < piece->whole_size && end < extent->first_missing)
        extent->first_missing = end;
}

static void copy_piece(void *context, const struct piece *piece)
{
    if (piece->bytes.left)
        memcpy((char *)context + piece->offset, piece->bytes.next, piece->bytes.left);
}

static struct extent measure(struct pieces *pieces, const struct core_segment *head,
                             const struct wake_identity *identity)
{
    struct extent extent = {.first_missing = UINT64_MAX};
    find_parts(pieces, head, identity);
    each_piece(pieces, measure_piece, &extent);
    /* A program that has recorded nothing has no page of its pool in use. */
    if (is_pieced(identity) && extent.end < identity->geometry.pool)
        extent.end = identity->geometry.pool;
    return extent;
}

void trace_join(struct joined_trace *trace, const struct core_segment *segments, size_t count,
                const struct process_snapshot *core)
{
    /* Other views of the trace may be there too, such as its first page alone. */
    enum { VIEWS_MAX = 16, SEGMENTS_PER_RELEASE = 16 };
    struct pieces best = {0};
    struct extent most = {0};
    size_t views = 0;
    *trace = (struct joined_trace){0};
    for (size_t i = 0; i < count && views < VIEWS_MAX; i++) {
        struct wake_identity identity;
        if (i % SEGMENTS_PER_RELEASE == 0)
            snapshot_release_pages(core);
        if (!begins_trace(&segments[i], &identity))
            continue;
        struct pieces pieces = {.segments = segments, .end = segments + count};
        struct extent extent = measure(&pieces, &segments[i], &identity);
        views++;
        if (extent.bytes > most.bytes && extent.bytes <= core->file_size) {
            best = pieces;
            most = extent;
        }
    }
    void *bytes = mmap(NULL, most.end, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bytes == MAP_FAILED)
        return;
    each_piece(&best, copy_piece, bytes);
    trace->is_cut = most.first_missing != UINT64_MAX;
    trace->mapped_size = most.end;
    trace->bytes =
        (struct byte_cursor){.next = bytes, .left = trace->is_cut ? most.first_missing : most.end};
}

void joined_trace_free(struct joined_trace *trace)
{
    if (trace->mapped_size)
        munmap((void *)trace->bytes.next, trace->mapped_size);
}
