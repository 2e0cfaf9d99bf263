/* The public functions that record nothing. */
#include "lib/format/notice_ring.h"
#include "lib/rules/apply_rules.h"
#include "lib/runtime/crash/crash.h"
#include "lib/runtime/print/output.h"
#include "lib/runtime/prune/at_exit.h"
#include "lib/runtime/start/descendants.h"
#include "lib/runtime/start/listed_objects.h"
#include "lib/runtime/start/settings.h"
#include "lib/runtime/start/start.h"
#include "lib/runtime/state/exit.h"
#include "lib/runtime/state/lock.h"
#include "lib/runtime/state/public.h"

void wake_unload(const struct wake_bounds *bounds)
{
    WAKE_KEEP_ERRNO;
    WAKE_SCOPED_LOCK lock = {0};
    struct wake_runtime *runtime = wake_the_runtime;
    if (runtime && wake_lock(runtime, &lock))
        wake_object_release(runtime, wake_relative(&bounds->switches));
}

static void leave_as_copy(struct wake_runtime *runtime)
{
    if (--runtime->copies == 0) {
        wake_process_mark_exit(runtime, true);
        wake_objects_outlive_exit(runtime);
        wake_prune_at_exit(runtime);
    }
}

/* The program counts as a copy, since DLLs are told of every exit, also of one through abort. */
void wake_load_listed(const void *address, int passive)
{
    WAKE_KEEP_ERRNO;
    struct wake_loaded_objects loaded;
    wake_list_loaded_objects(&loaded, address);
    struct wake_runtime *runtime = wake_runtime_start(NULL, passive);
    WAKE_SCOPED_LOCK lock = {0};
    if (!runtime || !wake_lock(runtime, &lock))
        return;
    wake_listed_object_add(runtime, &loaded);
    if (!*loaded.object && !atomic_exchange(&runtime->counts_program, true))
        runtime->copies++;
}

void wake_unload_listed(const void *address)
{
    WAKE_KEEP_ERRNO;
    struct wake_loaded_objects loaded;
    wake_list_loaded_objects(&loaded, address);
    struct wake_runtime *runtime = wake_the_runtime;
    if (runtime && !*loaded.object && atomic_exchange(&runtime->counts_program, false))
        leave_as_copy(runtime);
    WAKE_SCOPED_LOCK lock = {0};
    if (runtime && wake_lock(runtime, &lock))
        wake_listed_object_release(runtime, &loaded);
}

/* Runs at exit, or when a plugin that holds a copy of the static library is unloaded. */
WAKE_AT_UNLOAD(leave_runtime)
{
    WAKE_KEEP_ERRNO;
    struct wake_runtime *runtime = wake_the_runtime;
    if (!runtime)
        return;
    wake_crash_unload(runtime->pruning.may_unload);
    leave_as_copy(runtime);
}

static int change_rules(struct wake_runtime *runtime, const struct wake_rules *batch,
                        const char *text)
{
    WAKE_SCOPED_LOCK lock = {0};
    if (!wake_lock(runtime, &lock))
        return -EDEADLK;
    WAKE_SCOPED_OUTPUT_CHANGE output = {0};
    int result =
        batch->output
            ? wake_output_prepare(runtime, wake_rules_string(batch, batch->output), &output)
            : 0;
    if (result == 0 && !wake_rules_change_nothing(batch))
        result = wake_apply_rules(&runtime->image, batch, &runtime->rules);
    if (result < 0)
        return result;
    wake_output_commit(runtime, &output);
    if (wake_rules_change_nothing(batch))
        return 0;
    wake_objects_switch_private(runtime);
    if (runtime->recording)
        wake_notice_add(&runtime->image, WAKE_NOTICE_CONTROL, 0, "wake_control: ", text);
    wake_descendants_apply_rules(runtime, batch);
    return (int)wake_count_matching_sites(&runtime->image, batch);
}

int wake_control(const char *rules)
{
    WAKE_KEEP_ERRNO;
    WAKE_SCOPED_RULES batch = {0};
    struct wake_rule_error error;
    int result = rules ? wake_rules_parse(&batch, rules, strlen(rules), WAKE_ORIGIN_PROGRAM, &error)
                       : -EINVAL;
    if (result < 0)
        return result;
    struct wake_runtime *runtime = wake_started_runtime();
    return runtime ? change_rules(runtime, &batch, rules) : -ENOMEM;
}

int wake_catch_crashes(void)
{
    WAKE_KEEP_ERRNO;
    return wake_started_runtime() ? wake_crash_catch() : -ENOMEM;
}

int wake_start(const char *dir, size_t size)
{
    WAKE_KEEP_ERRNO;
    if (!WAKE_HAS_TRACE)
        return -ENOTSUP;
    struct wake_runtime *runtime = wake_the_runtime;
    runtime = runtime ? runtime : wake_runtime_start(NULL, true);
    return runtime ? wake_runtime_start_trace(runtime, dir, size) : -ENOMEM;
}

int wake_detach(void)
{
    WAKE_KEEP_ERRNO;
    struct wake_runtime *runtime = wake_the_runtime;
    return runtime ? wake_runtime_detach(runtime) : 0;
}

const char *wake_trace_path(void)
{
    WAKE_KEEP_ERRNO;
    const struct wake_runtime *runtime = wake_started_runtime();
    return runtime && runtime->published ? runtime->path : NULL;
}
