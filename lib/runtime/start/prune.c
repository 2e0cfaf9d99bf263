/*
 * Every start prunes, so a start must not open every file. The first pruner to find that a trace
 * has ended leaves its verdict in the file's modification time:
 *
 *   the last sign of life, to 100 microseconds | a check of that time and the inode | clean exit
 *
 * and sets the access time one second later, since the check alone is met by chance now and then.
 * Later ones need only a stat. A stamp is a hint: a file is opened and judged again before it goes.
 */
#include "lib/runtime/start/prune.h"

#include <errno.h>

#include "lib/base/hash.h"
#include "lib/format/clock.h"
#include "lib/format/folder.h"
#include "lib/format/life.h"
#include "lib/format/members.h"
#include "lib/os/new_file.h"
#include "lib/os/process.h"
#include "lib/os/text.h"

enum {
    PRUNE_FILES_MAX = 64,
    PRUNE_BYTES_MAX = 32 << 20,
    PRUNE_STAMP_NS = 100000,
    PRUNE_ABANDONED_SECONDS = 60,
    PRUNE_PAGE = 4096,
    PRUNE_SCAN = 16 * PRUNE_PAGE,
};

/* In the order in which they go. One that is over the cap by itself would go anyway, so it does not
 * take the others with it. */
enum prune_rank { PRUNE_OVERSIZED, PRUNE_CLEAN, PRUNE_DEATH, PRUNE_NEWEST_DEATH, PRUNE_RANKS };

struct prune_trace {
    const char *name;
    uint64_t active_ns, bytes;
    uint32_t program; /* a hash of its name */
    enum prune_rank rank;
};

static uint64_t prune_stamp(const struct wake_file_status *status, uint64_t ns, bool clean)
{
    uint64_t step = ns / PRUNE_STAMP_NS;
    uint64_t check = wake_hash_word(step, status->inode) % (PRUNE_STAMP_NS / 2);
    return step * PRUNE_STAMP_NS + check * 2 + clean;
}

static bool prune_is_stamped(const struct wake_file_status *status)
{
    uint64_t ns = status->modified_ns;
    return ns == prune_stamp(status, ns, ns & 1) && status->accessed_ns == ns + WAKE_NS_PER_S;
}

/* Returns a descriptor with the header read, or a negative errno if it is no ended trace. */
static int prune_open_ended(int folder, const char *name, bool writable, struct wake_header *header)
{
    memset(header, 0, sizeof *header);
    int fd = wake_folder_open_file(folder, name, writable);
    if (fd < 0)
        return fd;
    if (wake_file_life(fd) == WAKE_LIFE_ENDED &&
        wake_file_read_at(fd, header, sizeof *header, 0) > 0 &&
        wake_is_trace_magic(header->identity.magic))
        return fd;
    wake_file_close(fd);
    return -EBUSY;
}

/* A core dump reads every page, and on tmpfs that fills it. The last notes are otherwise a hole. */
static bool prune_was_dumped(int fd, const struct wake_geometry *geometry)
{
    int64_t probe = (int64_t)(geometry->heap - 2 * (uint64_t)geometry->page_size);
    return probe > 0 && wake_file_next_data(fd, probe) == probe;
}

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

/* Stamps an ended trace, and brings `status` up to date even where the stamp does not stick. */
static bool prune_judge(int folder, const char *name, struct wake_file_status *status)
{
    struct wake_header header;
    int fd = prune_open_ended(folder, name, status->writable, &header);
    if (fd < 0)
        return false;
    uint64_t ns = status->modified_ns;
    bool clean = false;
    if (header.identity.version <= WAKE_TRACE_VERSION) {
        uint64_t active_ns = header.active_ns;
        uint64_t now = wake_wall_ns();
        ns = active_ns > header.identity.start_ns ? active_ns : header.identity.start_ns;
        ns = ns < now ? ns : now;
        clean = header.clean_exit != 0;
        struct wake_head head;
        if (wake_head_read(fd, &head) && head.extra.run_id) {
            const struct wake_member *member =
                wake_main_member(head.extra.members, WAKE_MEMBER_SLOTS);
            clean = member && member->flags & WAKE_MEMBER_EXITED;
        }
        if (prune_was_dumped(fd, &header.identity.geometry)) {
            prune_punch_zero_pages(fd);
            wake_file_status(fd, status);
        }
    }
    status->modified_ns = prune_stamp(status, ns, clean);
    status->accessed_ns = status->modified_ns + WAKE_NS_PER_S;
    wake_file_set_times(fd, status->accessed_ns, status->modified_ns);
    wake_file_close(fd);
    return true;
}

/* The NAME of NAME-PID-RANDOM.wake, which is the name in its identity. */
static uint32_t prune_program_of(const char *name, size_t length)
{
    for (int field = 0; field < 2; field++) {
        const char *dash = wake_find_last(name, '-', length);
        length = dash ? (size_t)(dash - name) : length;
    }
    return (uint32_t)wake_hash_bytes(0, name, length);
}

/* What a program that was killed while it made its trace has left. */
static void prune_abandoned(int folder, const char *name, uint32_t user)
{
    struct wake_file_status status;
    if (wake_file_status_in(folder, name, user, &status) &&
        (int64_t)(wake_wall_ns() - status.modified_ns) >
            PRUNE_ABANDONED_SECONDS * (int64_t)WAKE_NS_PER_S)
        wake_folder_remove(folder, name);
}

static void prune_consider(int folder, const char *name, uint32_t user, struct wake_buffer *traces)
{
    size_t length = strlen(name);
    size_t suffix = strlen(WAKE_TRACE_SUFFIX);
    struct wake_file_status status;
    if (strncmp(name, WAKE_UNPUBLISHED_PREFIX, strlen(WAKE_UNPUBLISHED_PREFIX)) == 0)
        prune_abandoned(folder, name, user);
    if (length <= suffix || strcmp(name + length - suffix, WAKE_TRACE_SUFFIX) != 0 ||
        !wake_file_status_in(folder, name, user, &status) ||
        !(prune_is_stamped(&status) || prune_judge(folder, name, &status)))
        return;
    struct prune_trace trace = {
        .name = name,
        .active_ns = status.modified_ns,
        .bytes = status.bytes_used,
        .program = prune_program_of(name, length),
        .rank = status.modified_ns & 1 ? PRUNE_CLEAN : PRUNE_DEATH,
    };
    if (trace.bytes > PRUNE_BYTES_MAX)
        trace.rank = PRUNE_OVERSIZED;
    wake_buffer_add(traces, &trace, sizeof trace);
}

/* Oldest first. A Shell sort, since qsort may allocate. */
static void prune_sort(struct prune_trace *traces, size_t count)
{
    for (size_t gap = count; gap > 1;) {
        gap = gap / 3 + 1 < gap ? gap / 3 + 1 : 1;
        for (size_t next = gap; next < count; next++) {
            struct prune_trace moved = traces[next];
            size_t at = next;
            for (; at >= gap && traces[at - gap].active_ns > moved.active_ns; at -= gap)
                traces[at] = traces[at - gap];
            traces[at] = moved;
        }
    }
}

static bool prune_died_again(const struct prune_trace *trace, const struct prune_trace *end)
{
    for (const struct prune_trace *later = trace + 1; later < end; later++)
        if (later->rank == PRUNE_DEATH && later->program == trace->program)
            return true;
    return false;
}

/* Whether it no longer counts: another pruner may have been first, or the stamp was chance. */
static bool prune_remove(int folder, const char *name)
{
    struct wake_header header;
    int fd = prune_open_ended(folder, name, false, &header);
    if (fd < 0)
        return fd == -ENOENT || fd == -EBUSY;
    wake_file_close(fd);
    int error = wake_folder_remove(folder, name);
    return !error || error == -ENOENT;
}

static void prune_to_cap(int folder, struct prune_trace *traces, size_t count)
{
    struct prune_trace *end = traces + count;
    uint64_t bytes = 0;
    for (const struct prune_trace *trace = traces; trace < end; trace++)
        bytes += trace->bytes;
    prune_sort(traces, count);
    for (enum prune_rank rank = PRUNE_OVERSIZED; rank < PRUNE_RANKS; rank++) {
        for (struct prune_trace *trace = traces; trace < end; trace++) {
            if (count <= PRUNE_FILES_MAX && bytes <= PRUNE_BYTES_MAX)
                return;
            if (trace->rank != rank)
                continue;
            if (rank == PRUNE_DEATH && !prune_died_again(trace, end)) {
                trace->rank = PRUNE_NEWEST_DEATH;
            } else if (prune_remove(folder, trace->name)) {
                count--;
                bytes -= trace->bytes;
            }
        }
    }
}

void wake_prune(int folder)
{
    /* A full folder usually fits, which saves two mappings. */
    char name_room[3072];
    struct prune_trace trace_room[PRUNE_FILES_MAX + 8];
    WAKE_SCOPED_BUFFER names = WAKE_BUFFER_IN(name_room);
    WAKE_SCOPED_BUFFER traces = WAKE_BUFFER_IN(trace_room);
    uint32_t user = wake_own_user();
    wake_folder_list(folder, &names);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1)
        prune_consider(folder, names.data + at, user, &traces);
    if (traces.length)
        prune_to_cap(folder, (struct prune_trace *)(void *)traces.data,
                     traces.length / sizeof(struct prune_trace));
}
