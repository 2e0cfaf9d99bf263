#include "lib/runtime/prune/trace_file.h"

#include "lib/format/chunk.h"
#include "lib/format/ending.h"
#include "lib/format/folder.h"
#include "lib/format/recorder.h"
#include "lib/format/thin.h"
#include "lib/format/usage.h"
#include "lib/os/clock.h"
#include "lib/os/mapping.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"

enum {
    PRUNE_SILENT_SECONDS = 3600,
    PRUNE_PAGE = 4096,
    PRUNE_SCAN = 16 * PRUNE_PAGE,
    PRUNE_COMMITTED_AHEAD = 1 << 20, /* more than a program takes before it needs it */
};

/* Goes by what the pages hold and not by the header, so that no byte of the file changes. */
static void prune_punch_zero_pages(int fd)
{
    WAKE_SCOPED_BUFFER buffer = {0};
    char *pages = wake_buffer_reserve(&buffer, PRUNE_SCAN);
    int64_t size = 0;
    for (int64_t at = 0; pages && (at = wake_file_next_data(fd, at)) >= 0; at += size) {
        size = wake_file_read_at(fd, pages, PRUNE_SCAN, at) / PRUNE_PAGE * PRUNE_PAGE;
        if (size <= 0)
            return;
        int64_t zeros = at;
        for (int64_t page = 0; page < size; page += PRUNE_PAGE) {
            if (pages[page] || memcmp(pages + page, pages + page + 1, PRUNE_PAGE - 1) != 0) {
                wake_file_punch(fd, zeros, at + page);
                zeros = at + page + PRUNE_PAGE;
            }
        }
        wake_file_punch(fd, zeros, at + size);
    }
}

/* A core dump may read every page, and on tmpfs that fills it. */
static void prune_undo_core_dump(int folder, const char *name, struct wake_trace_file *file)
{
    struct wake_file_status status;
    if (file->bytes <=
        wake_bytes_written(&file->head.header, &file->head.extra) + PRUNE_COMMITTED_AHEAD)
        return;
    int fd = wake_folder_open_file(folder, name, true);
    if (fd < 0)
        return;
    prune_punch_zero_pages(fd);
    if (wake_file_status(fd, &status))
        file->bytes = wake_bytes_used(&file->head.header, &file->head.extra, status.bytes_used);
    wake_file_close(fd);
}

/* Its program may live after all, so such a trace is never thinned. Deleting it does no harm. */
static bool prune_is_long_silent(const struct wake_trace_file *file)
{
    if (file->life != WAKE_LIFE_UNKNOWN || file->head.header.identity.version > WAKE_TRACE_VERSION)
        return false;
    struct wake_present present = wake_present_now();
    return wake_active_at(&file->head, &present) + PRUNE_SILENT_SECONDS * WAKE_NS_PER_S <
           present.wall_ns;
}

bool wake_trace_file_read(int folder, const char *name, struct wake_trace_file *file)
{
    struct wake_file_status status;
    const struct wake_header *header = &file->head.header;
    const struct wake_header_extra *extra = &file->head.extra;
    file->is_emptied = false;
    if (!wake_file_status_in(folder, name, wake_own_user(), &status))
        return false;
    int fd = wake_folder_open_file(folder, name, false);
    if (fd < 0)
        return false;
    bool is_trace = wake_file_head_read(fd, &file->head);
    file->is_emptied = !is_trace && wake_trace_is_emptied(fd, name);
    file->life = wake_life_of(fd, &header->identity, extra);
    /* It may have gone on between the first look and its end. */
    if (is_trace && file->life == WAKE_LIFE_ENDED)
        is_trace = wake_file_head_read(fd, &file->head) && wake_file_status(fd, &status);
    wake_file_close(fd);
    /* Only a later version knows the sign of life of its traces. */
    if (header->identity.version > WAKE_TRACE_VERSION)
        file->life = WAKE_LIFE_UNKNOWN;
    file->is_over = file->life == WAKE_LIFE_ENDED || prune_is_long_silent(file);
    file->bytes = wake_bytes_used(header, extra, status.bytes_used);
    /* A recorder may still have to read it, and another name means that somebody wants it. */
    file->may_thin = file->life == WAKE_LIFE_ENDED &&
                     header->identity.version == WAKE_TRACE_VERSION && !extra->thinned_bytes &&
                     status.names == 1 && !wake_recorder_is_reading(header->recorder.attached);
    if (is_trace && file->life == WAKE_LIFE_ENDED)
        prune_undo_core_dump(folder, name, file);
    return is_trace;
}

void wake_trace_file_unmap(struct wake_image *image)
{
    if (image->header)
        wake_unmap(image->header, image->size);
    if (image->fd > 0)
        wake_file_close(image->fd);
}

/* What will be touched is committed first, since a full file system would end this program. */
static bool prune_commit(struct wake_image *image, uint64_t from, uint64_t to)
{
    uint64_t page = wake_page_size();
    from = from / page * page;
    return wake_pages_commit((char *)image->header + from, to - from, page);
}

static bool prune_commit_units(struct wake_image *image)
{
    uint32_t used = wake_units_used(image);
    for (uint32_t first = 0, end = 0; first < used; first = end) {
        end = wake_part_of(image, first).end;
        end = end > first && end < used ? end : used;
        if (!prune_commit(image, wake_unit_offset(image, first),
                          wake_unit_offset(image, end - 1) + sizeof(struct wake_unit)))
            return false;
    }
    return true;
}

bool wake_trace_file_map(int folder, const char *name, struct wake_image *image)
{
    struct wake_identity identity;
    struct wake_file_status status;
    void *start = NULL;
    image->fd = wake_folder_open_file(folder, name, true);
    if (image->fd < 0 ||
        wake_file_read_at(image->fd, &identity, sizeof identity, 0) != sizeof identity ||
        wake_identity_check(&identity) != WAKE_IDENTITY_GOOD ||
        identity.version != WAKE_TRACE_VERSION || !wake_file_status(image->fd, &status) ||
        status.length < identity.geometry.file_size)
        return false;
    image->geometry = identity.geometry;
    image->size = image->first_size = status.length;
    if (wake_mapping_make(&start, image->size, image->fd, 0) != 0)
        return false;
    image->header = start;
    if (!prune_commit(image, 0, WAKE_HEADERS_SIZE))
        return false;
    wake_pool_map_parts(image);
    return prune_commit(image, identity.geometry.writers,
                        identity.geometry.writers +
                            wake_writers_used(image) * sizeof(struct wake_writer));
}

static bool prune_punch(struct wake_image *image, uint64_t from, uint64_t to)
{
    return wake_file_punch(image->fd, (int64_t)from, (int64_t)to);
}

uint64_t wake_trace_file_thin(int folder, const char *name, uint64_t bytes_before)
{
    WAKE_SCOPED_TRACE_FILE image = {0};
    struct wake_file_status status;
    if (!wake_trace_file_map(folder, name, &image) || !prune_commit_units(&image))
        return bytes_before;
    /* Where no hole can be made, thinning would lose records and gain nothing. */
    if (!wake_file_status(image.fd, &status) ||
        !prune_punch(&image, status.length, status.length + PRUNE_PAGE))
        return bytes_before;
    wake_trace_thin(&image, WAKE_THIN_DEATH_BYTES, prune_punch);
    return wake_file_status(image.fd, &status)
               ? wake_bytes_used(image.header, wake_extra(&image), status.bytes_used)
               : bytes_before;
}

uint64_t wake_trace_file_last_words(int folder, const char *name)
{
    WAKE_SCOPED_TRACE_FILE image = {0};
    if (!wake_trace_file_map(folder, name, &image))
        return 0;
    return wake_extra(&image)->last_words = wake_last_words(&image);
}
