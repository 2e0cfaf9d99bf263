#include "lib/runtime/prune/prune.h"

#include "lib/format/members.h"
#include "lib/format/recorder.h"
#include "lib/format/usage.h"
#include "lib/os/mapping.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/runtime/prune/policy.h"
#include "lib/runtime/prune/trace_file.h"

enum {
    PRUNE_SLACK_SHARE = 8, /* of the cap is freed beyond need, so that surveys stay rare */
    PRUNE_FILES_PER_START = 8,
};

static uint64_t prune_folder_changed_ns(int folder)
{
    struct wake_file_status status = {0};
    wake_file_status(folder, &status);
    return status.modified_ns;
}

static void prune_by_survey(int folder, uint64_t cap, struct wake_tally *tally)
{
    WAKE_SCOPED_SURVEY survey = {0};
    uint64_t slack = cap / PRUNE_SLACK_SHARE;
    uint64_t before = tally ? tally->ended_bytes : 0;
    if (tally)
        tally->is_doubtful = false;
    if (!wake_survey_take(&survey, folder, tally))
        return;
    if (survey.bytes > cap)
        wake_prune_to(&survey, cap, cap - slack);
    if (!tally)
        return;
    /* What exits have added meanwhile stays. */
    tally->ended_bytes += survey.bytes - before;
    tally->allowed = survey.bytes > cap ? survey.bytes + slack : cap;
    tally->cap = cap;
    tally->files = (uint32_t)survey.files;
    tally->starts = 0;
    tally->folder_changed_ns = prune_folder_changed_ns(folder);
}

/* A doubt waits until the starts since the last survey have paid for another. */
static bool prune_is_due(struct wake_tally *tally, int folder, uint64_t cap)
{
    wake_tally_settle(tally, folder, PRUNE_FILES_PER_START);
    if (tally->folder_changed_ns != prune_folder_changed_ns(folder))
        tally->is_doubtful = true;
    uint64_t paid = (uint64_t)++tally->starts * PRUNE_FILES_PER_START;
    return tally->cap != cap || tally->ended_bytes > tally->allowed ||
           (tally->is_doubtful && paid >= tally->files);
}

/* The lock keeps two pruners from freeing the same room twice. */
static void prune_with_tally(struct wake_runtime *runtime, int folder, bool create)
{
    struct wake_pruning *pruning = &runtime->pruning;
    int fd = wake_tally_open(folder, create);
    if (pruning->tally)
        wake_unmap(pruning->tally, WAKE_TALLY_SIZE);
    pruning->tally = wake_tally_map(fd);
    if (pruning->tally && prune_is_due(pruning->tally, folder, pruning->cap) &&
        wake_file_lock(fd) != -EWOULDBLOCK) {
        prune_by_survey(folder, pruning->cap, pruning->tally);
        wake_file_unlock(fd);
    }
    if (fd >= 0)
        wake_file_close(fd);
}

void wake_prune(struct wake_runtime *runtime, int folder)
{
    prune_with_tally(runtime, folder, false);
    if (!runtime->pruning.tally)
        prune_by_survey(folder, runtime->pruning.cap, NULL);
}

void wake_prune_add_trace(struct wake_runtime *runtime, int folder, const char *name)
{
    uint64_t id = runtime->image.header->identity.id;
    /* Only now, so that a folder with no room for a trace stays empty. */
    if (!runtime->pruning.tally)
        prune_with_tally(runtime, folder, true);
    struct wake_tally *tally = runtime->pruning.tally;
    if (!tally)
        return;
    if (!wake_tally_find(tally, id))
        wake_tally_watch(tally, id, name);
    tally->folder_changed_ns = prune_folder_changed_ns(folder);
}

/* Whether this exit leaves the trace as that of a clean run, which nobody else writes. */
static bool prune_is_clean_end(const struct wake_header_extra *extra)
{
    const struct wake_member *chosen = wake_main_member(extra->members, WAKE_MEMBER_SLOTS);
    if (!chosen || !(chosen->flags & WAKE_MEMBER_EXITED) || extra->crashed_processes)
        return false;
    for (size_t slot = 0; extra->unended && slot < WAKE_MEMBER_SLOTS; slot++) {
        const struct wake_member *member = &extra->members[slot];
        if (member->pid && !wake_member_marked_end(member) &&
            wake_process_life(member->pid) != WAKE_LIFE_ENDED)
            return false;
    }
    return true;
}

static bool prune_discard(struct wake_image *image, uint64_t from, uint64_t to)
{
    void *pages = wake_image_at(image, from, to - from);
    return pages && wake_mapping_discard(pages, to - from);
}

/* The trace that fills the folder stays whole, so the run that has just ended always does. */
void wake_prune_at_exit(struct wake_runtime *runtime)
{
    struct wake_image *image = &runtime->image;
    struct wake_tally *tally = runtime->pruning.tally;
    if (!runtime->published || runtime->pruning.may_unload)
        return;
    struct wake_header_extra *extra = wake_extra(image);
    if (!prune_is_clean_end(extra) || !wake_tally_is_usable(tally) ||
        atomic_exchange(&extra->is_tallied, true))
        return;
    uint64_t bytes = wake_bytes_written(image->header, extra);
    bool is_full = atomic_fetch_add(&tally->ended_bytes, bytes) > tally->allowed && tally->cap;
    uint64_t recorder = image->header->recorder.attached;
    if ((is_full && !wake_recorder_is_reading(recorder)) || recorder == WAKE_RECORDER_AWAY) {
        wake_trace_thin(image, WAKE_THIN_EXIT_BYTES, prune_discard);
        tally->ended_bytes -= bytes - extra->thinned_bytes;
        bytes = extra->thinned_bytes;
    }
    struct wake_tally_slot *slot = wake_tally_find(tally, image->header->identity.id);
    if (slot)
        slot->counted = bytes;
}
