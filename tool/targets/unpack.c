#include "tool/targets/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "tool/system/descriptors.h"
#include "tool/targets/contents.h"
#include "tool/targets/inflater.h"

enum { DEPTH_MAX = 4, PACK_BLOCK = 64 * 1024, PADDING_BLOCKS_MAX = 256 };

struct unpacking {
    struct targets found; /* all of one rank */
    enum kind_rank least; /* rises to that rank */
    enum status status;
    struct contents *contents; /* of the files so far */
    bool has_several;          /* it is in a folder or a tar file, where files may repeat */
    bool was_packed;
};

/* One layer of packing, which reads the bytes of the layer around it. */
struct pack_reader {
    struct inflow *outer;
    struct inflater *inflater; /* or NULL */
    unsigned char block[PACK_BLOCK];
};

enum kind_rank rank_of_kind(const struct target_kind *kind)
{
    if (!kind)
        return RANK_NONE;
    return target_is_recording(kind) ? RANK_RECORDING : kind->start ? RANK_EVENTS : RANK_SITES;
}

static void take_target(struct unpacking *unpacking, struct inflow *inflow,
                        const struct target_kind *kind, struct timespec modified)
{
    /* Each copy has no name, and so needs a descriptor for as long as it is read. */
    if (unpacking->found.count)
        descriptors_raise_limit();
    int fd = inflow_copy(inflow, kind, modified);
    if (fd < 0) {
        unpacking->status = STATUS_REFUSED;
        return;
    }
    if (unpacking->has_several && !contents_add(unpacking->contents, fd, NULL)) {
        close(fd);
        return;
    }
    lseek(fd, 0, SEEK_SET);
    struct target *target = NULL;
    enum status status = kind->open(inflow->name, fd, &target);
    if (status != STATUS_DONE) {
        unpacking->found.incomplete = true;
        unpacking->status = unpacking->was_packed ? STATUS_DONE : status;
        return;
    }
    /* No program can be run by the name of a pipe or a packed file. */
    if (target->program.executable == target->path)
        target->program.executable = "";
    if (rank_of_kind(kind) > unpacking->least) {
        bool incomplete = unpacking->found.incomplete;
        targets_close(&unpacking->found);
        unpacking->found.incomplete = incomplete;
        unpacking->least = rank_of_kind(kind);
    }
    targets_append(&unpacking->found, target);
}

static la_ssize_t read_outer(struct archive *pack, void *context, const void **bytes)
{
    struct pack_reader *reader = context;
    (void)pack;
    *bytes = reader->block;
    if (reader->inflater)
        return (la_ssize_t)inflater_read(reader->inflater, reader->block, sizeof reader->block);
    return (la_ssize_t)inflow_read(reader->outer, reader->block, sizeof reader->block);
}

/* The checksum comes after the padding of a tar file, which libarchive leaves unread. */
static void read_to_checksum(struct pack_reader *reader)
{
    for (int left = reader->inflater ? PADDING_BLOCKS_MAX : 0; left; left--)
        if (!inflater_read(reader->inflater, reader->block, sizeof reader->block))
            return;
}

/* Named one by one, since libarchive would run other programs for some of the rest. */
static struct archive *new_pack(void)
{
    static int (*const supports[])(struct archive *) = {
        archive_read_support_filter_gzip,  archive_read_support_filter_bzip2,
        archive_read_support_filter_xz,    archive_read_support_filter_lzma,
        archive_read_support_filter_lzip,  archive_read_support_filter_lz4,
        archive_read_support_filter_zstd,  archive_read_support_format_tar,
        archive_read_support_format_raw,   archive_read_support_format_zip_streamable,
        archive_read_support_format_empty,
    };
    struct archive *pack = archive_read_new();
    for (size_t i = 0; pack && i < sizeof supports / sizeof *supports; i++)
        supports[i](pack);
    return pack;
}

static void take_inflow(struct unpacking *unpacking, struct inflow *inflow,
                        struct timespec modified, int depth);

/* NOLINTNEXTLINE(misc-no-recursion): DEPTH_MAX bounds it. */
static void take_member(struct unpacking *unpacking, struct inflow *outer, struct archive *pack,
                        struct archive_entry *entry, struct timespec modified, int depth)
{
    WAKE_SCOPED_BUFFER name = {0};
    wake_buffer_add_text(&name, outer->name);
    bool is_one_of_several = archive_format(pack) != ARCHIVE_FORMAT_RAW;
    if (is_one_of_several) {
        const char *inside = archive_entry_pathname(entry);
        wake_buffer_add_char(&name, '(');
        wake_buffer_add_text(&name, inside ? inside : "?");
        wake_buffer_add_char(&name, ')');
        modified = (struct timespec){archive_entry_mtime(entry), archive_entry_mtime_nsec(entry)};
    }
    struct inflow member = {.name = wake_buffer_text(&name), .fd = -1, .pack = pack};
    unpacking->was_packed = true;
    unpacking->has_several |= is_one_of_several;
    inflow_look_ahead(&member, false);
    take_inflow(unpacking, &member, modified, depth + 1);
    if (!*member.damage)
        return;
    /* A file that was damaged before it was packed does not hide those after it. */
    if (is_one_of_several && !member.source_failed) {
        report(STATUS_DAMAGED, "%s: cannot be unpacked: %s", member.name, member.damage);
        unpacking->found.incomplete = true;
    } else {
        inflow_set_damage(outer, member.damage);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): DEPTH_MAX bounds it. */
static void take_pack(struct unpacking *unpacking, struct inflow *inflow, struct timespec modified,
                      int depth)
{
    struct pack_reader *reader = must_allocate(1, sizeof *reader);
    struct archive *pack = new_pack();
    struct archive_entry *entry = NULL;
    reader->outer = inflow;
    reader->inflater = inflater_open(inflow);
    int result = pack ? archive_read_open(pack, reader, NULL, read_outer, NULL) : ARCHIVE_FATAL;
    while (result >= ARCHIVE_WARN && unpacking->status == STATUS_DONE && !*inflow->damage) {
        result = archive_read_next_header(pack, &entry);
        bool is_raw = archive_format(pack) == ARCHIVE_FORMAT_RAW;
        if (result == ARCHIVE_EOF || result < ARCHIVE_WARN ||
            (is_raw && !reader->inflater && archive_filter_code(pack, 0) == ARCHIVE_FILTER_NONE))
            break;
        if (depth == DEPTH_MAX)
            inflow_set_damage(inflow, "it is packed more than 4 times over");
        else if (archive_entry_filetype(entry) == AE_IFREG)
            take_member(unpacking, inflow, pack, entry, modified, depth);
        if (is_raw)
            break;
    }
    if (result == ARCHIVE_EOF)
        read_to_checksum(reader);
    inflater_close(reader->inflater);
    if (result < ARCHIVE_WARN)
        inflow_set_damage(inflow, pack ? archive_error_string(pack) : strerror(ENOMEM));
    archive_read_free(pack);
    free(reader);
}

/* The inflow has looked ahead. A file that states its size may be followed by another. */
/* NOLINTNEXTLINE(misc-no-recursion): DEPTH_MAX bounds it. */
static void take_inflow(struct unpacking *unpacking, struct inflow *inflow,
                        struct timespec modified, int depth)
{
    const struct target_kind *kind = target_kind_of_head(inflow->head, inflow->head_length);
    if (!kind && inflow->head_length)
        take_pack(unpacking, inflow, modified, depth);
    while (kind && rank_of_kind(kind) >= unpacking->least && unpacking->status == STATUS_DONE) {
        take_target(unpacking, inflow, kind, modified);
        inflow_look_ahead(inflow, false);
        kind = target_kind_of_head(inflow->head, inflow->head_length);
    }
    unpacking->found.passed_over += rank_of_kind(kind) == RANK_EVENTS;
}

static enum status refuse_contents(const struct unpacking *unpacking, const struct inflow *inflow)
{
    if (*inflow->damage)
        return report(STATUS_REFUSED, "%s: cannot be unpacked: %s", inflow->name, inflow->damage);
    if (unpacking->found.incomplete)
        return STATUS_REFUSED;
    if (unpacking->least != RANK_NONE)
        return STATUS_DONE;
    if (unpacking->was_packed)
        return report(STATUS_REFUSED,
                      "%s: is packed, but holds no trace, archive, core file, executable, control "
                      "file or kernel log",
                      inflow->name);
    return target_refuse_head(inflow->name, inflow->head, inflow->head_length);
}

/* The kind takes the descriptor. */
static enum status follow_pipe(struct targets *targets, const struct inflow *inflow,
                               const struct target_kind *kind)
{
    struct target *target = NULL;
    enum status status =
        kind->open_pipe(inflow->name, inflow->fd, inflow->head, inflow->head_length, &target);
    if (status == STATUS_DONE)
        targets_append(targets, target);
    return status;
}

static enum status take_all(struct targets *targets, struct inflow *inflow, enum kind_rank least,
                            struct timespec modified)
{
    SCOPED_CONTENTS own = {0};
    struct unpacking unpacking = {.least = least,
                                  .contents = targets->contents ? targets->contents : &own,
                                  .has_several = targets->contents != NULL};
    take_inflow(&unpacking, inflow, modified, 0);
    targets->passed_over += unpacking.found.passed_over;
    if (unpacking.status == STATUS_DONE && !unpacking.found.count) {
        unpacking.status = refuse_contents(&unpacking, inflow);
    } else if (unpacking.status == STATUS_DONE) {
        if (*inflow->damage)
            report(STATUS_DAMAGED, "%s: damaged: it cannot be read to its end: %s", inflow->name,
                   inflow->damage);
        targets->incomplete |= unpacking.found.incomplete || *inflow->damage;
        targets_move(targets, &unpacking.found);
    }
    targets_close(&unpacking.found);
    return unpacking.status;
}

enum status targets_unpack(struct targets *targets, const char *path, enum kind_rank least)
{
    struct stat file;
    struct inflow inflow = {.name = path, .fd = -1};
    enum status status = target_open_input(path, targets->follows_pipes, &inflow.fd, &file);
    if (status != STATUS_DONE)
        return status;
    bool is_pipe = !S_ISREG(file.st_mode);
    inflow_look_ahead(&inflow, is_pipe);
    const struct target_kind *kind = target_kind_of_head(inflow.head, inflow.head_length);
    bool can_follow = is_pipe && kind && kind->open_pipe;
    if (can_follow && targets->follows_pipes)
        return follow_pipe(targets, &inflow, kind);

    inflow.says_if_it_waits = can_follow || (is_pipe && targets->follows_pipes);
    inflow_look_ahead(&inflow, false);
    kind = target_kind_of_head(inflow.head, inflow.head_length);
    if (is_pipe || !kind) {
        status = take_all(targets, &inflow, least, file.st_mtim);
    } else if (rank_of_kind(kind) < least) {
        targets->passed_over += rank_of_kind(kind) == RANK_EVENTS;
    } else if (!targets->contents || contents_add(targets->contents, inflow.fd, path)) {
        struct target *target = NULL;
        lseek(inflow.fd, 0, SEEK_SET);
        status = kind->open(path, inflow.fd, &target);
        if (status == STATUS_DONE)
            targets_append(targets, target);
        return status;
    }
    close(inflow.fd);
    return status;
}
