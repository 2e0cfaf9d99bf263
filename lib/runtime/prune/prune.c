#include "lib/runtime/prune/prune.h"

#include "lib/os/process.h"
#include "lib/runtime/prune/budget.h"
#include "lib/runtime/prune/policy.h"

enum {
    PRUNE_FILES_PER_START = 8,
    PRUNE_TABLES_SIZE = 512 << 10,  /* what a usual trace takes beside its pool */
    PRUNE_HEADROOM_MIN = 256 << 10, /* for the last words of a few processes, whatever the cap */
};

/* The room that a start sees to, so that its own exit need not give up any record. */
static uint64_t prune_headroom(uint64_t cap, const struct wake_geometry *geometry)
{
    uint64_t own = wake_pool_end(geometry) - geometry->pool + PRUNE_TABLES_SIZE;
    uint64_t largest = wake_budget_largest(cap);
    uint64_t room =
        (own < largest ? own : largest) + wake_budget_margin(cap) + WAKE_BUDGET_OVERHEAD;
    return room > PRUNE_HEADROOM_MIN ? room : PRUNE_HEADROOM_MIN;
}

static uint64_t prune_folder_changed_ns(int folder)
{
    struct wake_file_status status = {0};
    wake_file_status(folder, &status);
    return status.modified_ns;
}

/* A start that finds the count above this, less its headroom, scans again. */
static uint64_t prune_allowed(uint64_t bytes, uint64_t cap, uint64_t headroom)
{
    uint64_t next_scan = bytes + wake_budget_slack(cap);
    if (bytes + headroom <= cap)
        return cap;
    return (bytes <= cap && next_scan > cap ? cap : next_scan) + headroom;
}

/* Whatever exits add during the scan stays counted. */
static void prune_and_recount(struct wake_pruning *pruning, int folder, uint64_t headroom)
{
    WAKE_SCOPED_SCAN scan = {0};
    struct wake_room_count *room_count = pruning->room_count;
    uint64_t cap = pruning->cap;
    uint64_t before = room_count->ended.bytes;
    uint64_t children_before = pruning->children ? pruning->children->ended.bytes : 0;
    int32_t running_before = room_count->running;
    room_count->is_doubtful = false;
    room_count->ended.has_large = false;
    if (pruning->children)
        pruning->children->ended.has_large = false;
    if (!wake_scan_take(&scan, folder, room_count))
        return;
    wake_prune_scanned(&scan, cap, wake_program_key(wake_program_name()));
    room_count->ended.bytes += scan.bytes - before;
    room_count->running += (int32_t)(scan.running - (uint32_t)running_before);
    if (pruning->children)
        pruning->children->ended.bytes -= children_before;
    room_count->allowed = prune_allowed(scan.bytes, cap, headroom);
    room_count->cap = cap;
    room_count->files = (uint32_t)scan.files;
    room_count->starts = 0;
    room_count->folder_changed_ns = prune_folder_changed_ns(folder);
}

static bool prune_lacks_room(const struct wake_pruning *pruning, uint64_t headroom)
{
    const struct wake_room_count *room_count = pruning->room_count;
    const struct wake_ended_room none = {0};
    const struct wake_ended_room *children = pruning->children ? &pruning->children->ended : &none;
    uint64_t allowed = room_count->allowed;
    return room_count->ended.has_large || children->has_large ||
           room_count->ended.bytes > allowed || children->bytes > allowed ||
           room_count->ended.bytes + children->bytes + headroom > allowed;
}

/*
 * A doubt waits until the starts since the last scan have paid for another. So does the question
 * whether this program's exit will fit within the cap.
 */
static bool prune_is_due(const struct wake_pruning *pruning, int folder, uint64_t headroom)
{
    struct wake_room_count *room_count = pruning->room_count;
    wake_room_count_settle(room_count, folder, PRUNE_FILES_PER_START);
    if (room_count->folder_changed_ns != prune_folder_changed_ns(folder))
        room_count->is_doubtful = true;
    uint64_t paid = (uint64_t)++room_count->starts * PRUNE_FILES_PER_START;
    bool has_question = room_count->is_doubtful || room_count->allowed > pruning->cap;
    return room_count->cap != pruning->cap || prune_lacks_room(pruning, headroom) ||
           (has_question && paid >= room_count->files);
}

static void prune_map_children(struct wake_pruning *pruning, int folder, bool create)
{
    int fd = wake_room_count_open(folder, WAKE_COUNT_OF_CHILDREN, create);
    wake_room_count_unmap(pruning->children, WAKE_COUNT_OF_CHILDREN);
    pruning->children = wake_room_count_map(fd, WAKE_COUNT_OF_CHILDREN);
    if (fd >= 0)
        wake_file_close(fd);
}

/* Returns the handle of the folder's count, or a negative errno. */
static int prune_map_counts(struct wake_runtime *runtime, int folder, bool create)
{
    struct wake_pruning *pruning = &runtime->pruning;
    int fd = wake_room_count_open(folder, WAKE_COUNT_OF_FOLDER, create);
    wake_room_count_unmap(pruning->room_count, WAKE_COUNT_OF_FOLDER);
    pruning->room_count = wake_room_count_map(fd, WAKE_COUNT_OF_FOLDER);
    prune_map_children(pruning, folder, create && runtime->parts_at_fork);
    return fd;
}

/* The lock keeps two pruners from freeing the same room twice. */
static void prune_with_room_count(struct wake_runtime *runtime, int folder,
                                  const struct wake_geometry *geometry, bool create)
{
    struct wake_pruning *pruning = &runtime->pruning;
    uint64_t headroom = prune_headroom(pruning->cap, geometry);
    int fd = prune_map_counts(runtime, folder, create);
    if (pruning->room_count && prune_is_due(pruning, folder, headroom) &&
        wake_file_lock(fd) != -EWOULDBLOCK) {
        prune_and_recount(pruning, folder, headroom);
        wake_file_unlock(fd);
    }
    if (fd >= 0)
        wake_file_close(fd);
}

void wake_prune(struct wake_runtime *runtime, int folder, const struct wake_geometry *geometry)
{
    WAKE_SCOPED_SCAN scan = {0};
    uint64_t cap = runtime->pruning.cap;
    prune_with_room_count(runtime, folder, geometry, false);
    if (!runtime->pruning.room_count && wake_scan_take(&scan, folder, NULL))
        wake_prune_scanned(&scan, cap, wake_program_key(wake_program_name()));
}

void wake_prune_add_trace(struct wake_runtime *runtime, int folder, const char *name)
{
    struct wake_pruning *pruning = &runtime->pruning;
    uint64_t id = runtime->image.header->identity.id;
    /* A scan that comes below counts this run itself. */
    if (pruning->room_count && !wake_extra(&runtime->image)->parent_trace)
        pruning->room_count->running++;
    /* Only now, so that a folder with no room for a trace stays empty. */
    if (!pruning->room_count)
        prune_with_room_count(runtime, folder, &runtime->image.geometry, true);
    else if (!pruning->children && runtime->parts_at_fork)
        prune_map_children(pruning, folder, true);
    struct wake_room_count *room_count = pruning->room_count;
    if (!room_count)
        return;
    if (!wake_room_count_find(room_count, id))
        wake_room_count_watch(room_count, id, name);
    room_count->folder_changed_ns = prune_folder_changed_ns(folder);
    pruning->allowed = room_count->allowed > pruning->cap ? room_count->allowed : pruning->cap;
    if (pruning->children)
        pruning->children->others_bytes = room_count->ended.bytes;
}

void wake_prune_leave_count(struct wake_runtime *runtime)
{
    wake_room_count_unmap(runtime->pruning.room_count, WAKE_COUNT_OF_FOLDER);
    runtime->pruning.room_count = NULL;
}
