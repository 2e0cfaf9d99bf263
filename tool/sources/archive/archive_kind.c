/* What `wakelog record` writes: see archive/layout.h. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "tool/sources/archive/reader.h"

enum { FIRST_SITE_ALLOWANCE = 32 << 20 };

static bool recognise(const unsigned char *head, size_t length)
{
    return length >= sizeof ARCHIVE_MAGIC - 1 &&
           memcmp(head, ARCHIVE_MAGIC, sizeof ARCHIVE_MAGIC - 1) == 0;
}

static enum status check_version(const char *path, const struct archive_header *header)
{
    if (header->version > ARCHIVE_VERSION)
        return report(STATUS_REFUSED,
                      "%s: an archive of the newer format version %" PRIu32
                      "; this wakelog reads version %d",
                      path, header->version, ARCHIVE_VERSION);
    if (header->features & ~(uint32_t)ARCHIVE_FEATURES)
        return report(STATUS_REFUSED,
                      "%s: an archive with features (0x%" PRIx32 ") that need a newer wakelog",
                      path, header->features);
    return STATUS_DONE;
}

static enum status open_archive(const char *path, int fd, struct target **target)
{
    struct archive_header header = {0};
    bool whole = pread(fd, &header, sizeof header, 0) == (ssize_t)sizeof header;
    enum status status = check_version(path, &header);
    if (status != STATUS_DONE) {
        close(fd);
        return status;
    }
    struct archive *archive = must_allocate(1, sizeof *archive);
    archive->target = (struct target){
        .kind = &archive_kind,
        .id = header.id,
        .program = {.name = "", .host = "", .executable = "", .output = ""},
    };
    archive_add_part(archive, path, fd, &header);
    archive->target.path = archive->parts->path;
    archive->site_allowance = FIRST_SITE_ALLOWANCE;
    *target = &archive->target;
    if (!whole || header.check != archive_header_check(&header))
        report_damage(*target, "its header %s", whole ? "fails its checksum" : "is cut short");
    archive->parts->cut_is_reported = !whole;
    archive_enter_part(archive, 0);
    part_park(archive->parts, false);
    block_file_rest(&archive->file);
    return STATUS_DONE;
}

static void rest(struct archive *archive)
{
    batch_reader_free(&archive->events);
    batch_free(&archive->batch);
    batch_free(&archive->held);
    block_file_rest(&archive->file);
}

static void park_parts(struct target *target)
{
    struct archive *archive = archive_of(target);
    for (size_t i = 0; i < archive->part_count; i++)
        part_park(&archive->parts[i], true);
}

static void close_archive(struct target *target)
{
    struct archive *archive = archive_of(target);
    rest(archive);
    free(archive->first_event);
    member_views_free(&archive->members);
    process_names_free(&archive->process_names);
    site_table_free(&archive->sites);
    summary_free(&archive->summary);
    summary_free(&archive->tails.left);
    free(archive->tails.starts);
    for (size_t i = 0; i < archive->part_count; i++)
        part_free(&archive->parts[i]);
    free(archive->parts);
    free(archive->program_body);
    free(archive->host);
    free(archive);
}

static enum status list_sites(struct target *target, struct site_list *list)
{
    struct archive *archive = archive_of(target);
    if (part_hold(current_part(archive), &archive->file))
        archive_read_catalog(archive);
    part_release(current_part(archive));
    site_table_list(&archive->sites, list);
    return STATUS_DONE;
}

static void read_batch(struct archive *archive)
{
    batch_reader_start(&archive->events, &archive->batch, &archive->sites, &archive->target);
}

static enum status start(struct target *target, const struct reading *reading)
{
    if (!*target->program.host)
        archive_member_count(target);
    archive_start(archive_of(target), reading);
    read_batch(archive_of(target));
    archive_of(target)->stage = STAGE_STARTED;
    return STATUS_DONE;
}

__attribute__((always_inline)) static inline enum next read_event(struct archive *archive,
                                                                  struct event *event)
{
    while (!batch_reader_next(&archive->events, event)) {
        enum next next = archive_next_batch(archive);
        read_batch(archive);
        if (next == NEXT_END)
            rest(archive);
        if (next != NEXT_EVENT)
            return next;
    }
    if (!*event->host && archive->members.count) {
        size_t index = archive_member_index(&archive->target, event);
        if (index < archive->members.count)
            event->host = archive_member_at(&archive->target, index)->program.host;
    }
    return NEXT_EVENT;
}

/*
 * A merge of a thousand archives takes the first event of each, and may then read them one after
 * the other. So each lets go of its first block, and reads that again when its turn has come.
 */
static enum next read_first_event(struct archive *archive, struct event *event)
{
    struct file_position beginning = archive->at;
    enum next next = read_event(archive, event);
    archive->stage = STAGE_READING;
    if (next != NEXT_EVENT || archive->target.damaged || current_part(archive)->growing ||
        archive->reading.follow || archive->reading.thread_tail ||
        archive->at.part != beginning.part)
        return next;

    free(archive->first_event);
    archive->first_event = event_hold(event, &archive->target, 0);
    *event = archive->first_event->event;
    rest(archive);
    archive->at = beginning;
    archive->stage = STAGE_FIRST_EVENT_GIVEN;
    return NEXT_EVENT;
}

static enum next next_event(struct target *target, struct event *event)
{
    struct archive *archive = archive_of(target);
    if (archive->stage == STAGE_STARTED)
        return read_first_event(archive, event);
    if (archive->stage == STAGE_FIRST_EVENT_GIVEN) {
        archive->stage = STAGE_READING;
        read_event(archive, event);
    }
    return read_event(archive, event);
}

static double progress(struct target *target)
{
    const struct archive *archive = archive_of(target);
    double share = archive->at.offset < archive->file.size
                       ? (double)archive->at.offset / (double)archive->file.size
                       : 1;
    return ((double)archive->at.part + share) / (double)archive->part_count;
}

static const char *name_program(struct target *target, const struct event *event)
{
    return process_names_find(&archive_of(target)->process_names, event->entry.pid,
                              event->entry.ns);
}

static void visit_crashes(struct target *target, void (*visit)(void *, const void *, size_t),
                          void *context)
{
    archive_visit_blocks(target, BLOCK_CRASH, visit, context);
}

const struct target_kind archive_kind = {
    .noun = "an archive",
    .recognise = recognise,
    .zeros_max = 64 << 20,
    .open = open_archive,
    .close = close_archive,
    .sites = list_sites,
    .start = start,
    .next = next_event,
    .rest = park_parts,
    .progress = progress,
    .name_program = name_program,
    .crashes = visit_crashes,
};
