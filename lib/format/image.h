/* A trace in memory, and the one bounds check through which every offset found in it passes. */
#ifndef WAKE_FORMAT_IMAGE_H
#define WAKE_FORMAT_IMAGE_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/format/crash.h"
#include "lib/format/layout.h"

#define WAKE_FILE_SIZE_LIMIT (UINT64_C(1) << 46)

enum { WAKE_WINDOWS_MAX = 48, WAKE_PROBE_SIZE = 1280 * 1024 };

enum wake_backing {
    WAKE_BACKING_FIXED, /* bytes that are all there, as in a core */
    WAKE_BACKING_SHARED,
    WAKE_BACKING_PRIVATE,
};

/* A further mapping, of the bytes from `start` to `end`: see image_windows.h. */
struct wake_window {
    char *address;
    uint64_t start, end;
};

/* See core_view.h. */
struct wake_core_view {
    struct wake_core_map *_Atomic map; /* NULL if there is no view */
    _Atomic uint64_t changes_seen;
    uint64_t marked[WAKE_COMMITTED_RANGES];
    _Atomic bool has_all;
};

/* See pool_parts.h. It has `count` units, of which those before the unit `end` can be reached. */
struct wake_pool_part {
    char *chunks;
    uint64_t offset;
    uint32_t first, count, end;
};

struct wake_image {
    struct wake_header *header;
    struct wake_geometry geometry; /* a private, checked copy */
    _Atomic uint64_t size; /* less than the geometry says if the file was cut; more if it grew */
    uint64_t first_size;   /* what is mapped at `header`: at least up to the end of the pool */
    uint32_t counter_kind;
    bool is_format_1; /* only ever read */
    int fd;           /* of the file while it is being made; else 0 */

    enum wake_backing backing;
    _Atomic uint32_t window_count;
    _Atomic uint64_t turn; /* pid << 32 | tid of the thread that is changing the mappings */
    struct wake_window windows[WAKE_WINDOWS_MAX];
    struct wake_core_view core_view;

    _Atomic uint32_t part_count, parts_tried;
    struct wake_pool_part parts[WAKE_POOL_PARTS];
};

enum wake_identity_verdict {
    WAKE_IDENTITY_GOOD,
    WAKE_IDENTITY_NO_TRACE,
    WAKE_IDENTITY_NEWER,
    WAKE_IDENTITY_DAMAGED,
};

/* Lays out a file with `pool_size` for records, no longer than `size_limit`. False if none fits. */
bool wake_geometry_plan(struct wake_geometry *geometry, uint64_t pool_size, uint64_t heap_size,
                        uint64_t size_limit);
static inline uint64_t wake_pool_end(const struct wake_geometry *geometry)
{
    return geometry->pool +
           ((uint64_t)geometry->unit_size + geometry->unit_entry_size) * geometry->unit_count;
}

/* The site histories fill the room between the writers and the notices. */
static inline uint64_t wake_histories_offset(const struct wake_geometry *geometry)
{
    return geometry->writers + geometry->writer_count * sizeof(struct wake_writer);
}

/* All zero for format 1. */
static inline struct wake_header_extra *wake_extra(const struct wake_image *image)
{
    static struct wake_header_extra none;
    return image->is_format_1 ? &none : (struct wake_header_extra *)(void *)(image->header + 1);
}

/* Whether these WAKE_MAGIC_SIZE bytes begin a trace, of any format. */
bool wake_is_trace_magic(const void *bytes);

/* Fills in the magic, the version and the checksum. */
void wake_identity_seal(struct wake_identity *identity);
enum wake_identity_verdict wake_identity_check(const struct wake_identity *identity);

/*
 * The `size` bytes at `offset`, which must be a multiple of 8; NULL if they are not all there. Maps
 * them if need be, as far as `grown_size` in a file that was lengthened. They never move.
 */
void *wake_image_at(struct wake_image *image, uint64_t offset, uint64_t size);

/* Backs these bytes with pages now, so that a full file system is an error here and not SIGBUS. */
bool wake_image_commit(struct wake_image *image, uint64_t offset, uint64_t size);

/* Stores these bytes, which need not have been committed. */
bool wake_image_write(struct wake_image *image, uint64_t offset, const void *bytes, uint64_t size);

/* Zeroed heap that is never given back. Each returns its offset, or 0; the second commits it. */
uint64_t wake_image_reserve(struct wake_image *image, uint64_t size, uint64_t alignment);
uint64_t wake_image_allocate(struct wake_image *image, uint64_t size, uint64_t alignment);

/* The part of the heap that only the crash slots may have, and one slot's share of it. */
#define WAKE_CRASH_ROOM ((uint64_t)WAKE_CRASH_SLOTS * WAKE_CRASH_BODY_MAX)
uint64_t wake_image_reserve_for_crash(struct wake_image *image);

static inline uint64_t wake_round_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

/* Where the heap goes on behind the pool. */
static inline uint64_t wake_back_heap(const struct wake_geometry *geometry)
{
    return wake_round_up(wake_pool_end(geometry), geometry->page_size);
}

/* Behind it lie spare pages to try the file system's room with, unless the file is short. */
static inline uint64_t wake_heap_end(const struct wake_geometry *geometry)
{
    bool has_probe = geometry->file_size >= wake_pool_end(geometry) + UINT64_C(2) * WAKE_PROBE_SIZE;
    return geometry->file_size - (has_probe ? WAKE_PROBE_SIZE : 0);
}

#endif
