#include <inttypes.h>
#include <stdlib.h>

#include "lib/format/folder.h"
#include "lib/os/life.h"
#include "tool/archive/catalog.h"
#include "tool/sources/archive/reader.h"

/* Sites may take this many times their stored size in memory, beyond a first allowance. */
enum { SITE_EXPANSION_MAX = 256 };

static void add_offset(struct offsets *offsets, uint64_t offset)
{
    offsets->items =
        must_grow(offsets->items, &offsets->capacity, offsets->count + 1, sizeof *offsets->items);
    offsets->items[offsets->count++] = offset;
}

static bool take_program(struct archive *archive, struct byte_cursor body)
{
    char *copy = memcpy(must_allocate(body.left, 1), body.next, body.left);
    struct program program = {0};
    body.next = (const uint8_t *)copy;
    if (!program_read(&program, body)) {
        free(copy);
        return false;
    }
    /* Events point at the host for as long as the target lasts. */
    if (!archive->host)
        archive->host = must_copy(program.host);
    program.host = archive->host;
    free(archive->program_body);
    archive->program_body = copy;
    archive->target.program = program;
    archive->target.counter_id = program.counter_id;
    return true;
}

/* A part's catalog is read again whenever the part is entered, but then only for the ids. */
static bool take_body(struct archive *archive, const struct block *block, bool is_new)
{
    struct part *part = current_part(archive);
    bool is_latest = is_new && archive->at.part + 1 == archive->part_count;
    struct byte_cursor body;
    if (!is_new && block->header.kind != BLOCK_SITES)
        return true;
    if (!block_read_body(&archive->file, block, &body))
        return false;
    if (block->header.kind == BLOCK_PROGRAM)
        return !is_latest || take_program(archive, body);
    if (block->header.kind != BLOCK_SITES) {
        add_offset(&part->extras, block->offset);
        return true;
    }
    if (is_new)
        archive->site_allowance += (uint64_t)SITE_EXPANSION_MAX * block->header.stored;
    return sites_read(&archive->sites, body, &archive->site_allowance, is_latest);
}

void archive_take_catalog_block(struct archive *archive, const struct block *block)
{
    struct part *part = current_part(archive);
    if (!block_is_in_catalog(&block->header) || block->offset < archive->bound_end)
        return;
    bool is_new = block->offset >= part->catalog_end;
    archive->bound_end = block_end(block);
    if (is_new)
        part->catalog_end = archive->bound_end;
    if (!take_body(archive, block, is_new) && is_new)
        report_damage(&archive->target, "the catalog block at byte %" PRIu64 " cannot be read",
                      block->offset);
}

/* Lists the catalog blocks that are new, last first. False if a link is broken. */
static bool follow_links(struct archive *archive, struct block block, struct offsets *chain)
{
    add_offset(chain, block.offset);
    while (block.header.catalog && block.header.catalog >= archive->bound_end) {
        if (block.header.catalog >= block.offset ||
            block_at(&archive->file, block.header.catalog, &block) != BLOCK_WHOLE ||
            !block_is_in_catalog(&block.header))
            return false;
        add_offset(chain, block.offset);
    }
    return true;
}

static void visit_every_block(struct archive *archive)
{
    struct block_file *file = &archive->file;
    struct block block;
    for (uint64_t offset = archive->bound_end; block_from(file, offset, &block);
         offset = block_end(&block))
        archive_take_catalog_block(archive, &block);
}

static void read_up_to(struct archive *archive, const struct block *last)
{
    struct offsets chain = {0};
    if (follow_links(archive, *last, &chain)) {
        struct block block;
        while (chain.count)
            if (block_at(&archive->file, chain.items[--chain.count], &block) == BLOCK_WHOLE)
                archive_take_catalog_block(archive, &block);
    } else {
        report_damage(&archive->target, "a link between the blocks of its catalog is broken");
        visit_every_block(archive);
    }
    free(chain.items);
}

void archive_report_cut(struct archive *archive, uint64_t whole_up_to)
{
    if (!current_part(archive)->cut_is_reported)
        report_damage(&archive->target,
                      "it ends early, after byte %" PRIu64
                      ": the file was cut, or its recorder was killed",
                      whole_up_to);
    current_part(archive)->cut_is_reported = true;
}

/* The lock is tested first: a recorder that has let go of it has written all that it will. */
void archive_read_catalog(struct archive *archive)
{
    struct part *part = current_part(archive);
    bool growing = part->growing = wake_file_lock_state(archive->file.fd) == WAKE_LIFE_RUNNING;
    block_file_measure(&archive->file);
    struct block last = {0};
    bool any = block_find_last(&archive->file, &last);
    if (any) {
        read_up_to(archive, &last);
        part->records_after = last.header.records_before + last.header.records;
        part->latest_ns = last.header.latest_ns;
    }
    if (!growing && last.header.kind != BLOCK_END && last.header.kind != BLOCK_CONTINUED)
        archive_report_cut(archive, any ? block_end(&last) : sizeof part->header);
    bool is_last = archive->at.part + 1 == archive->part_count;
    if (!growing && is_last && archive->target.program.state == STATE_RUNNING)
        archive->target.program.state = STATE_NONE;
}
