#include "lib/runtime/prune/at_exit.h"

#include "lib/format/chunk.h"
#include "lib/format/core_view.h"
#include "lib/format/keeping.h"
#include "lib/format/members.h"
#include "lib/format/recorder.h"
#include "lib/format/usage.h"
#include "lib/os/mapping.h"
#include "lib/runtime/prune/budget.h"
#include "lib/runtime/prune/trace_file.h"
#include "lib/runtime/state/thread.h"

/* The tally that this exit adds to, and how far that may go. */
struct exit_room {
    struct wake_ended_room *tally;
    uint64_t for_whole, for_thinned;
};

/* Whether this exit leaves the trace as that of a clean run, which nobody else writes. */
static bool exit_is_clean_end(const struct wake_header_extra *extra)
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

static uint64_t exit_room_left(uint64_t room, uint64_t taken)
{
    return room > taken ? room - taken : 0;
}

/* Children leave half of the margin to their parents, who end last. */
static struct exit_room exit_room_of_child(const struct wake_pruning *pruning)
{
    uint64_t half_margin = wake_budget_margin(pruning->cap) / 2;
    uint64_t share = wake_budget_of_children(pruning->allowed);
    uint64_t room = exit_room_left(pruning->allowed - half_margin,
                                   wake_counted(pruning->children->others_bytes));
    room = room < share ? room : share;
    return (struct exit_room){&pruning->children->ended, exit_room_left(room, half_margin), room};
}

/* When a crowd ends, its last runs are those that the user will read. So the others leave room. */
static uint64_t exit_room_for_last(const struct wake_pruning *pruning)
{
    uint64_t half_margin = wake_budget_margin(pruning->cap) / 2;
    int64_t others = (int64_t)pruning->room_count->running - 1;
    return others * WAKE_THIN_DEATH_BYTES > (int64_t)half_margin ? half_margin : 0;
}

/* Its tally is NULL if there is no count. */
static struct exit_room exit_room_of(struct wake_pruning *pruning)
{
    if (!wake_room_count_is_usable(pruning->children, WAKE_COUNT_OF_CHILDREN))
        pruning->children = NULL;
    if (!pruning->room_count && pruning->children)
        return exit_room_of_child(pruning);
    if (!pruning->room_count ||
        !wake_room_count_is_usable(pruning->room_count, WAKE_COUNT_OF_FOLDER))
        return (struct exit_room){0};
    if (pruning->room_count->allowed > pruning->cap)
        pruning->allowed = pruning->room_count->allowed;
    uint64_t room =
        exit_room_left(pruning->allowed, wake_budget_children_took(pruning) + WAKE_BUDGET_OVERHEAD);
    return (struct exit_room){&pruning->room_count->ended,
                              exit_room_left(room, wake_budget_margin(pruning->cap)),
                              exit_room_left(room, exit_room_for_last(pruning))};
}

static bool exit_take_room(struct wake_ended_room *tally, uint64_t bytes, uint64_t limit)
{
    for (uint64_t before = tally->bytes; bytes <= exit_room_left(limit, wake_counted(before));)
        if (atomic_compare_exchange_weak(&tally->bytes, &before, before + bytes))
            return true;
    return false;
}

static bool exit_discard(struct wake_image *image, uint64_t from, uint64_t to)
{
    void *pages = wake_image_at(image, from, to - from);
    return pages && wake_mapping_discard(pages, to - from);
}

/* A disk's file system gives room to the pages that it has read ahead, which no count knows of. */
static void exit_trim_pool(struct wake_runtime *runtime)
{
    struct wake_image *image = &runtime->image;
    const struct wake_geometry *geometry = &image->geometry;
    uint64_t page = geometry->page_size;
    uint64_t used = (uint64_t)wake_units_used(image) * geometry->unit_size;
    uint64_t from = wake_round_up(geometry->pool + used, page);
    uint64_t to =
        (geometry->pool + (uint64_t)geometry->unit_count * geometry->unit_size) / page * page;
    if (WAKE_CAN_DISCARD && used > WAKE_THIN_DEATH_BYTES && from < to &&
        !wake_extra(image)->unended && !wake_other_thread_traces(runtime))
        exit_discard(image, from, to);
}

static uint64_t exit_bytes_taken(const struct wake_image *image)
{
    uint64_t written = wake_bytes_written(image->header, wake_extra(image));
    uint64_t committed = wake_committed_size(image);
    return written > committed ? written : committed;
}

static bool exit_holds_errors(const struct wake_image *image)
{
    for (uint32_t index = 0, used = wake_units_used(image); index < used; index++)
        if (wake_keeping_unpack(wake_unit_at(image, index)->keeping).worth == WAKE_WORTH_SEVERE)
            return true;
    return false;
}

/* Threads that still trace find zeros there, which is no worse than any other junk. */
static bool exit_empty_trace(struct wake_runtime *runtime)
{
    struct wake_image *image = &runtime->image;
    const struct wake_header_extra *extra = wake_extra(image);
    /* A run is found through its first traces, and others may still share this one. */
    if (extra->unended || extra->parted_children || image->header->recorder.attached)
        return false;
    runtime->recording = false;
    for (uint32_t i = 0; i < image->window_count; i++)
        wake_mapping_discard(image->windows[i].address,
                             image->windows[i].end - image->windows[i].start);
    return wake_mapping_discard(image->header, image->first_size);
}

/* Returns what it has added to the tally. */
static uint64_t exit_fit_trace(struct wake_runtime *runtime, struct exit_room room)
{
    struct wake_image *image = &runtime->image;
    uint64_t bytes = exit_bytes_taken(image);
    uint64_t uncounted = bytes - wake_bytes_written(image->header, wake_extra(image));
    uint64_t recorder = image->header->recorder.attached;
    if (recorder != WAKE_RECORDER_AWAY || !WAKE_CAN_DISCARD) {
        bool is_small = bytes <= WAKE_THIN_DEATH_BYTES;
        uint64_t limit = is_small ? room.for_thinned : room.for_whole;
        bool must_stay = !WAKE_CAN_DISCARD || wake_recorder_is_reading(recorder);
        if (exit_take_room(room.tally, bytes, must_stay ? UINT64_MAX : limit))
            return bytes;
        /* No start made room for so much, and a run that has just ended must be there to read. */
        if (bytes > wake_budget_largest(runtime->pruning.cap) &&
            !atomic_exchange(&room.tally->has_large, true))
            return 0;
    }
    wake_trace_thin(image, WAKE_THIN_EXIT_BYTES, exit_discard);
    bytes = wake_extra(image)->thinned_bytes + uncounted;
    /* A program that gives up with an error also exits, and that error is worth more room. */
    uint64_t for_errors = exit_holds_errors(image) ? runtime->pruning.cap : 0;
    if (exit_take_room(room.tally, bytes, room.for_thinned + for_errors))
        return bytes;
    if (exit_empty_trace(runtime))
        return 0;
    room.tally->bytes += bytes;
    return bytes;
}

void wake_prune_at_exit(struct wake_runtime *runtime)
{
    struct wake_pruning *pruning = &runtime->pruning;
    if (!runtime->published || pruning->may_unload)
        return;
    struct wake_header_extra *extra = wake_extra(&runtime->image);
    uint64_t id = runtime->image.header->identity.id;
    struct exit_room room =
        exit_is_clean_end(extra) ? exit_room_of(pruning) : (struct exit_room){0};
    if (!room.tally || atomic_exchange(&extra->is_tallied, true))
        return;
    exit_trim_pool(runtime);
    uint64_t bytes = exit_fit_trace(runtime, room);
    if (!pruning->room_count)
        return;
    pruning->room_count->running--;
    struct wake_room_count_slot *slot = wake_room_count_find(pruning->room_count, id);
    if (slot)
        slot->counted = bytes;
    if (pruning->children)
        pruning->children->others_bytes = room.tally->bytes;
}
