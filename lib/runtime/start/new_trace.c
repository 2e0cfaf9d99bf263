#include "lib/runtime/start/new_trace.h"

#include "lib/format/core_view.h"
#include "lib/format/folder.h"
#include "lib/format/life.h"
#include "lib/format/recorder.h"
#include "lib/os/file.h"
#include "lib/os/mapping.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/runtime/prune/prune.h"
#include "lib/runtime/start/copy_trace.h"
#include "lib/runtime/start/identity.h"
#include "lib/runtime/start/listed_objects.h"
#include "lib/runtime/start/mapping.h"
#include "lib/runtime/start/objects.h"
#include "lib/runtime/start/run_folder.h"
#include "lib/runtime/start/settings.h"
#include "lib/runtime/start/tell_recorder.h"
#include "lib/runtime/state/member.h"

/* Room for what is loaded later and for rules. It costs nothing until it is used. */
#define HEAP_RESERVE ((UINT64_C(13) << 20) + WAKE_PROBE_SIZE + WAKE_CRASH_ROOM)
#define HEAP_RESERVE_MAX (UINT64_C(256) << 20)
#define MEMORY_POOL_SIZE (UINT64_C(1) << 20)
/* With less than this a file could not hold an error, which memory can. */
#define TRACE_SIZE_MIN (UINT64_C(96) << 10)

static uint64_t smaller_size(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* A file is mapped twice, so this leaves the program three quarters of its address space. */
static uint64_t address_space_share(void)
{
    return wake_address_space_limit() / 8;
}

static bool plan_file(const struct wake_runtime *runtime, const struct wake_new_trace *trace,
                      struct wake_geometry *geometry)
{
    const struct wake_image *old = &runtime->image;
    *geometry = old->geometry;
    if (runtime->has_file)
        return true;
    uint64_t heap_size = HEAP_RESERVE + trace->loaded->read_only_size;
    heap_size += old->header ? old->header->heap_top : 0;
    return wake_geometry_plan(geometry, trace->pool_size, smaller_size(heap_size, HEAP_RESERVE_MAX),
                              smaller_size(address_space_share(), wake_file_size_limit()));
}

static void show_life(struct wake_runtime *runtime, int fd)
{
    if (runtime->life_token)
        wake_unmap(runtime->life_token, wake_page_size());
    runtime->life_token = fd < 0 ? NULL : wake_life_begin(&runtime->image, fd);
    wake_member_begin_trace(runtime);
}

static void learn_of_file(struct wake_runtime *runtime, const struct wake_new_file *file)
{
    struct wake_file_status status;
    if (wake_file_status(file->fd, &status)) {
        runtime->device = status.device;
        runtime->inode = status.inode;
    }
    memcpy(runtime->path, file->path, strlen(file->path) + 1);
    runtime->parts_at_fork = wake_process_is_privileged();
    int core_fd = wake_new_file_open_for_cores(file);
    if (core_fd >= 0) {
        wake_core_view_open(&runtime->image, core_fd);
        wake_file_close(core_fd);
    }
    wake_room_judge(&runtime->room, &runtime->image, file->fd);
}

static void begin_recording(struct wake_runtime *runtime, const struct wake_new_file *file)
{
    runtime->process->is_creator = true;
    runtime->process->recorded = false;
    runtime->published = false;
    runtime->image.fd = file->fd < 0 ? 0 : file->fd;
    if (file->fd >= 0)
        learn_of_file(runtime, file);
    show_life(runtime, file->fd);
    runtime->has_file = true;
    runtime->recording = true;
}

static int move_to_image(struct wake_runtime *runtime, struct wake_image *fresh, int fd,
                         uint64_t shift)
{
    struct wake_image *old = &runtime->image;
    if (!wake_copy_sites(fresh, old, shift) || !wake_copy_rules(fresh, old))
        return -ENOSPC;
    if (!runtime->has_file)
        return wake_map_relocate(runtime, fresh, fd, shift);
    uint32_t leaving = runtime->process->is_counted;
    wake_extra(old)->unended -= leaving;
    int result = wake_map_replace(runtime, fresh, fd);
    if (result < 0)
        wake_extra(old)->unended += leaving;
    return result;
}

static int enter_later_trace(struct wake_runtime *runtime, struct wake_new_trace *trace,
                             const struct wake_geometry *geometry)
{
    int fd = trace->file.fd;
    uint64_t shift = runtime->has_file ? 0 : wake_heap_shift(geometry, &runtime->image);
    struct wake_image fresh = {
        .geometry = *geometry, .counter_kind = runtime->image.counter_kind, .fd = fd < 0 ? 0 : fd};
    int result = wake_map_image(&fresh, fd);
    if (result < 0)
        return result;
    if (trace->is_part_of_run)
        wake_identity_inherit(runtime, &fresh);
    else
        wake_identity_write(runtime, &fresh, trace->loaded);
    result = move_to_image(runtime, &fresh, fd, shift);
    if (result < 0) {
        wake_unmap_image(&fresh);
        return result;
    }
    begin_recording(runtime, &trace->file);
    wake_objects_remap(runtime, shift);
    /* The old addresses do not show the new heap, so sites must find their switches again. */
    if (!WAKE_CAN_MAP_OVER) {
        wake_listed_objects_follow(runtime);
        runtime->dynamic_sites = NULL;
    }
    return 0;
}

int wake_trace_enter(struct wake_runtime *runtime, struct wake_new_trace *trace,
                     const struct wake_geometry *geometry)
{
    if (runtime->image.header)
        return enter_later_trace(runtime, trace, geometry);
    runtime->image.geometry = *geometry;
    int result = wake_map_image(&runtime->image, trace->file.fd);
    if (result < 0)
        return result;
    wake_identity_write(runtime, &runtime->image, trace->loaded);
    begin_recording(runtime, &trace->file);
    return 0;
}

int wake_trace_create(struct wake_runtime *runtime, struct wake_new_trace *trace,
                      const struct wake_geometry *geometry)
{
    int result = wake_new_file_create(&trace->file, geometry->file_size, TRACE_SIZE_MIN);
    return result < 0 ? result : wake_trace_enter(runtime, trace, geometry);
}

int wake_trace_make(struct wake_runtime *runtime, struct wake_new_trace *trace)
{
    struct wake_geometry geometry;
    struct wake_new_file *file = &trace->file;
    if (!plan_file(runtime, trace, &geometry))
        return -EFBIG;
    int result = wake_new_file_begin(file, trace->folder, true);
    if (result == 0) {
        wake_prune(runtime, file->folder, &geometry);
        result = wake_trace_create(runtime, trace, &geometry);
    }
    if (result < 0) {
        wake_new_file_close(file);
        return result;
    }
    wake_run_folder_remember(&runtime->folder, file,
                             runtime->parts_at_fork && trace->loaded->changes_root);
    return 0;
}

void wake_trace_publish(struct wake_runtime *runtime, struct wake_new_trace *trace)
{
    struct wake_new_file *file = &trace->file;
    char name[WAKE_TRACE_NAME_MAX];
    wake_trace_name(name, &runtime->image.header->identity);
    int result = wake_new_file_publish(file, name);
    if (result < 0) {
        wake_warn_failure("cannot name a trace in", file->path, result);
    } else {
        memcpy(runtime->path, file->path, strlen(file->path) + 1);
        runtime->published = true;
        wake_tell_recorder(&runtime->image, file, wake_setting(WAKE_RECORDER_VARIABLE));
        wake_prune_add_trace(runtime, file->folder, name);
    }
    runtime->image.fd = 0;
    wake_new_file_close(file);
}

int wake_trace_make_in_memory(struct wake_runtime *runtime, bool with_pool)
{
    wake_geometry_plan(&runtime->image.geometry, with_pool ? MEMORY_POOL_SIZE : 0, HEAP_RESERVE_MAX,
                       address_space_share());
    return wake_map_image(&runtime->image, WAKE_PRIVATE_MEMORY);
}
