#include "lib/format/image.h"

#include <string.h>

#include "lib/base/hash.h"
#include "lib/os/file.h"
#include "lib/os/mapping.h"
#include "lib/os/memory.h"

enum {
    CHUNK_SIZE_MIN = 4096,
    CHUNK_SIZE_MAX = 65536,
    CHUNK_COUNT_MIN = 16,
    CHUNK_COUNT_AIM = 4096, /* chunks grow once there would be more */
    WRITER_COUNT_MAX = 32768,
    FRONT_HEAP_SIZE = 1 << 20,
    REACH_SLACK = 1 << 20,
};

static void lay_out(struct wake_geometry *geometry, uint64_t pool_size, uint64_t front,
                    uint64_t back)
{
    uint64_t page = geometry->page_size;
    uint32_t chunk = CHUNK_SIZE_MIN;
    while (chunk < CHUNK_SIZE_MAX && pool_size / chunk > CHUNK_COUNT_AIM)
        chunk *= 2;
    uint32_t count = (uint32_t)(pool_size / chunk);
    geometry->chunk_size = chunk;
    geometry->chunk_count = pool_size && count < CHUNK_COUNT_MIN ? CHUNK_COUNT_MIN : count;
    geometry->writer_count =
        geometry->chunk_count < WRITER_COUNT_MAX ? geometry->chunk_count : WRITER_COUNT_MAX;

    uint64_t writers_size = geometry->writer_count * sizeof(struct wake_writer);
    geometry->writers = WAKE_HEADERS_SIZE;
    geometry->notices = wake_round_up(geometry->writers + writers_size, page);
    geometry->notice_count = front < FRONT_HEAP_SIZE ? WAKE_NOTICE_SLOTS / 64 : WAKE_NOTICE_SLOTS;
    geometry->heap =
        wake_round_up(
            geometry->notices + geometry->notice_count * sizeof(struct wake_stored_notice), page) +
        page;
    geometry->pool = geometry->heap + wake_round_up(front, page);
    geometry->file_size = wake_round_up(wake_pool_end(geometry) + back, page);
}

bool wake_geometry_plan(struct wake_geometry *geometry, uint64_t pool_size, uint64_t heap_size,
                        uint64_t size_limit)
{
    const uint64_t least = (uint64_t)CHUNK_COUNT_MIN * CHUNK_SIZE_MIN;
    uint64_t front = FRONT_HEAP_SIZE;
    *geometry = (struct wake_geometry){.page_size = wake_page_size()};
    for (;;) {
        lay_out(geometry, pool_size, front, heap_size);
        if (geometry->file_size <= size_limit)
            return true;
        if (heap_size > pool_size / 4 || (heap_size && front <= least))
            heap_size /= 2;
        else if (pool_size > least && (pool_size > front || front <= least))
            pool_size -= pool_size / 4;
        else if (front > least / 4)
            front /= 2;
        else
            return false;
    }
}

static uint64_t identity_checksum(const struct wake_identity *identity)
{
    size_t start = offsetof(struct wake_identity, geometry);
    return wake_hash_bytes(0, (const char *)identity + start, sizeof *identity - start);
}

bool wake_is_trace_magic(const void *bytes)
{
    return memcmp(bytes, WAKE_TRACE_MAGIC, WAKE_MAGIC_SIZE) == 0 ||
           memcmp(bytes, WAKE_FORMAT_1_MAGIC, WAKE_MAGIC_SIZE) == 0;
}

void wake_identity_seal(struct wake_identity *identity)
{
    memcpy(identity->magic, WAKE_TRACE_MAGIC, sizeof identity->magic);
    identity->version = WAKE_TRACE_VERSION;
    identity->checksum = identity_checksum(identity);
}

static bool geometry_is_sound(const struct wake_geometry *g, uint32_t version)
{
    return g->file_size < UINT64_C(1) << 46 && g->pool <= g->file_size && g->heap <= g->pool &&
           g->notices <= g->heap && g->writers <= g->notices &&
           g->writers >= (version == 1 ? sizeof(struct wake_header) : WAKE_HEADERS_SIZE) &&
           (g->writers | g->notices | g->heap | g->pool | g->chunk_size) % 64 == 0 &&
           g->writer_count <= WRITER_COUNT_MAX &&
           g->writer_count * sizeof(struct wake_writer) <= g->notices - g->writers &&
           g->notice_count &&
           g->notice_count * sizeof(struct wake_stored_notice) <= g->heap - g->notices &&
           g->chunk_size >= CHUNK_SIZE_MIN && g->chunk_size <= CHUNK_SIZE_MAX &&
           wake_pool_end(g) <= g->file_size;
}

enum wake_identity_verdict wake_identity_check(const struct wake_identity *identity)
{
    if (!wake_is_trace_magic(identity->magic))
        return WAKE_IDENTITY_NO_TRACE;
    if (identity->version > WAKE_TRACE_VERSION || identity->features)
        return WAKE_IDENTITY_NEWER;
    bool has_first_magic = memcmp(identity->magic, WAKE_FORMAT_1_MAGIC, WAKE_MAGIC_SIZE) == 0;
    bool whole = identity->version && has_first_magic == (identity->version == 1) &&
                 identity->checksum == identity_checksum(identity) &&
                 geometry_is_sound(&identity->geometry, identity->version) &&
                 identity->build_id_length <= sizeof identity->build_id &&
                 memchr(identity->name, 0, sizeof identity->name) &&
                 memchr(identity->host, 0, sizeof identity->host) &&
                 memchr(identity->executable, 0, sizeof identity->executable);
    return whole ? WAKE_IDENTITY_GOOD : WAKE_IDENTITY_DAMAGED;
}

/* The slack lets a core hold what other processes of the family have added since. */
static bool reach_further(struct wake_image *image, uint64_t end)
{
    uint64_t from = image->reachable;
    uint64_t to = wake_round_up(end + REACH_SLACK, image->geometry.page_size);
    to = to < image->size ? to : image->size;
    if (to <= from)
        return true;
    if (!wake_mapping_open((char *)image->header, image->core_view, from, to))
        return false;
    atomic_compare_exchange_strong(&image->reachable, &from, to);
    return true;
}

void *wake_image_at(struct wake_image *image, uint64_t offset, uint64_t size)
{
    if (offset % 8 || offset > image->size || size > image->size - offset)
        return NULL;
    if (offset + size > image->reachable && !reach_further(image, offset + size))
        return NULL;
    return (char *)image->header + offset;
}

bool wake_image_commit(struct wake_image *image, uint64_t offset, uint64_t size)
{
    uint64_t page = image->geometry.page_size;
    if (!page)
        return false;
    uint64_t first = offset / page * page;
    uint64_t length = wake_round_up(offset + size, page) - first;
    char *start = wake_image_at(image, first, length);
    return start && wake_pages_commit(start, length, page);
}

bool wake_image_write(struct wake_image *image, uint64_t offset, const void *bytes, uint64_t size)
{
    void *place = wake_image_at(image, offset, size);
    /* Half the cost, since the kernel neither clears nor maps the pages. */
    if (place && image->fd)
        return wake_file_write_at(image->fd, bytes, size, (int64_t)offset);
    if (!place || !wake_image_commit(image, offset, size))
        return false;
    memcpy(place, bytes, size);
    return true;
}

uint64_t wake_image_reserve(struct wake_image *image, uint64_t size, uint64_t alignment)
{
    const struct wake_geometry *geometry = &image->geometry;
    uint64_t top = image->header->heap_top;
    uint64_t offset = 0;
    if (size > image->size)
        return 0;
    do {
        if (top > image->size)
            return 0;
        offset = wake_round_up(top > geometry->heap ? top : geometry->heap, alignment);
        if (offset + size > geometry->pool && offset < wake_pool_end(geometry))
            offset = wake_round_up(wake_pool_end(geometry), alignment);
        if (offset + size > image->size)
            return 0;
    } while (!atomic_compare_exchange_weak(&image->header->heap_top, &top, offset + size));
    return offset;
}

uint64_t wake_image_allocate(struct wake_image *image, uint64_t size, uint64_t alignment)
{
    uint64_t offset = wake_image_reserve(image, size, alignment);
    return offset && wake_image_commit(image, offset, size) ? offset : 0;
}
