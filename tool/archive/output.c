#include "tool/archive/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/archive/block.h"
#include "tool/archive/parts.h"

enum { RESERVE_STEP = 1 << 20 };

/* Readers tell a growing archive from a cut one by its lock. It is as private as a trace. */
static int create_file(struct archive_file *file, const char *path, uint64_t part)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    *file = (struct archive_file){.fd = fd, .regular = true, .created = fd >= 0, .part = part};
    if (fd < 0)
        return errno;
    flock(fd, LOCK_EX);
    return 0;
}

static enum status claim_existing(struct archive_file *file, const struct archive_options *options)
{
    struct stat status;
    file->regular =
        stat(options->path, &status) != 0 || S_ISREG(status.st_mode) || S_ISBLK(status.st_mode);
    if (file->regular && !options->force)
        return report(STATUS_REFUSED, "%s exists; --force overwrites it", options->path);
    if (!file->regular && options->rotate_size)
        return report(STATUS_REFUSED, "%s is no regular file, so it cannot be rotated",
                      options->path);
    file->fd = open(options->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (file->fd < 0)
        return report(STATUS_REFUSED, "cannot open %s: %s", options->path, strerror(errno));
    if (file->regular && flock(file->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(file->fd);
        return report(STATUS_REFUSED, "%s is in use by a running recorder or program",
                      options->path);
    }
    return STATUS_DONE;
}

static int cut_back(struct archive_file *file)
{
    file->reserved = 0;
    return !file->regular || ftruncate(file->fd, (off_t)file->size) == 0 ? 0 : errno;
}

static int close_file(struct archive_file *file)
{
    int error = file->reserved ? cut_back(file) : 0;
    return close(file->fd) == 0 ? error : errno;
}

int archive_output_close(struct archive_output *output)
{
    if (output->file.created && !output->begun)
        unlink(output->options.path);
    return close_file(&output->file);
}

static int allocate(struct archive_file *file, uint64_t end)
{
    if (fallocate(file->fd, FALLOC_FL_KEEP_SIZE, (off_t)file->size, (off_t)(end - file->size)) != 0)
        return errno;
    file->reserved = end;
    return 0;
}

/* Makes sure, where the file system can tell, that these bytes and the closing blocks will fit. */
static int reserve(struct archive_file *file, size_t length)
{
    uint64_t end = file->size + length + CLOSING_ROOM;
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && end > limit.rlim_cur)
        return EFBIG;
    if (end <= file->reserved || allocate(file, end + RESERVE_STEP) == 0)
        return 0;
    int error = allocate(file, end);
    return error == ENOSPC || error == EDQUOT ? error : 0;
}

static int write_whole(struct archive_file *file, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const char *rest = (const char *)bytes + done;
        ssize_t wrote = file->regular
                            ? pwrite(file->fd, rest, length - done, (off_t)(file->size + done))
                            : write(file->fd, rest, length - done);
        int error = wrote < 0 ? errno : ENOSPC;
        if (wrote > 0) {
            done += (size_t)wrote;
        } else if (error != EINTR) {
            if (done)
                cut_back(file);
            return error;
        }
    }
    file->size += length;
    return 0;
}

static int begin_file(struct archive_file *file, uint64_t id)
{
    struct archive_header header = {
        .version = ARCHIVE_VERSION, .features = ARCHIVE_FEATURES, .id = id, .part = file->part};
    memcpy(header.magic, ARCHIVE_MAGIC, sizeof header.magic);
    header.check = archive_header_check(&header);
    int error = file->created ? 0 : cut_back(file);
    return error ? error : write_whole(file, &header, sizeof header);
}

enum status archive_output_open(struct archive_output *output,
                                const struct archive_options *options)
{
    *output = (struct archive_output){.options = *options};
    if (getrandom(&output->id, sizeof output->id, GRND_NONBLOCK) != (ssize_t)sizeof output->id)
        output->id = (uint64_t)getpid();
    if (options->rotate_size && parts_check(options->path, options->force) != STATUS_DONE)
        return STATUS_REFUSED;
    int error = create_file(&output->file, options->path, 1);
    if (error == EEXIST)
        return claim_existing(&output->file, options);
    if (error)
        return report(STATUS_REFUSED, "cannot create %s: %s", options->path, strerror(error));
    /* So that a recorder that is killed now leaves an archive. The first block tries again. */
    if (reserve(&output->file, 0) == 0)
        begin_file(&output->file, output->id);
    return STATUS_DONE;
}

static int append(struct archive_file *file, uint64_t id, struct packed_block *block)
{
    struct block_header header = block->header;
    uint64_t offset = file->size;
    header.catalog = file->catalog;
    header.records_before = file->records;
    if (header.latest_ns < file->latest_ns)
        header.latest_ns = file->latest_ns;
    block_seal(&header, id, block->bytes.data + sizeof header, block->bytes.length - sizeof header);
    memcpy(block->bytes.data, &header, sizeof header);
    int error = write_whole(file, block->bytes.data, block->bytes.length);
    if (error)
        return error;
    file->catalog = block_is_in_catalog(&header) ? offset : file->catalog;
    file->records += header.records;
    file->latest_ns = header.latest_ns;
    return 0;
}

int archive_output_append(struct archive_output *output, struct packed_block *block)
{
    struct archive_file *file = &output->file;
    if (block->header.size > BLOCK_SIZE_MAX)
        return EMSGSIZE;
    if (!output->begun && output->options.rotate_size && output->options.force)
        parts_remove(output->options.path);
    output->begun = true;
    int error = file->size ? 0 : begin_file(file, output->id);
    if (!error && file->regular && !output->closing)
        error = reserve(file, block->bytes.length);
    return error ? error : append(file, output->id, block);
}

bool archive_output_is_too_full(const struct archive_output *output,
                                const struct packed_block *block)
{
    return output->options.rotate_size && output->file.records && !output->closing &&
           output->file.size + block->bytes.length + CLOSING_ROOM > output->options.rotate_size;
}

/* The next part exists before this one says so, which spares a follower any waiting. */
int archive_output_rotate(struct archive_output *output)
{
    const struct archive_options *options = &output->options;
    struct archive_file *file = &output->file, next;
    int error = parts_retire(options->path, file->part);
    if (error)
        return error;
    if (options->keep > 1 && file->part >= options->keep)
        parts_drop(options->path, file->part - options->keep + 1);
    error = create_file(&next, options->path, file->part + 1);
    if (!error)
        error = begin_file(&next, output->id);
    if (error) {
        if (next.created) {
            unlink(options->path);
            close(next.fd);
        }
        parts_restore(options->path, file->part);
        return error;
    }

    struct packed_block farewell = {0};
    block_pack(&farewell, BLOCK_CONTINUED, NULL, 0);
    append(file, output->id, &farewell);
    packed_block_free(&farewell);
    close_file(file);
    if (options->keep == 1)
        parts_drop(options->path, file->part);
    *file = next;
    return 0;
}
