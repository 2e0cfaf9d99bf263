/* Opens a trace, in a file or in memory, and checks what it says about itself. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/format/chunk.h"
#include "lib/format/folder.h"
#include "lib/format/image_windows.h"
#include "lib/format/recorder.h"
#include "lib/os/file.h"
#include "tool/base/interrupt.h"
#include "tool/sources/trace/private.h"

enum { DESCRIPTORS_KEPT_FREE = 8 };

static enum status check_identity(struct trace *trace, const void *bytes, size_t size)
{
    const char *path = trace->target.path;
    struct wake_identity *identity = &trace->identity;
    memcpy(identity, bytes, size < sizeof *identity ? size : sizeof *identity);
    enum wake_identity_verdict verdict = wake_identity_check(identity);
    /* Its exit has emptied it since it was recognised, so it is as good as deleted. */
    if (verdict == WAKE_IDENTITY_NO_TRACE && trace->is_file && !identity->magic[0])
        return STATUS_NO_MATCH;
    if (verdict == WAKE_IDENTITY_NO_TRACE)
        return report(STATUS_REFUSED, "%s: not a trace", path);
    if (verdict == WAKE_IDENTITY_NEWER)
        return report(STATUS_REFUSED,
                      "%s: a trace of a newer format (version %u, features %#x); this wakelog "
                      "reads version %d",
                      path, identity->version, identity->features, WAKE_TRACE_VERSION);
    if (size < (identity->version == 1 ? sizeof(struct wake_header) : WAKE_HEADERS_SIZE))
        return report(STATUS_DAMAGED, "%s: damaged: cut short at byte %zu, inside its header", path,
                      size);
    if (verdict == WAKE_IDENTITY_DAMAGED)
        return report(STATUS_DAMAGED, "%s: damaged: its header, at byte 0, fails its checksum",
                      path);
    return STATUS_DONE;
}

static uint32_t count_present(uint32_t count, uint64_t start, uint64_t each, uint64_t size)
{
    uint64_t present = size > start ? (size - start) / each : 0;
    return present < count ? (uint32_t)present : count;
}

static void fit_image(struct trace *trace, const void *bytes, size_t size)
{
    struct wake_image *image = &trace->image;
    struct wake_geometry *geometry = &image->geometry;
    *geometry = trace->identity.geometry;
    image->header = (struct wake_header *)bytes;
    image->is_format_1 = trace->identity.version == 1;
    image->counter_kind = trace->identity.counter_kind;
    uint64_t grown = wake_extra(image)->grown_size;
    uint64_t whole = grown > geometry->file_size ? grown : geometry->file_size;
    image->size = image->first_size = size < whole ? size : whole;
    image->backing =
        trace->fd >= 0 && size >= geometry->file_size ? WAKE_BACKING_SHARED : WAKE_BACKING_FIXED;

    /* A core leaves out the unused end, so there only the loss of what is in use is damage. */
    wake_pool_map_parts(image);
    uint32_t used = wake_units_used(image);
    uint64_t needed = image->is_format_1 || !used
                          ? wake_chunk_offset(image, used)
                          : wake_unit_offset(image, used - 1) + sizeof(struct wake_unit);
    if (size >= geometry->file_size && size < whole &&
        (trace->fd >= 0 || used < image->header->units_used))
        report_damage(&trace->target, "the trace is cut short at byte %zu of %" PRIu64, size,
                      whole);
    if (size < geometry->file_size &&
        (trace->fd >= 0 || size < needed || size < image->header->heap_top))
        report_damage(&trace->target, "the trace is cut short at byte %zu of %" PRIu64, size,
                      geometry->file_size);
    geometry->writer_count =
        count_present(geometry->writer_count, geometry->writers, sizeof(struct wake_writer), size);
    /* A chunk counts if its header is there. */
    geometry->unit_count = count_present(geometry->unit_count, geometry->pool, geometry->unit_size,
                                         size + geometry->unit_size - sizeof(struct wake_chunk));
}

static enum status adopt_image(struct trace *trace, const void *bytes, size_t size,
                               struct target **target)
{
    const struct wake_identity *identity = &trace->identity;
    enum status status = check_identity(trace, bytes, size);
    if (status != STATUS_DONE) {
        if (trace->fd >= 0)
            munmap((void *)bytes, size);
        trace_close(&trace->target);
        return status;
    }
    fit_image(trace, bytes, size);
    trace->is_kernels = wake_extra(&trace->image)->life_sign.kind == WAKE_SIGN_KERNEL;
    trace->mapped_size = trace->fd >= 0 ? size : 0;
    trace->target.program = (struct program){
        .name = identity->name,
        .host = identity->host,
        .executable = identity->executable,
        .output = "stderr",
        .build_id = identity->build_id,
        .build_id_length = identity->build_id_length,
        .pid = identity->pid,
        .run_id = wake_extra(&trace->image)->run_id,
        .start_ns = identity->start_ns,
        .crash_setup = (unsigned)wake_extra(&trace->image)->crash_setup,
    };
    trace_is_running(&trace->target);
    trace->target.id = trace->identity.id;
    trace->target.counter_id =
        counter_id_of(wake_extra(&trace->image)->boot_id, trace->image.counter_kind);
    *target = &trace->target;
    return STATUS_DONE;
}

static struct trace *new_trace(const char *path, int fd)
{
    struct trace *trace = must_allocate(1, sizeof *trace);
    trace->target.kind = &trace_kind;
    trace->target.path = must_copy(path);
    trace->fd = fd;
    trace->is_file = fd >= 0;
    trace->next_of_run = trace->previous_of_run = trace;
    trace->write_error = EROFS;
    return trace;
}

enum status trace_open_memory(const char *path, const void *bytes, size_t size,
                              struct target **target)
{
    return adopt_image(new_trace(path, -1), bytes, size, target);
}

enum status trace_open_allocated(const char *path, void *bytes, size_t size, struct target **target)
{
    struct trace *trace = new_trace(path, -1);
    trace->allocated = bytes;
    return adopt_image(trace, bytes, size, target);
}

static void reopen_for_writing(struct trace *trace)
{
    char own_name[32];
    snprintf(own_name, sizeof own_name, "/proc/self/fd/%d", trace->fd);
    int fd = wake_file_open_to_write(trace->fd, own_name);
    if (fd == -ENOENT)
        fd = wake_file_open_to_write(trace->fd, trace->target.path);
    trace->write_error = fd < 0 ? -fd : 0;
    if (fd >= 0) {
        close(trace->fd);
        trace->fd = fd;
    }
}

static void on_lost_page(int signal)
{
    static const char message[] = "wakelog: damaged: a trace was cut short, or its file system "
                                  "failed, while it was being read\n";
    (void)signal;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(STATUS_DAMAGED);
}

int trace_reopen(const struct trace *trace, bool writable)
{
    struct stat file;
    int fd = open(trace->target.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return -1;
    bool is_same =
        fstat(fd, &file) == 0 && file.st_dev == trace->device && file.st_ino == trace->inode;
    if (is_same && !writable)
        return fd;
    int writer = is_same ? wake_file_open_to_write(fd, trace->target.path) : -1;
    close(fd);
    return writer < 0 ? -1 : writer;
}

/* A trace needs its descriptor only to be asked whether it runs, and can be opened for that. */
static void spare_descriptor(struct trace *trace)
{
    struct rlimit limit;
    if (trace->is_kernels || getrlimit(RLIMIT_NOFILE, &limit) != 0 ||
        (rlim_t)trace->fd + DESCRIPTORS_KEPT_FREE < limit.rlim_cur / 2)
        return;
    int again = trace_reopen(trace, false);
    if (again < 0)
        return;
    close(again);
    close(trace->fd);
    trace->fd = -1;
}

static enum status open_file(const char *path, int fd, bool may_write, struct target **target)
{
    struct trace *trace = new_trace(path, fd);
    struct wake_file_head head;
    struct stat status;
    void *bytes = MAP_FAILED;
    if (may_write && wake_file_head_read(fd, &head) &&
        trace_life_of(trace, fd, &head.header.identity, &head.extra) == WAKE_LIFE_RUNNING)
        reopen_for_writing(trace);
    interrupt_on_lost_page(on_lost_page);
    if (fstat(trace->fd, &status) == 0)
        bytes = mmap(NULL, (size_t)status.st_size,
                     PROT_READ | (trace->write_error ? 0 : PROT_WRITE), MAP_SHARED, trace->fd, 0);
    if (bytes != MAP_FAILED) {
        trace->device = status.st_dev;
        trace->inode = status.st_ino;
        enum status adopted = adopt_image(trace, bytes, (size_t)status.st_size, target);
        if (adopted == STATUS_DONE)
            spare_descriptor(trace);
        return adopted;
    }
    enum status refused = report(STATUS_REFUSED, "%s: %s", path, strerror(errno));
    trace_close(&trace->target);
    return refused;
}

enum status trace_open_file(const char *path, int fd, struct target **target)
{
    return open_file(path, fd, true, target);
}

enum status trace_open_to_look(const char *path, int fd, struct target **target)
{
    return open_file(path, fd, false, target);
}

enum status trace_check_writable(const struct trace *trace)
{
    if (trace->image.is_format_1)
        return report(STATUS_REFUSED,
                      "%s: its program runs wakelog 0.1, so it can only be read; rebuild the "
                      "program with this version",
                      trace->target.path);
    if (trace->write_error)
        return report(STATUS_REFUSED, "%s: %s", trace->target.path, strerror(trace->write_error));
    return STATUS_DONE;
}

/* The traces of a run look into each other. */
static bool run_is_read(const struct trace *trace)
{
    const struct trace *other = trace->next_of_run;
    while (other != trace && other->target.is_read)
        other = other->next_of_run;
    return other == trace;
}

void trace_rest(struct target *target)
{
    struct trace *trace = trace_of(target);
    if (!trace->mapped_size || !run_is_read(trace))
        return;
    wake_windows_unmap(&trace->image);
    munmap(trace->image.header, trace->mapped_size);
    close(trace->fd);
    trace->image = (struct wake_image){0};
    trace->mapped_size = 0;
    trace->fd = -1;
    trace_position_free(&trace->position);
    batch_free(&trace->batch);
    batch_reader_free(&trace->reader);
}

void trace_close(struct target *target)
{
    struct trace *trace = trace_of(target);
    if (trace->is_recorder)
        wake_recorder_detach(&trace->image.header->recorder);
    trace_leave_run(trace);
    wake_windows_unmap(&trace->image);
    if (trace->mapped_size)
        munmap(trace->image.header, trace->mapped_size);
    if (trace->fd >= 0)
        close(trace->fd);
    for (size_t i = 0; i < trace->block_count; i++)
        free(trace->blocks[i].held_told);
    free(trace->blocks);
    free(trace->allocated);
    site_table_free(&trace->sites);
    wake_rule_cache_free(&trace->rules);
    trace_position_free(&trace->position);
    batch_free(&trace->batch);
    batch_reader_free(&trace->reader);
    free((char *)target->path);
    free(trace);
}

const struct wake_identity *trace_identity(struct target *target)
{
    return &trace_of(target)->identity;
}

struct wake_header_extra *trace_extra(struct target *target)
{
    return wake_extra(&trace_of(target)->image);
}
