/* A copy of an ended trace that reads as the trace does. */
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/format/usage.h"
#include "lib/os/file.h"
#include "tool/sources/trace/private.h"

enum { COPY_PAGE = 4096 };

/* Holes stay holes, and so do the pages that a core dump has filled with zeros. */
static int copy_pages(int from, int to, int64_t size, uint64_t *bytes)
{
    static const char zeros[COPY_PAGE];
    char page[COPY_PAGE];
    for (int64_t at = 0; (at = wake_file_next_data(from, at)) >= 0 && at < size; at += COPY_PAGE) {
        ssize_t got = pread(from, page, sizeof page, at);
        if (got <= 0)
            return got ? errno : EIO;
        if (memcmp(page, zeros, (size_t)got) == 0)
            continue;
        errno = ENOSPC;
        if (pwrite(to, page, (size_t)got, at) != got)
            return errno;
        *bytes += COPY_PAGE;
    }
    return ftruncate(to, size) == 0 ? 0 : errno;
}

static bool punch(struct wake_image *image, uint64_t from, uint64_t to)
{
    return wake_file_punch(image->fd, (int64_t)from, (int64_t)to);
}

int trace_copy(struct target *target, int fd, uint64_t whole_up_to, uint64_t thin_to)
{
    struct trace *trace = trace_of(target);
    uint64_t bytes = 0;
    int from = trace->fd >= 0 ? dup(trace->fd) : trace_reopen(trace, false);
    int error = from < 0 ? errno : copy_pages(from, fd, (int64_t)trace->mapped_size, &bytes);
    close(from);
    if (error || trace->image.is_format_1)
        return error;
    struct wake_image copy = trace->image;
    copy.header = mmap(NULL, trace->mapped_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (copy.header == MAP_FAILED)
        return errno;
    copy.fd = fd;
    /* Or nothing would tell that the copy has ended: see lib/format/life.h. */
    wake_extra(&copy)->unended = 0;
    if (bytes > whole_up_to && !target->damaged)
        wake_trace_thin(&copy, thin_to, punch);
    munmap(copy.header, trace->mapped_size);
    return 0;
}
