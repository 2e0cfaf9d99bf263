#include "lib/runtime/start/start.h"

#include "lib/format/recorder.h"
#include "lib/os/announce.h"
#include "lib/os/process.h"
#include "lib/os/sandbox.h"
#include "lib/os/thread_name.h"
#include "lib/runtime/crash/crash.h"
#include "lib/runtime/print/output.h"
#include "lib/runtime/start/identity.h"
#include "lib/runtime/start/join.h"
#include "lib/runtime/start/new_trace.h"
#include "lib/runtime/start/settings.h"
#include "lib/runtime/start/tell_recorder.h"
#include "lib/runtime/state/exit.h"
#include "lib/runtime/state/lock.h"
#include "lib/runtime/state/member.h"
#include "lib/runtime/state/thread.h"

static void warn_of_no_trace(const struct wake_new_file *file, int error)
{
    if (error == -EFBIG)
        wake_warn("cannot make a trace: the limit on file size (ulimit -f) is too low", NULL);
    else
        wake_warn_failure("cannot make a trace in", file->path, error);
}

/* With no file, a core can still hold the last records. */
static void record_in_memory(struct wake_runtime *runtime, const struct wake_loaded_objects *loaded)
{
    wake_identity_write(runtime, &runtime->image, loaded);
    wake_member_begin_trace(runtime);
    runtime->recording = true;
    wake_objects_switch_private(runtime);
}

/* Under a recorder, the room may only be held by traces that it has yet to drain. */
static int make_first_trace(struct wake_runtime *runtime, struct wake_new_trace *trace)
{
    enum { PAUSES_MAX = 50 };
    int result = wake_trace_make(runtime, trace);
    for (int pauses = 0; result == -ENOSPC && pauses < PAUSES_MAX &&
                         wake_announce_pause(wake_setting(WAKE_RECORDER_VARIABLE));
         pauses++)
        result = wake_trace_make(runtime, trace);
    return result;
}

/* Returns whether there is a new trace to publish. */
static bool make_image(struct wake_runtime *runtime, struct wake_new_trace *trace, bool active)
{
    bool is_due = active && runtime->wanted_pool_size;
    trace->pool_size = runtime->wanted_pool_size;
    if (is_due) {
        runtime->wanted_pool_size = 0;
        int result = make_first_trace(runtime, trace);
        if (result == 0)
            return true;
        warn_of_no_trace(&trace->file, result);
        wake_tell_recorder_of_failure(wake_setting(WAKE_RECORDER_VARIABLE));
    }
    if (!runtime->image.header)
        wake_trace_make_in_memory(runtime, trace->pool_size != 0);
    if (is_due && runtime->image.header)
        record_in_memory(runtime, trace->loaded);
    return false;
}

static bool start_locked(struct wake_runtime *runtime, const struct wake_sections *sections,
                         const struct wake_loaded_objects *loaded, bool active)
{
    struct wake_new_trace trace = {.loaded = loaded};
    bool first = !runtime->image.header;
    if (first) {
        const char *name = wake_program_name();
        memcpy(runtime->name_at_start, name, strnlen(name, sizeof runtime->name_at_start - 1));
        runtime->output = runtime->output ? runtime->output : wake_output_create();
        if (!runtime->output)
            return false;
        runtime->wanted_pool_size =
            !WAKE_HAS_TRACE || wake_process_is_set_id() ? 0 : wake_pool_size_setting();
        runtime->lineage.may_daemonize = loaded->may_daemonize;
        runtime->pruning.cap = wake_folder_size_setting();
        runtime->image.counter_kind = wake_counter_setting();
    }
    runtime->pruning.may_unload |= loaded->may_unload;
    bool made = make_image(runtime, &trace, active);
    if (!runtime->image.header)
        return false;
    if (first)
        wake_apply_settings(runtime);
    wake_the_runtime = runtime;
    if (sections)
        wake_object_add(runtime, sections, loaded->object);
    if (made)
        wake_trace_publish(runtime, &trace);
    return true;
}

struct wake_runtime *wake_runtime_start(const struct wake_sections *sections, bool passive)
{
    struct wake_loaded_objects loaded;
    bool first_of_copy = !wake_the_runtime;
    wake_list_loaded_objects(&loaded, sections ? sections->switches : NULL);
    bool expected_sandbox = wake_sandbox_is_expected();
    if (first_of_copy)
        wake_apply_sandbox_setting();
    wake_sandbox_study();
    struct wake_runtime *runtime = wake_runtime_join(loaded.may_have_other_copy);
    if (runtime && !runtime->can_name_threads && wake_program_can_name_threads())
        runtime->can_name_threads = true;
    {
        WAKE_SCOPED_LOCK lock = {0};
        if (!runtime || !wake_lock(runtime, &lock))
            return NULL;
        if (runtime->image.header && wake_sandbox_is_expected() != expected_sandbox)
            wake_output_expect_sandbox(runtime);
        if (!start_locked(runtime, sections, &loaded, !passive || wake_setting("WAKELOG")))
            return NULL;
        if (first_of_copy && runtime->process->exited)
            wake_process_mark_exit(runtime, false);
    }
    if (first_of_copy)
        wake_crash_start(wake_crash_setting());
    return runtime;
}

/* Needs the lock. */
static int change_trace(struct wake_runtime *runtime, struct wake_new_trace *trace)
{
    bool was_recording = runtime->recording;
    if (was_recording && wake_other_thread_traces(runtime))
        return -EBUSY;
    /* Its part in the old trace ends here, and that is no death. */
    if (was_recording)
        wake_writers_mark_exit(runtime, true);
    int result = wake_trace_make(runtime, trace);
    if (result < 0 && was_recording)
        wake_writers_mark_exit(runtime, false);
    if (result < 0)
        return result;
    if (was_recording)
        wake_threads_forget(runtime);
    runtime->wanted_pool_size = 0;
    wake_trace_publish(runtime, trace);
    return 0;
}

int wake_runtime_start_trace(struct wake_runtime *runtime, const char *folder, uint64_t size)
{
    struct wake_loaded_objects loaded;
    wake_list_loaded_objects(&loaded, NULL);
    WAKE_SCOPED_LOCK lock = {0};
    if (size > WAKE_POOL_SIZE_MAX)
        return -EINVAL;
    if (!wake_lock(runtime, &lock))
        return -EDEADLK;
    if (runtime->has_file)
        return -EALREADY;
    size = size ? size : runtime->wanted_pool_size;
    struct wake_new_trace trace = {.loaded = &loaded,
                                   .folder = folder && *folder ? folder : NULL,
                                   .pool_size = size ? size : wake_pool_size_setting()};
    return trace.pool_size ? change_trace(runtime, &trace) : -ECANCELED;
}

int wake_runtime_detach(struct wake_runtime *runtime)
{
    struct wake_loaded_objects loaded;
    wake_list_loaded_objects(&loaded, NULL);
    WAKE_SCOPED_LOCK lock = {0};
    if (!wake_lock(runtime, &lock))
        return -EDEADLK;
    wake_process_identify(runtime);
    if (!runtime->has_file ||
        (runtime->process->is_creator && !wake_extra(&runtime->image)->parent_trace))
        return 0;
    struct wake_new_trace trace = {.loaded = &loaded};
    return change_trace(runtime, &trace);
}
