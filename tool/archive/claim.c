/* Takes the output for a recorder: a new file, one to overwrite, or a recording to go on with. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/os/clock.h"
#include "tool/archive/block.h"
#include "tool/archive/catalog.h"
#include "tool/archive/output.h"

static enum status refuse(const char *verb, const char *path, int error)
{
    return report(STATUS_REFUSED, "cannot %s %s: %s", verb, path, private_file_error(error));
}

static void read_sites(struct block_file *file, const struct block *block, struct site_table *sites)
{
    uint64_t allowance = UINT32_MAX;
    struct byte_cursor body;
    if (block->header.kind == BLOCK_SITES && block_read_body(file, block, &body))
        sites_read(sites, body, &allowance, false);
}

/* By the links of the catalog; if one is broken, by every block. */
static void find_sites(struct block_file *file, struct block block, struct site_table *sites)
{
    do {
        read_sites(file, &block, sites);
        if (!block.header.catalog)
            return;
    } while (block.header.catalog < block.offset &&
             block_at(file, block.header.catalog, &block) == BLOCK_WHOLE);
    for (uint64_t offset = 0; block_from(file, offset, &block); offset = block_end(&block))
        read_sites(file, &block, sites);
}

/* The next block will follow the last whole one. */
static enum status find_end(struct archive_output *output, struct block_file *blocks,
                            struct site_table *sites)
{
    struct archive_file *file = &output->file;
    struct block last;
    file->size = sizeof(struct archive_header);
    output->resumed = output->was_cut = true;
    if (!block_find_last(blocks, &last))
        return STATUS_DONE;
    if (last.header.kind == BLOCK_CONTINUED)
        return report(STATUS_REFUSED, "%s is a full file of a rotation; --append takes the newest",
                      output->options.path);
    find_sites(blocks, last, sites);
    output->was_cut = last.header.kind != BLOCK_END;
    file->size = block_end(&last);
    file->catalog = block_is_in_catalog(&last.header) ? last.offset : last.header.catalog;
    file->records = last.header.records_before + last.header.records;
    file->latest_ns = last.header.latest_ns;
    file->has_events = file->latest_ns != 0;
    file->first_ns = wake_monotonic_ns() - output->options.keep.age_ns; /* it is due */
    return STATUS_DONE;
}

static enum status resume(struct archive_output *output, struct site_table *sites)
{
    const char *path = output->options.path;
    struct archive_header header;
    ssize_t got = pread(output->file.fd, &header, sizeof header, 0);
    if (got == 0)
        return STATUS_DONE;
    if (got != (ssize_t)sizeof header ||
        memcmp(header.magic, ARCHIVE_MAGIC, sizeof header.magic) != 0)
        return report(STATUS_REFUSED, "%s is no archive, so --append cannot go on from it", path);
    if (header.version > ARCHIVE_VERSION || header.features & ~(uint32_t)ARCHIVE_FEATURES)
        return report(STATUS_REFUSED, "%s needs a newer wakelog to append to it", path);
    if (header.check != archive_header_check(&header))
        return report(STATUS_REFUSED, "%s has a damaged header, so --append cannot go on", path);
    output->id = header.id;
    output->file.part = header.part;
    struct block_file blocks = {.fd = output->file.fd, .id = header.id};
    block_file_measure(&blocks);
    enum status status = find_end(output, &blocks, sites);
    block_file_rest(&blocks);
    return status;
}

static enum status claim_existing(struct archive_output *output, struct site_table *sites)
{
    const struct archive_options *options = &output->options;
    struct archive_file *file = &output->file;
    struct stat status;
    file->regular = fstatat(output->place.folder, output->place.name, &status, 0) != 0 ||
                    S_ISREG(status.st_mode) || S_ISBLK(status.st_mode);
    if (file->regular && !options->force && !options->append)
        return report(STATUS_REFUSED,
                      "%s exists; --append goes on from it, and --force overwrites it",
                      options->path);
    if (!file->regular && (options->rotate_size || options->append))
        return report(STATUS_REFUSED, "%s is no regular file, so it cannot be %s", options->path,
                      options->append ? "appended to" : "rotated");
    file->fd = private_open(options->path, options->append ? O_RDWR : O_WRONLY);
    if (file->fd < 0)
        return refuse("open", options->path, errno);
    if (file->regular && flock(file->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return report(STATUS_REFUSED, "%s is in use by a running recorder or program",
                      options->path);
    return options->append ? resume(output, sites) : STATUS_DONE;
}

/* The newest file is empty or gone, so a new one follows the last that was full. */
static void follow_part(struct archive_output *output, const struct listed_part *newest)
{
    output->id = newest->id;
    output->file.part = newest->number + 1;
    output->resumed = true;
}

static enum status adopt_part(struct archive_output *output, const struct listed_part *part)
{
    const struct archive_options *options = &output->options;
    if (!part->is_archive)
        return report(STATUS_REFUSED, "%s.%" PRIu64 " is no archive, and rotation needs its name",
                      options->path, part->number);
    if (options->force)
        return STATUS_DONE;
    if (!options->append)
        return report(STATUS_REFUSED,
                      "%s.%" PRIu64 " exists; --append goes on from it, and --force removes it",
                      options->path, part->number);
    if (part->id != output->id || part->number >= output->file.part)
        return report(STATUS_REFUSED,
                      "%s.%" PRIu64 " is of another recording, and rotation needs its name",
                      options->path, part->number);
    uint64_t now = wake_wall_ns();
    retention_add(&output->retention, part->number, part->size,
                  now > part->modified_ns ? now - part->modified_ns : 0);
    return STATUS_DONE;
}

static enum status adopt_parts(struct archive_output *output)
{
    size_t count;
    struct listed_part *parts = parts_list(&output->place, &count);
    if (count && output->options.append && !output->resumed)
        follow_part(output, &parts[count - 1]);
    enum status status = STATUS_DONE;
    for (size_t i = 0; i < count && status == STATUS_DONE; i++)
        status = adopt_part(output, &parts[i]);
    free(parts);
    return status;
}

static enum status claim(struct archive_output *output, struct site_table *sites)
{
    int error = archive_file_create(&output->file, &output->place, &(struct archive_file){0});
    if (error && error != EEXIST)
        return refuse("create", output->options.path, error);
    if (error && claim_existing(output, sites) != STATUS_DONE)
        return STATUS_REFUSED;
    return output->options.rotate_size ? adopt_parts(output) : STATUS_DONE;
}

enum status archive_output_open(struct archive_output *output,
                                const struct archive_options *options, struct site_table *sites)
{
    *output = (struct archive_output){.options = *options};
    if (getrandom(&output->id, sizeof output->id, GRND_NONBLOCK) != (ssize_t)sizeof output->id)
        output->id = (uint64_t)getpid();
    if (options->descriptor) {
        output->place.folder = -1;
        output->file =
            (struct archive_file){.fd = fcntl(*options->descriptor, F_DUPFD_CLOEXEC, 0), .part = 1};
        return output->file.fd < 0 ? refuse("open", options->path, errno) : STATUS_DONE;
    }
    if (file_place_find(&output->place, options->path) != 0)
        return refuse("create", options->path, errno);
    enum status status = claim(output, sites);
    if (status != STATUS_DONE)
        archive_output_close(output);
    else if (output->file.created)
        archive_output_stake(output);
    return status;
}
