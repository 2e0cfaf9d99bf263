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
    PRUNE_SLACK_SHARE = 8, /* of the cap is freed beyond need, so that scans stay rare */
    PRUNE_FILES_PER_START = 8,
};

static uint64_t prune_folder_changed_ns(int folder)
{
    struct wake_file_status status = {0};
    wake_file_status(folder, &status);
    return status.modified_ns;
}

static void prune_by_scan(int folder, uint64_t cap, struct wake_room_count *room_count)
{
    WAKE_SCOPED_SCAN scan = {0};
    uint64_t slack = cap / PRUNE_SLACK_SHARE;
    uint64_t before = room_count ? room_count->ended_bytes : 0;
    if (room_count)
        room_count->is_doubtful = false;
    if (!wake_scan_take(&scan, folder, room_count))
        return;
    if (scan.bytes > cap)
        wake_prune_to(&scan, cap, cap - slack);
    if (!room_count)
        return;
    /* What exits have added meanwhile stays. */
    room_count->ended_bytes += scan.bytes - before;
    room_count->allowed = scan.bytes > cap ? scan.bytes + slack : cap;
    room_count->cap = cap;
    room_count->files = (uint32_t)scan.files;
    room_count->starts = 0;
    room_count->folder_changed_ns = prune_folder_changed_ns(folder);
}

/* A doubt waits until the starts since the last scan have paid for another. */
static bool prune_is_due(struct wake_room_count *room_count, int folder, uint64_t cap)
{
    wake_room_count_settle(room_count, folder, PRUNE_FILES_PER_START);
    if (room_count->folder_changed_ns != prune_folder_changed_ns(folder))
        room_count->is_doubtful = true;
    uint64_t paid = (uint64_t)++room_count->starts * PRUNE_FILES_PER_START;
    return room_count->cap != cap || room_count->ended_bytes > room_count->allowed ||
           (room_count->is_doubtful && paid >= room_count->files);
}

/* The lock keeps two pruners from freeing the same room twice. */
static void prune_with_room_count(struct wake_runtime *runtime, int folder, bool create)
{
    struct wake_pruning *pruning = &runtime->pruning;
    int fd = wake_room_count_open(folder, create);
    if (pruning->room_count)
        wake_unmap(pruning->room_count, WAKE_ROOM_COUNT_SIZE);
    pruning->room_count = wake_room_count_map(fd);
    if (pruning->room_count && prune_is_due(pruning->room_count, folder, pruning->cap) &&
        wake_file_lock(fd) != -EWOULDBLOCK) {
        prune_by_scan(folder, pruning->cap, pruning->room_count);
        wake_file_unlock(fd);
    }
    if (fd >= 0)
        wake_file_close(fd);
}

void wake_prune(struct wake_runtime *runtime, int folder)
{
    prune_with_room_count(runtime, folder, false);
    if (!runtime->pruning.room_count)
        prune_by_scan(folder, runtime->pruning.cap, NULL);
}

void wake_prune_add_trace(struct wake_runtime *runtime, int folder, const char *name)
{
    uint64_t id = runtime->image.header->identity.id;
    /* Only now, so that a folder with no room for a trace stays empty. */
    if (!runtime->pruning.room_count)
        prune_with_room_count(runtime, folder, true);
    struct wake_room_count *room_count = runtime->pruning.room_count;
    if (!room_count)
        return;
    if (!wake_room_count_find(room_count, id))
        wake_room_count_watch(room_count, id, name);
    room_count->folder_changed_ns = prune_folder_changed_ns(folder);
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
    struct wake_room_count *room_count = runtime->pruning.room_count;
    if (!runtime->published || runtime->pruning.may_unload)
        return;
    struct wake_header_extra *extra = wake_extra(image);
    if (!prune_is_clean_end(extra) || !wake_room_count_is_usable(room_count) ||
        atomic_exchange(&extra->is_tallied, true))
        return;
    uint64_t bytes = wake_bytes_written(image->header, extra);
    bool is_full =
        atomic_fetch_add(&room_count->ended_bytes, bytes) > room_count->allowed && room_count->cap;
    uint64_t recorder = image->header->recorder.attached;
    if (WAKE_CAN_DISCARD &&
        ((is_full && !wake_recorder_is_reading(recorder)) || recorder == WAKE_RECORDER_AWAY)) {
        wake_trace_thin(image, WAKE_THIN_EXIT_BYTES, prune_discard);
        room_count->ended_bytes -= bytes - extra->thinned_bytes;
        bytes = extra->thinned_bytes;
    }
    struct wake_room_count_slot *slot =
        wake_room_count_find(room_count, image->header->identity.id);
    if (slot)
        slot->counted = bytes;
}
