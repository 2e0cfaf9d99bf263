/* The public functions that choose where printed lines go. */
#include "lib/runtime/print/output.h"
#include "lib/runtime/print/sinks.h"
#include "lib/runtime/start/start.h"
#include "lib/runtime/state/lock.h"

static int choose_printing(wake_output_chooser *choose, const char *text)
{
    WAKE_KEEP_ERRNO;
    struct wake_runtime *runtime = wake_started_runtime();
    if (!runtime)
        return -ENOMEM;
    WAKE_SCOPED_BUFFER complaint = {0};
    WAKE_SCOPED_LOCK lock = {0};
    return wake_lock(runtime, &lock) ? choose(runtime, text ? text : "", &complaint) : -EDEADLK;
}

int wake_set_output(const char *outputs)
{
    return choose_printing(wake_output_choose, outputs);
}

int wake_set_format(const char *format)
{
    return choose_printing(wake_output_choose_format, format);
}

void wake_set_sink(wake_sink_fn *sink, void *context)
{
    WAKE_KEEP_ERRNO;
    struct wake_runtime *runtime = wake_started_runtime();
    if (runtime)
        wake_sinks_set(runtime, sink, context);
}

int wake_add_sink(int level, wake_event_fn *sink, void *context)
{
    WAKE_KEEP_ERRNO;
    struct wake_runtime *runtime = wake_started_runtime();
    return runtime ? wake_sinks_add(runtime, level, sink, context) : -ENOMEM;
}

int wake_remove_sink(wake_event_fn *sink, void *context)
{
    WAKE_KEEP_ERRNO;
    struct wake_runtime *runtime = wake_started_runtime();
    return runtime ? wake_sinks_remove(runtime, sink, context) : -ENOENT;
}
