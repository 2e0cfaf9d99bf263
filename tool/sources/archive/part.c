/* The files of one recording, which may be more than the process can hold open. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/archive/catalog.h"
#include "tool/archive/parts.h"
#include "tool/sources/archive/reader.h"

static struct part *insert_part(struct archive *archive, size_t index)
{
    archive->parts = must_grow(archive->parts, &archive->part_capacity, archive->part_count + 1,
                               sizeof *archive->parts);
    struct part *part = &archive->parts[index];
    memmove(part + 1, part, (archive->part_count++ - index) * sizeof *part);
    return part;
}

void archive_add_part(struct archive *archive, const char *path, int fd,
                      const struct archive_header *header)
{
    char *copy = must_copy(path);
    struct part *part = insert_part(archive, archive->part_count);
    *part = (struct part){.path = copy, .header = *header, .fd = fd};
    struct block_file file = {.fd = fd, .id = header->id};
    struct block first;
    block_file_measure(&file);
    part->first_counter = next_block_counter(&file, sizeof *header, UINT64_MAX);
    part->was_empty = !block_from(&file, sizeof *header, &first);
    if (header->part > 1 && header->version > 1 && !part->was_empty)
        part->records_before = first.header.records_before;
    part->records_after = part->records_before;
}

static int keep_if_same(int fd, const struct archive_header *found, const struct part *part)
{
    if (fd < 0 || (found->id == part->header.id && found->part == part->header.part))
        return fd;
    close(fd);
    return -1;
}

/* A rotation may have given it a number meanwhile. */
static int reopen(const struct part *part)
{
    struct archive_header found;
    int fd = keep_if_same(archive_file_open(AT_FDCWD, part->path, &found), &found, part);
    if (fd >= 0)
        return fd;
    found = (struct archive_header){.id = part->header.id, .part = part->header.part - 1};
    return keep_if_same(parts_open_next(part->path, &found), &found, part);
}

bool part_hold(struct part *part, struct block_file *file)
{
    if (part->fd < 0)
        part->fd = reopen(part);
    file->fd = part->fd;
    file->id = part->header.id;
    if (part->fd < 0)
        file->size = 0;
    return part->fd >= 0;
}

void part_release(struct part *part)
{
    if (part->is_parked && part->fd >= 0) {
        close(part->fd);
        part->fd = -1;
    }
}

static bool is_behind_its_path(const struct part *part)
{
    struct stat named, held;
    return stat(part->path, &named) == 0 && fstat(part->fd, &held) == 0 &&
           named.st_ino == held.st_ino && named.st_dev == held.st_dev;
}

/* An open file outlasts its removal by --keep, so files stay open for as long as they can. */
void part_park(struct part *part, bool always)
{
    struct rlimit limit;
    part->is_parked |=
        always || (getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
                   (rlim_t)part->fd >= limit.rlim_cur / 2 && is_behind_its_path(part));
    part_release(part);
}

void part_free(struct part *part)
{
    if (part->fd >= 0)
        close(part->fd);
    free(part->extras.items);
    free(part->path);
}

void archive_enter_part(struct archive *archive, size_t index)
{
    if (index != archive->at.part) {
        part_release(current_part(archive));
        archive->bound_end = 0;
    }
    struct part *part = &archive->parts[index];
    archive->at =
        (struct file_position){index, sizeof part->header, part->records_before, BLOCK_RECORDS};
    archive->target.path = part->path;
    if (part_hold(part, &archive->file))
        archive_read_catalog(archive);
}

static void take_program(struct archive *archive, struct archive *from)
{
    char *body = archive->program_body;
    archive->program_body = from->program_body;
    from->program_body = body;
    archive->target.program = from->target.program;
    archive->target.counter_id = from->target.counter_id;
    if (!archive->host)
        archive->host = must_copy(from->target.program.host);
    archive->target.program.host = archive->host;
}

bool archive_join(struct target *target, struct target *other)
{
    if (target->kind != &archive_kind || other->kind != &archive_kind)
        return false;
    struct archive *archive = archive_of(target), *from = archive_of(other);
    const struct archive_header *header = &from->parts->header;
    if (from->part_count != 1 || header->id != archive->parts->header.id)
        return false;
    size_t index = archive->part_count;
    while (index && archive->parts[index - 1].header.part > header->part)
        index--;
    if (index && archive->parts[index - 1].header.part == header->part)
        return false;

    bool is_latest = index == archive->part_count;
    sites_merge(&archive->sites, &from->sites, is_latest);
    if (is_latest && from->program_body)
        take_program(archive, from);
    target->damaged |= other->damaged;
    archive->at.part += index <= archive->at.part;
    *insert_part(archive, index) = from->parts[--from->part_count];
    other->kind->close(other);
    return true;
}

uint64_t archive_records_before(struct target *target)
{
    return archive_of(target)->parts->records_before;
}

void archive_visit_blocks(struct target *target, enum block_kind kind,
                          void (*visit)(void *context, const void *body, size_t size),
                          void *context)
{
    struct archive *archive = archive_of(target);
    struct block_file file = {0};
    for (struct part *part = archive->parts; part < archive->parts + archive->part_count; part++) {
        if (!part->extras.count || !part_hold(part, &file))
            continue;
        block_file_measure(&file);
        for (size_t i = 0; i < part->extras.count; i++) {
            struct block block;
            struct byte_cursor body;
            if (block_at(&file, part->extras.items[i], &block) == BLOCK_WHOLE &&
                block.header.kind == kind && block_read_body(&file, &block, &body))
                visit(context, body.next, body.left);
        }
        part_release(part);
    }
    block_file_rest(&file);
}
