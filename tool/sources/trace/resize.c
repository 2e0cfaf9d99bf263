/* Gives a running program a larger trace: the command's side of lib/format/pool_parts.h. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "lib/format/pool_parts.h"
#include "lib/os/new_file.h"
#include "tool/sources/trace/private.h"

enum { RESIZE_LOCK_BYTE = 7 };

static uint64_t bytes_of_part(const struct wake_geometry *geometry, uint64_t units)
{
    return wake_round_up(units * (geometry->unit_size + sizeof(struct wake_unit)),
                         geometry->page_size);
}

/* Sets how many units are to be added, which may be none. */
static enum status plan_resize(struct trace *trace, const struct resize *resize, uint32_t *added)
{
    struct wake_image *image = &trace->image;
    const char *path = trace->target.path;
    uint64_t unit = image->geometry.unit_size;
    struct wake_file_system system;
    if (trace->is_kernels)
        return report(
            STATUS_REFUSED,
            "--size %s: the kernel's trace cannot grow; load wakelog.ko again, with size=%s",
            resize->typed, resize->typed);
    wake_pool_map_parts(image);
    uint64_t wanted = resize->bytes / unit;
    uint32_t has = wake_pool_units(image);
    if (wanted < has)
        return report(STATUS_REFUSED, "--size %s: %s has %" PRIu64 "K already, and cannot shrink",
                      resize->typed, path, has * unit >> 10);
    if (wanted > WAKE_POOL_UNITS_MAX)
        return report(STATUS_REFUSED,
                      "--size %s: %s can grow to %" PRIu64 "G; for more, start the program with "
                      "WAKELOG_SIZE",
                      resize->typed, path, WAKE_POOL_UNITS_MAX * unit >> 30);
    *added = (uint32_t)wanted - has;
    if (*added && wake_extra(image)->part_count >= WAKE_POOL_PARTS)
        return report(STATUS_REFUSED, "--size %s: %s has grown %d times, which is the limit",
                      resize->typed, path, WAKE_POOL_PARTS);
    if (wake_file_system_of(trace->fd, &system) &&
        system.available < bytes_of_part(&image->geometry, *added))
        return report(STATUS_REFUSED, "--size %s: the file system of %s has only %" PRIu64 "M free",
                      resize->typed, path, system.available >> 20);
    return STATUS_DONE;
}

static enum status add_units(struct trace *trace, uint32_t added)
{
    struct wake_image *image = &trace->image;
    uint64_t grown = wake_extra(image)->grown_size;
    uint64_t offset = grown > image->geometry.file_size ? grown : image->geometry.file_size;
    uint64_t length = offset + bytes_of_part(&image->geometry, added);
    signal(SIGXFSZ, SIG_IGN);
    if (ftruncate(trace->fd, (off_t)length) != 0)
        return report(STATUS_REFUSED, "cannot lengthen %s: %s", trace->target.path,
                      strerror(errno));
    wake_extra(image)->grown_size = length;
    wake_pool_add_part(image, offset, added);
    return STATUS_DONE;
}

enum status trace_resize(struct target *target, const struct resize *resize)
{
    struct trace *trace = trace_of(target);
    struct flock lock = {.l_type = F_WRLCK, .l_start = RESIZE_LOCK_BYTE, .l_len = 1};
    uint32_t added = 0;
    if (!trace_is_running(target))
        return report(STATUS_NO_MATCH, "%s (pid %u) has ended, so its trace cannot grow",
                      target->program.name, target->program.pid);
    if (trace_check_writable(trace) != STATUS_DONE)
        return STATUS_REFUSED;
    if (fcntl(trace->fd, F_OFD_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES))
        return report(STATUS_REFUSED, "%s: another 'wakelog set --size' is at work", target->path);
    enum status status = plan_resize(trace, resize, &added);
    if (status == STATUS_DONE && added && !resize->dry_run)
        status = add_units(trace, added);
    lock.l_type = F_UNLCK;
    fcntl(trace->fd, F_OFD_SETLK, &lock);
    return status;
}
