#include "lib/format/image.h"

#include <string.h>

#include "lib/base/hash.h"
#include "lib/os/memory.h"

enum {
    UNIT_SIZE_MIN = 512,
    UNIT_SIZE_MAX = 1 << 20,
    UNIT_COUNT_MIN = 128,
    UNIT_COUNT_MAX = 1 << 18, /* units grow once there would be more */
    WRITER_COUNT_MAX = 65472,
    HISTORY_COUNT_MIN = 1024,
    HISTORY_COUNT_MAX = 65536,
    FRONT_HEAP_SIZE = 1 << 20,
    FRONT_HEAP_SMALL = 128 * 1024, /* beside a pool of 1M or less, to fit the limit of mlockall */
};

static void lay_out(struct wake_geometry *geometry, uint64_t pool_size, uint64_t front,
                    uint64_t back)
{
    uint64_t page = geometry->page_size;
    uint32_t unit = UNIT_SIZE_MIN;
    while (unit < UNIT_SIZE_MAX && pool_size / unit > UNIT_COUNT_MAX)
        unit *= 2;
    uint32_t count = (uint32_t)(pool_size / unit);
    count = pool_size && count < UNIT_COUNT_MIN ? UNIT_COUNT_MIN : count;
    geometry->unit_size = unit;
    geometry->unit_count = count;
    geometry->unit_entry_size = sizeof(struct wake_unit);
    geometry->writer_count = count < WRITER_COUNT_MAX ? count : WRITER_COUNT_MAX;

    uint64_t histories = count && count < HISTORY_COUNT_MIN ? HISTORY_COUNT_MIN : count;
    histories = histories < HISTORY_COUNT_MAX ? histories : HISTORY_COUNT_MAX;
    geometry->writers = WAKE_HEADERS_SIZE;
    geometry->notices = wake_round_up(
        wake_histories_offset(geometry) + histories * sizeof(struct wake_site_history), page);
    geometry->notice_count = front < FRONT_HEAP_SMALL ? WAKE_NOTICE_SLOTS / 64 : WAKE_NOTICE_SLOTS;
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
    const uint64_t least = (uint64_t)UNIT_COUNT_MIN * UNIT_SIZE_MIN;
    uint64_t front = pool_size > FRONT_HEAP_SIZE ? FRONT_HEAP_SIZE : FRONT_HEAP_SMALL;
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
    return g->file_size < WAKE_FILE_SIZE_LIMIT && g->pool <= g->file_size && g->heap <= g->pool &&
           g->notices <= g->heap && g->writers <= g->notices &&
           g->writers >= (version == 1 ? sizeof(struct wake_header) : WAKE_HEADERS_SIZE) &&
           (g->writers | g->notices | g->heap | g->pool | g->unit_size) % 64 == 0 &&
           g->writer_count <= WRITER_COUNT_MAX &&
           g->writer_count * sizeof(struct wake_writer) <= g->notices - g->writers &&
           g->notice_count &&
           g->notice_count * sizeof(struct wake_stored_notice) <= g->heap - g->notices &&
           g->unit_entry_size == (version == 1 ? 0 : sizeof(struct wake_unit)) &&
           g->unit_size >= UNIT_SIZE_MIN && g->unit_size <= UNIT_SIZE_MAX &&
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
