#include "tool/archive/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/format/clock.h"
#include "tool/archive/block.h"

enum {
    RESERVE_STEP = 1 << 20,
    FILES_FOR_AN_AGE = 8, /* so up to an eighth more than --keep asks for stays */
};

/* Readers tell a growing archive from a cut one by its lock. It is as private as a trace. */
int archive_file_create(struct archive_file *file, const struct wake_file_place *place,
                        const struct archive_file *before)
{
    int fd = openat(place->folder, place->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    S_IRUSR | S_IWUSR);
    *file = (struct archive_file){.fd = fd,
                                  .regular = true,
                                  .created = fd >= 0,
                                  .part = before->part + 1,
                                  .records = before->records};
    if (fd < 0)
        return errno;
    flock(fd, LOCK_EX);
    return 0;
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
        unlinkat(output->place.folder, output->place.name, 0);
    close(output->place.folder);
    retention_free(&output->retention);
    return output->file.fd >= 0 ? close_file(&output->file) : 0;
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

static struct archive_header header_of(const struct archive_file *file, uint64_t id)
{
    struct archive_header header = {
        .version = ARCHIVE_VERSION, .features = ARCHIVE_FEATURES, .id = id, .part = file->part};
    memcpy(header.magic, ARCHIVE_MAGIC, sizeof header.magic);
    header.check = archive_header_check(&header);
    return header;
}

static int begin_file(struct archive_file *file, uint64_t id)
{
    struct archive_header header = header_of(file, id);
    int error = file->created ? 0 : cut_back(file);
    return error ? error : write_whole(file, &header, sizeof header);
}

/* The first block tries again. */
void archive_output_stake(struct archive_output *output)
{
    if (reserve(&output->file, 0) == 0)
        begin_file(&output->file, output->id);
}

/* A killed recorder may have left part of a block, and an older one an older version. */
static int reopen_file(struct archive_file *file, uint64_t id)
{
    struct archive_header header = header_of(file, id);
    return pwrite(file->fd, &header, sizeof header, 0) < 0 ? errno : cut_back(file);
}

static void remove_parts(const struct wake_file_place *place)
{
    size_t count;
    struct listed_part *parts = parts_list(place, &count);
    for (size_t i = 0; i < count; i++)
        if (parts[i].is_archive)
            parts_drop(place, parts[i].number);
    free(parts);
}

/* The first change to what was there before. */
static int begin(struct archive_output *output)
{
    struct archive_file *file = &output->file;
    output->begun = true;
    if (output->options.rotate_size && output->options.force)
        remove_parts(&output->place);
    return output->resumed && !file->created && file->size ? reopen_file(file, output->id) : 0;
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
    if (header.kind == BLOCK_RECORDS && !file->has_events) {
        file->has_events = true;
        file->first_ns = wake_monotonic_ns();
    }
    return 0;
}

int archive_output_append(struct archive_output *output, struct packed_block *block)
{
    struct archive_file *file = &output->file;
    if (block->header.size > BLOCK_SIZE_MAX)
        return EMSGSIZE;
    int error = output->begun ? 0 : begin(output);
    if (!error && !file->size)
        error = begin_file(file, output->id);
    if (!error && file->regular && !output->closing)
        error = reserve(file, block->bytes.length);
    return error ? error : append(file, output->id, block);
}

bool archive_output_is_too_full(const struct archive_output *output,
                                const struct packed_block *block)
{
    return output->options.rotate_size && output->file.has_events && !output->closing &&
           output->file.size + block->bytes.length + CLOSING_ROOM > output->options.rotate_size;
}

bool archive_output_is_too_old(const struct archive_output *output)
{
    uint64_t age_ns = output->options.keep.age_ns;
    return age_ns && output->file.has_events &&
           wake_monotonic_ns() - output->file.first_ns >= age_ns / FILES_FOR_AN_AGE;
}

/* The current file counts as full, so that the limit still holds when it is. */
void archive_output_prune(struct archive_output *output)
{
    uint64_t size = output->file.size, full = output->options.rotate_size;
    retention_apply(&output->retention, &output->options.keep, &output->place,
                    size > full ? size : full);
}

static int create_next(struct archive_output *output, struct archive_file *next)
{
    int error = archive_file_create(next, &output->place, &output->file);
    if (error)
        return error;
    error = begin_file(next, output->id);
    if (error) {
        unlinkat(output->place.folder, output->place.name, 0);
        close(next->fd);
    }
    return error;
}

/* The next part exists before this one says so, which spares a follower any waiting. */
int archive_output_rotate(struct archive_output *output)
{
    const struct keep_limits *keep = &output->options.keep;
    struct archive_file *file = &output->file, next;
    /* The old files go first, since the disk may need their room. This one counts as two. */
    struct keep_limits tighter = {keep->files > 1 ? keep->files - 1 : keep->files, keep->bytes, 0};
    retention_apply(&output->retention, &tighter, &output->place,
                    file->size + output->options.rotate_size);
    int error = parts_retire(&output->place, file->part);
    if (error)
        return error;
    error = create_next(output, &next);
    if (error) {
        parts_restore(&output->place, file->part);
        return error;
    }

    struct packed_block farewell = {0};
    block_pack(&farewell, BLOCK_CONTINUED, NULL, 0);
    append(file, output->id, &farewell);
    packed_block_free(&farewell);
    close_file(file);
    if (keep->files || keep->bytes || keep->age_ns)
        retention_add(&output->retention, file->part, file->size, 0);
    *file = next;
    archive_output_prune(output);
    return 0;
}
