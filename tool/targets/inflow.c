#include "tool/targets/inflow.h"

#include <archive.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/os/new_file.h"
#include "tool/system/scratch.h"

enum { BLOCK = 128 * 1024, PAGE = 4096, PAUSE_MS = 200, LONG_SILENCE_MS = 2000 };
static const uint64_t default_size_max = UINT64_C(1) << 40;

static bool speaks_within(const struct inflow *inflow, int ms)
{
    return inflow->fd < 0 || poll(&(struct pollfd){.fd = inflow->fd, .events = POLLIN}, 1, ms) != 0;
}

void inflow_set_damage(struct inflow *inflow, const char *why)
{
    if (!*inflow->damage)
        snprintf(inflow->damage, sizeof inflow->damage, "%s", why ? why : "it is malformed");
    inflow->has_ended = true;
}

static size_t read_source(struct inflow *inflow, void *bytes, size_t size)
{
    if (inflow->has_ended)
        return 0;
    if (inflow->says_if_it_waits && !speaks_within(inflow, LONG_SILENCE_MS)) {
        inflow->says_if_it_waits = false;
        report(STATUS_DONE,
               "%s: waiting for the pipe to close; only an uncompressed kernel log is shown as it "
               "comes, with -f",
               inflow->name);
    }
    ssize_t got = inflow->fd >= 0 ? read(inflow->fd, bytes, size)
                                  : archive_read_data(inflow->pack, bytes, size);
    if (got < 0)
        inflow_set_damage(inflow,
                          inflow->fd >= 0 ? strerror(errno) : archive_error_string(inflow->pack));
    inflow->source_failed = got < 0;
    inflow->has_ended = got <= 0;
    return got > 0 ? (size_t)got : 0;
}

void inflow_look_ahead(struct inflow *inflow, bool may_pause)
{
    inflow->head_length -= inflow->head_taken;
    memmove(inflow->head, inflow->head + inflow->head_taken, inflow->head_length);
    inflow->head_taken = 0;
    while (inflow->head_length < sizeof inflow->head && !inflow->has_ended) {
        inflow->head_length += read_source(inflow, inflow->head + inflow->head_length,
                                           sizeof inflow->head - inflow->head_length);
        if (may_pause && !speaks_within(inflow, PAUSE_MS))
            break;
    }
}

size_t inflow_read(struct inflow *inflow, void *bytes, size_t size)
{
    size_t ahead = inflow->head_length - inflow->head_taken;
    if (!ahead)
        return read_source(inflow, bytes, size);
    size = size < ahead ? size : ahead;
    memcpy(bytes, inflow->head + inflow->head_taken, size);
    inflow->head_taken += size;
    return size;
}

struct scratch_copy {
    struct inflow *inflow;
    const struct target_kind *kind;
    int fd;
    uint64_t size, zeros; /* the zeros at its end */
    unsigned char block[BLOCK];
};

static bool refuse_folder(const struct scratch_copy *copy, const char *why)
{
    report(STATUS_REFUSED, "%s: cannot keep a copy in %s: %s; TMPDIR names another folder",
           copy->inflow->name, scratch_folder(), why);
    return false;
}

/* Others need the folder too. So all copies together take no more of it than they leave free. */
static bool write_out(struct scratch_copy *copy, size_t from, size_t to)
{
    static uint64_t taken;
    struct wake_file_system folder;
    if (from == to)
        return true;
    taken += to - from;
    if (wake_file_system_of(copy->fd, &folder) && taken + (to - from) > folder.available)
        return refuse_folder(copy, "it would take over half of the free space");
    while (from < to) {
        ssize_t done = pwrite(copy->fd, copy->block + from, to - from, (off_t)(copy->size + from));
        if (done <= 0)
            return refuse_folder(copy, strerror(errno));
        from += (size_t)done;
    }
    return true;
}

/* Most of a core or a trace is zeros, which become holes. */
static bool write_block(struct scratch_copy *copy, size_t size)
{
    static const unsigned char zeros[PAGE];
    size_t from = 0;
    for (size_t at = 0, piece = 0; at < size; at += piece) {
        piece = size - at < PAGE ? size - at : PAGE;
        if (memcmp(copy->block + at, zeros, piece) != 0) {
            copy->zeros = 0;
            continue;
        }
        if (!write_out(copy, from, at))
            return false;
        copy->zeros += piece;
        from = at + piece;
    }
    bool written = write_out(copy, from, size);
    copy->size += size;
    return written;
}

static bool is_within_limits(const struct scratch_copy *copy)
{
    const struct target_kind *kind = copy->kind;
    uint64_t size_max = kind->size_max ? kind->size_max : default_size_max;
    if (copy->size > size_max)
        report(STATUS_REFUSED,
               "%s: is over %" PRIu64 " GiB, the limit for %s that is piped or packed",
               copy->inflow->name, size_max >> 30, kind->noun);
    else if (kind->zeros_max && copy->zeros > kind->zeros_max)
        report(STATUS_REFUSED, "%s: begins as %s, but then has over %" PRIu64 " MiB of zeros",
               copy->inflow->name, kind->noun, kind->zeros_max >> 20);
    else
        return true;
    return false;
}

static bool set_length(const struct scratch_copy *copy)
{
    return ftruncate(copy->fd, (off_t)copy->size) == 0 || refuse_folder(copy, strerror(errno));
}

/* Blocks start small, so that none goes past an end that the file has yet to state. */
static bool copy_all(struct scratch_copy *copy)
{
    for (uint64_t stated = 0; !stated || copy->size < stated;) {
        uint64_t wanted = stated ? stated - copy->size : copy->size > PAGE ? copy->size : PAGE;
        size_t size = inflow_read(copy->inflow, copy->block, wanted < BLOCK ? wanted : BLOCK);
        if (!size)
            break;
        if (!write_block(copy, size) || !is_within_limits(copy))
            return false;
        if (!stated && copy->kind->stated_size && set_length(copy))
            stated = copy->kind->stated_size(copy->fd);
    }
    return set_length(copy);
}

int inflow_copy(struct inflow *inflow, const struct target_kind *kind, struct timespec modified)
{
    int reader = -1;
    struct scratch_copy *copy = must_allocate(1, sizeof *copy);
    copy->inflow = inflow;
    copy->kind = kind;
    copy->fd = scratch_open(&reader);
    if (copy->fd < 0) {
        refuse_folder(copy, strerror(errno));
    } else {
        if (!copy_all(copy)) {
            close(reader);
            reader = -1;
        }
        futimens(copy->fd, (struct timespec[]){modified, modified});
        close(copy->fd);
    }
    free(copy);
    return reader;
}
