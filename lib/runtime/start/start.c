#include "lib/runtime/start/start.h"

#include "lib/format/folder.h"
#include "lib/format/recorder.h"
#include "lib/os/memory.h"
#include "lib/os/new_file.h"
#include "lib/rules/apply_rules.h"
#include "lib/runtime/crash/crash.h"
#include "lib/runtime/print/output.h"
#include "lib/runtime/start/identity.h"
#include "lib/runtime/start/join.h"
#include "lib/runtime/start/mapping.h"
#include "lib/runtime/start/prune.h"
#include "lib/runtime/start/settings.h"
#include "lib/runtime/state/exit.h"
#include "lib/runtime/state/lock.h"
#include "lib/runtime/state/thread.h"

/* Room for what is loaded later and for rules. It costs address space alone until it is used. */
#define HEAP_RESERVE (UINT64_C(12) << 20)
#define HEAP_RESERVE_MAX (UINT64_C(256) << 20)
#define MEMORY_POOL_SIZE (UINT64_C(1) << 20)

static uint64_t smaller_size(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static int open_trace(struct wake_runtime *runtime, struct wake_new_file *file,
                      struct wake_image *image, const struct wake_loaded_objects *loaded)
{
    int result = wake_new_file_begin(file);
    if (result == 0) {
        wake_prune(file->folder);
        result = wake_new_file_create(file, image->geometry.file_size, WAKE_HEADERS_SIZE);
    }
    if (result == 0)
        result = wake_map_image(image, file->fd);
    if (result < 0) {
        wake_new_file_close(file);
        return result;
    }
    wake_identity_write(runtime, image, loaded);
    return 0;
}

/* The image is already the file. */
static void begin_recording(struct wake_runtime *runtime, const struct wake_new_file *file)
{
    struct wake_file_status status;
    if (wake_file_status(file->fd, &status)) {
        runtime->device = status.device;
        runtime->inode = status.inode;
    }
    memcpy(runtime->path, file->path, strlen(file->path) + 1);
    runtime->process->is_creator = true;
    runtime->published = false;
    runtime->chunks_committed = 0;
    runtime->image.fd = file->fd;
    wake_map_for_cores(&runtime->image, file->fd);
    runtime->has_file = true;
    runtime->recording = true;
}

static void publish_trace(struct wake_runtime *runtime, struct wake_new_file *file)
{
    struct wake_header *header = runtime->image.header;
    const char *recorder = wake_setting(WAKE_RECORDER_VARIABLE);
    char name[WAKE_TRACE_NAME_MAX];
    wake_trace_name(name, &header->identity);
    int result = wake_new_file_publish(file, name);
    if (result < 0) {
        wake_warn_failure("cannot name a trace in", file->path, result);
    } else {
        memcpy(runtime->path, file->path, strlen(file->path) + 1);
        runtime->published = true;
        if (recorder) {
            header->recorder.attached = WAKE_RECORDER_ATTACHED;
            if (!wake_new_file_announce(file, recorder))
                header->recorder.attached = 0;
        }
    }
    runtime->image.fd = 0;
    wake_new_file_close(file);
}

static bool copy_range(struct wake_image *to, struct wake_image *from, uint64_t start, uint64_t end)
{
    if (end <= start)
        return true;
    const void *source = wake_image_at(from, start, end - start);
    return source && wake_image_write(to, start, source, end - start);
}

/* Every site keeps its id and its offsets, so nothing that the process remembers goes stale. */
static bool copy_catalog(struct wake_image *to, struct wake_image *from)
{
    const struct wake_geometry *geometry = &to->geometry;
    for (size_t i = 0; i < WAKE_BLOCK_BUCKETS; i++)
        to->header->blocks[i] = from->header->blocks[i];
    uint64_t top = from->header->heap_top;
    to->header->heap_top = top;
    to->header->site_ids = from->header->site_ids;
    to->header->has_sink = from->header->has_sink;
    memcpy(to->header->output, from->header->output, sizeof to->header->output);
    if (!copy_range(to, from, geometry->heap, smaller_size(top, geometry->pool)) ||
        !copy_range(to, from, wake_pool_end(geometry), top))
        return false;

    wake_extra(to)->crash_setup = wake_extra(from)->crash_setup;
    struct wake_catalog_walk walk = {0};
    for (struct wake_block_ref found; wake_catalog_next(to, &walk, &found);)
        found.block->rate_limits = 0;
    WAKE_SCOPED_RULES rules = {0};
    wake_stored_rules(from, &rules);
    return wake_apply_rules(to, &rules, false) == 0;
}

/* Leaves `file` open, to be published. */
static int move_to_new_trace(struct wake_runtime *runtime, struct wake_new_file *file,
                             const struct wake_loaded_objects *loaded)
{
    struct wake_image fresh = {.geometry = runtime->image.geometry,
                               .counter_kind = runtime->image.counter_kind};
    int result = fresh.geometry.file_size <= wake_file_size_limit()
                     ? open_trace(runtime, file, &fresh, loaded)
                     : -EFBIG;
    if (result < 0)
        return result;
    result = copy_catalog(&fresh, &runtime->image) ? wake_map_replace(&runtime->image, file->fd)
                                                   : -ENOSPC;
    wake_unmap_image(&fresh);
    if (result < 0) {
        wake_new_file_close(file);
        return result;
    }
    begin_recording(runtime, file);
    wake_objects_remap(runtime);
    return 0;
}

static void warn_of_no_trace(const struct wake_new_file *file, int error)
{
    if (error == -EFBIG)
        wake_warn("cannot make a trace: the limit on file size (ulimit -f) is too low", NULL);
    else
        wake_warn_failure("cannot make a trace in", file->path, error);
}

/* A file is mapped twice, so this leaves the program three quarters of its address space. */
static uint64_t address_space_share(void)
{
    return wake_address_space_limit() / 8;
}

static void plan_image(struct wake_runtime *runtime, const struct wake_loaded_objects *loaded)
{
    struct wake_image *image = &runtime->image;
    uint64_t pool_size = wake_pool_size_setting();
    uint64_t heap_size = smaller_size(HEAP_RESERVE + loaded->read_only_size, HEAP_RESERVE_MAX);
    uint64_t share = address_space_share();
    runtime->trace_wanted = pool_size != 0;
    /* Where no file fits, making one fails and says so. */
    if (!pool_size || !wake_geometry_plan(&image->geometry, pool_size, heap_size,
                                          smaller_size(share, wake_file_size_limit())))
        wake_geometry_plan(&image->geometry, pool_size, heap_size, share);
    image->counter_kind = wake_counter_setting();
}

/* With no file, a core can still hold the last records. */
static void record_in_memory(struct wake_runtime *runtime, const struct wake_loaded_objects *loaded)
{
    struct wake_image *image = &runtime->image;
    wake_geometry_plan(&image->geometry, MEMORY_POOL_SIZE, HEAP_RESERVE, address_space_share());
    if (wake_map_image(image, -1) == 0) {
        wake_identity_write(runtime, image, loaded);
        runtime->recording = true;
    }
}

static int make_trace(struct wake_runtime *runtime, struct wake_new_file *file,
                      const struct wake_loaded_objects *loaded)
{
    if (runtime->image.header)
        return move_to_new_trace(runtime, file, loaded);
    int result = open_trace(runtime, file, &runtime->image, loaded);
    if (result == 0)
        begin_recording(runtime, file);
    return result;
}

/* Returns whether it has left `file` open, to be published. */
static bool make_image(struct wake_runtime *runtime, struct wake_new_file *file,
                       const struct wake_loaded_objects *loaded, bool active)
{
    struct wake_image *image = &runtime->image;
    if (active && runtime->trace_wanted) {
        runtime->trace_wanted = false;
        int result = make_trace(runtime, file, loaded);
        if (result == 0)
            return true;
        warn_of_no_trace(file, result);
        if (!image->header)
            record_in_memory(runtime, loaded);
    }
    if (!image->header)
        wake_map_image(image, -1);
    return false;
}

static bool start_locked(struct wake_runtime *runtime, const struct wake_sections *sections,
                         const struct wake_loaded_objects *loaded, bool active)
{
    struct wake_new_file file;
    bool first = !runtime->image.header;
    file.path[0] = '\0';
    if (first) {
        runtime->output = runtime->output ? runtime->output : wake_output_create();
        if (!runtime->output)
            return false;
        plan_image(runtime, loaded);
    }
    bool made = make_image(runtime, &file, loaded, active);
    if (!runtime->image.header)
        return false;
    if (first)
        wake_apply_settings(runtime);
    wake_the_runtime = runtime;
    if (sections)
        wake_object_add(runtime, sections, loaded->object);
    /* Last, so that whoever sees the file sees its sites. */
    if (made)
        publish_trace(runtime, &file);
    return true;
}

struct wake_runtime *wake_runtime_start(const struct wake_sections *sections, bool passive)
{
    struct wake_loaded_objects loaded;
    bool first_of_copy = !wake_the_runtime;
    wake_list_loaded_objects(&loaded, sections ? sections->switches : NULL);
    struct wake_runtime *runtime = wake_runtime_join(loaded.may_have_other_copy);
    {
        WAKE_SCOPED_LOCK lock = {0};
        if (!runtime || !wake_lock(runtime, &lock) ||
            !start_locked(runtime, sections, &loaded, !passive || wake_setting("WAKELOG")))
            return NULL;
        if (first_of_copy && runtime->process->exited)
            wake_process_mark_exit(runtime, false);
    }
    if (first_of_copy)
        wake_crash_start(wake_crash_setting());
    return runtime;
}

int wake_runtime_detach(struct wake_runtime *runtime)
{
    struct wake_new_file file;
    struct wake_loaded_objects loaded;
    wake_list_loaded_objects(&loaded, NULL);
    WAKE_SCOPED_LOCK lock = {0};
    if (!wake_lock(runtime, &lock))
        return -EDEADLK;
    wake_process_identify(runtime);
    const struct wake_process *process = runtime->process;
    if (!runtime->has_file || process->is_creator)
        return 0;
    if (wake_other_thread_traces(runtime))
        return -EBUSY;
    /* Its part in the old trace ends here, and that is no death. */
    wake_writers_mark_exit(runtime, true);
    int result = move_to_new_trace(runtime, &file, &loaded);
    if (result < 0) {
        wake_writers_mark_exit(runtime, false);
        return result;
    }
    wake_threads_forget(runtime);
    publish_trace(runtime, &file);
    return 0;
}
