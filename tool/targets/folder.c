/* A folder as a target. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/hash.h"
#include "tool/sources/archive/archive.h"
#include "tool/sources/trace/trace.h"
#include "tool/targets/contents.h"
#include "tool/targets/runs.h"

bool target_is_recording(const struct target_kind *kind)
{
    return kind == &trace_kind || kind == &archive_kind;
}

static void add_if_ranked(struct targets *targets, const char *path, enum kind_rank least)
{
    bool was_removed = access(path, F_OK) != 0 && errno == ENOENT;
    if (!was_removed && targets_add_ranked(targets, path, least) > STATUS_NO_MATCH)
        targets->incomplete = true;
}

void targets_add_if_recording(struct targets *targets, const char *path)
{
    add_if_ranked(targets, path, RANK_RECORDING);
}

uint64_t folder_entry_hash(const char *path, const struct stat *file)
{
    return wake_hash_text(file->st_ino, path);
}

static void add_to_sum(void *sum, const char *path, const struct stat *file)
{
    *(uint64_t *)sum += folder_entry_hash(path, file);
}

uint64_t folder_listing_hash(const char *path)
{
    uint64_t sum = 0;
    folder_visit(path, false, add_to_sum, &sum);
    return sum;
}

struct folder_finds {
    struct targets *found;
    struct wake_buffer *others; /* the paths, each terminated, that hold cores or kernel logs */
};

static void add_entry(void *context, const char *path, const struct stat *file)
{
    const struct folder_finds *search = context;
    size_t before = search->found->passed_over;
    (void)file;
    targets_add_if_recording(search->found, path);
    if (search->found->passed_over > before)
        wake_buffer_add(search->others, path, strlen(path) + 1);
}

enum status targets_add_files_in(struct targets *targets, const char *folder)
{
    SCOPED_TARGETS found = {0};
    SCOPED_CONTENTS contents = {0};
    WAKE_SCOPED_BUFFER others = {0};
    for (int tries = 1;; tries++) {
        uint64_t listing = folder_listing_hash(folder);
        found = targets_sequel(targets);
        found.contents = &contents;
        others.length = 0;
        bool is_whole =
            folder_visit(folder, true, add_entry, &(struct folder_finds){&found, &others});
        found.incomplete |= !is_whole;
        if (tries == FOLDER_TRIES || listing == folder_listing_hash(folder))
            break;
        targets_close(&found);
        contents_free(&contents);
    }
    if (found.count || found.repeated)
        others.length = 0;
    for (size_t at = 0; at < others.length; at += strlen(others.data + at) + 1)
        add_if_ranked(&found, others.data + at, RANK_EVENTS);
    bool has_any = found.count || found.repeated;
    targets_move(targets, &found);
    targets->incomplete |= found.incomplete;
    free(targets->files);
    targets->files = found.files;
    targets->file_count = found.file_count;
    targets->file_capacity = found.file_capacity;
    found.files = NULL;
    if (has_any)
        return STATUS_DONE;
    return report(found.incomplete ? STATUS_REFUSED : STATUS_NO_MATCH,
                  "%s: a folder with no trace or archive that can be read", folder);
}
