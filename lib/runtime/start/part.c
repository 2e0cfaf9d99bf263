#include "lib/runtime/start/part.h"

#include "lib/format/folder.h"
#include "lib/format/life.h"
#include "lib/format/pool_parts.h"
#include "lib/format/recorder.h"
#include "lib/os/file.h"
#include "lib/os/mapping.h"
#include "lib/os/memory.h"
#include "lib/os/sandbox.h"
#include "lib/runtime/prune/prune.h"
#include "lib/runtime/start/copy_trace.h"
#include "lib/runtime/start/mapping.h"
#include "lib/runtime/start/new_trace.h"
#include "lib/runtime/start/objects.h"
#include "lib/runtime/start/run_folder.h"
#include "lib/runtime/start/settings.h"
#include "lib/runtime/start/tell_recorder.h"
#include "lib/runtime/state/exit.h"
#include "lib/runtime/state/thread.h"

/* A prune looks at every file, so with many running it waits for a quarter as many forks. */
enum { PART_FILES_PER_FORK = 4, PART_PRUNE_PAUSE = 64 };

/* Such as that of a child which went on to exec. */
static bool is_unused_part(int folder, const char *name)
{
    struct wake_file_head head;
    int fd = wake_folder_open_file(folder, name, false);
    if (fd < 0)
        return false;
    bool is_unused = wake_file_head_read(fd, &head) && head.extra.parent_trace &&
                     wake_life_of(fd, &head.header.identity, &head.extra) == WAKE_LIFE_ENDED &&
                     wake_file_head_read(fd, &head) && !head.extra.crashed_processes &&
                     !head.extra.has_unnamed_children && !head.header.dropped &&
                     !head.extra.has_recorded;
    wake_file_close(fd);
    return is_unused;
}

/* Returns how many files are left. */
static uint32_t remove_unused_parts(int folder, const struct wake_identity *parent)
{
    char parent_name[WAKE_TRACE_NAME_MAX];
    WAKE_SCOPED_BUFFER names = {0};
    uint32_t left = 0;
    wake_folder_list(folder, &names);
    wake_trace_name(parent_name, parent);
    size_t program_length = strcspn(parent_name, "-") + 1;
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
        const char *name = names.data + at;
        left += strncmp(name, parent_name, program_length) != 0 || !is_unused_part(folder, name) ||
                wake_folder_remove(folder, name) != 0;
    }
    return left;
}

static void prune_if_due(struct wake_runtime *runtime, int folder)
{
    const struct wake_image *parent = &runtime->image;
    struct wake_header_extra *extra = wake_extra(parent);
    uint32_t forks = extra->parted_children;
    uint32_t due = extra->prune_at_child;
    if (forks < due ||
        !atomic_compare_exchange_strong(&extra->prune_at_child, &due, forks + PART_PRUNE_PAUSE))
        return;
    uint32_t files = remove_unused_parts(folder, &parent->header->identity);
    wake_prune(runtime, folder, &parent->geometry);
    extra->prune_at_child = forks + files / PART_FILES_PER_FORK;
}

/* What `set --size` has added to the parent's pool, as empty parts at the same offsets. */
static void inherit_size(struct wake_image *image, const struct wake_image *parent)
{
    const struct wake_header_extra *from = wake_extra(parent);
    uint32_t count = from->part_count;
    uint64_t size = from->grown_size;
    if (!count || count > WAKE_POOL_PARTS || size <= image->size ||
        !wake_file_lengthen(image->fd, size))
        return;
    wake_extra(image)->grown_size = size;
    for (uint32_t i = 0; i < count; i++)
        wake_pool_add_part(image, from->parts[i].offset, from->parts[i].count);
}

static int enter_named_trace(struct wake_runtime *runtime, struct wake_new_trace *trace,
                             const struct wake_image *parent)
{
    int result = wake_run_folder_open(&runtime->folder, &trace->file);
    if (result == 0) {
        prune_if_due(runtime, trace->file.folder);
        result = wake_trace_create(runtime, trace, &runtime->image.geometry);
    }
    if (result == 0 && parent->header)
        inherit_size(&runtime->image, parent);
    if (result == 0)
        wake_trace_publish(runtime, trace);
    else
        wake_new_file_close(&trace->file);
    return result;
}

/* This needs no call that malloc does not. */
static int enter_shared_memory(struct wake_runtime *runtime, struct wake_new_trace *trace)
{
    wake_extra(&runtime->image)->has_unnamed_children = true;
    trace->file.fd = WAKE_SHARED_MEMORY;
    return wake_trace_enter(runtime, trace, &runtime->image.geometry);
}

/* The command finds a file without a name for as long as its process lives. */
static int enter_unnamed_trace(struct wake_runtime *runtime, struct wake_new_trace *trace)
{
    const struct wake_geometry *geometry = &runtime->image.geometry;
    wake_extra(&runtime->image)->has_unnamed_children = true;
    wake_tell_recorder_of_failure(wake_setting(WAKE_RECORDER_VARIABLE));
    int result = wake_new_file_in_memory(&trace->file, WAKE_UNNAMED_TRACE, geometry->file_size);
    if (result == 0)
        result = wake_trace_enter(runtime, trace, geometry);
    wake_new_file_close(&trace->file);
    runtime->image.fd = 0;
    return result;
}

static int enter_own_trace(struct wake_runtime *runtime, struct wake_new_trace *trace,
                           const struct wake_image *parent)
{
    if (!wake_may_fork_in_sandbox() && (enter_named_trace(runtime, trace, parent) == 0 ||
                                        enter_unnamed_trace(runtime, trace) == 0))
        return 0;
    return enter_shared_memory(runtime, trace);
}

/* Its header is NULL where a file cannot be mapped again without a handle. */
static void map_again(struct wake_image *again, const struct wake_image *image)
{
    *again = (struct wake_image){
        .header = wake_mapping_extend(image->header, image->first_size),
        .geometry = image->geometry,
        .size = image->size,
        .first_size = image->first_size,
        .backing = WAKE_BACKING_SHARED,
    };
}

void wake_part_from_parent(struct wake_runtime *runtime)
{
    struct wake_image parent;
    struct wake_new_trace trace = {.is_part_of_run = true};
    /* A fork handler that ran before ours may have recorded. */
    if (runtime->process->recorded) {
        wake_writers_mark_exit(runtime, true);
        wake_threads_forget(runtime);
    }
    uint64_t rules_version = runtime->image.header->rules_current;
    wake_extra(&runtime->image)->parted_children++;
    map_again(&parent, &runtime->image);
    int result = enter_own_trace(runtime, &trace, &parent);
    wake_prune_leave_count(runtime);
    if (result < 0)
        wake_warn_failure("a child has to share the trace", runtime->path, result);
    if (!parent.header)
        return;
    if (result == 0 && parent.header->rules_current != rules_version) {
        wake_copy_rules(&runtime->image, &parent);
        wake_objects_switch_private(runtime);
    }
    wake_unmap_image(&parent);
}
