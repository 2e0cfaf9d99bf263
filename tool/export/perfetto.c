/*
 * The JSON trace event format, which Perfetto opens: markers as slices, the rest as instants.
 *
 * Its readers keep times in doubles. So times count from the first event, which keeps their
 * nanoseconds.
 */
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/hash.h"
#include "tool/base/allocate.h"
#include "tool/base/report.h"
#include "tool/base/tree.h"
#include "tool/export/exporter.h"
#include "tool/export/json.h"
#include "tool/export/perfetto_details.h"
#include "tool/model/calls.h"

enum {
    /* Perfetto knows a thread by its id alone. Both of these lie above any real one. */
    HOST_STRIDE = 10000000,
    KERNEL_OFFSET = 5000000, /* for a thread's kernel records, which belong to no process */
};

/* Perfetto drops what lies deeper than 255, in later versions 512. An instant takes a level too. */
enum { SLICE_DEPTH_MAX = 250 };

struct track {
    uint64_t pid, tid; /* with their host's offset; tid 0 stands for the process itself */
    uint64_t last_ts;
    struct call_stack stack;
    /* The rest is for a process. */
    struct moment last_record;
    uint64_t shift_ns;  /* undoes the steps of its wall clock, modulo 2^64 */
    uint64_t name_hash; /* of the name that it was last given */
};

struct perfetto {
    void *threads; /* a tree */
    const char **hosts;
    size_t host_count, host_capacity;
    uint64_t origin_ns, last_ts;
    uint64_t shift_ns; /* of the process that recorded last; a new one starts with it */
    bool has_origin, any_event;
    struct wake_buffer *out;
};

static void open_event(struct perfetto *trace, const char *phase, const struct track *thread)
{
    wake_buffer_add_text(trace->out, trace->any_event ? ",\n{" : "\n{");
    trace->any_event = true;
    wake_json_add_text_member(trace->out, "ph", phase);
    wake_json_add_number_member(trace->out, "pid", thread->pid);
    wake_json_add_number_member(trace->out, "tid", thread->tid ? thread->tid : thread->pid);
    wake_json_add_number_member(trace->out, "ts", thread->last_ts / 1000);
    unsigned ns = (unsigned)(thread->last_ts % 1000);
    char fraction[] = {'.', (char)('0' + ns / 100), (char)('0' + ns / 10 % 10),
                       (char)('0' + ns % 10)};
    wake_buffer_add(trace->out, fraction, sizeof fraction);
}

static uint64_t host_offset(struct perfetto *trace, const char *host)
{
    if (!*host)
        return 0;
    size_t index = 0;
    while (index < trace->host_count && strcmp(trace->hosts[index], host) != 0)
        index++;
    if (index == trace->host_count) {
        trace->hosts = (const char **)must_grow((void *)trace->hosts, &trace->host_capacity,
                                                index + 1, sizeof host);
        trace->hosts[trace->host_count++] = host;
    }
    return index * HOST_STRIDE;
}

static int compare_threads(const void *left, const void *right)
{
    const struct track *a = left, *b = right;
    return a->pid != b->pid ? compare_numbers(a->pid, b->pid) : compare_numbers(a->tid, b->tid);
}

static struct track *intern_thread(struct perfetto *trace, struct track key)
{
    struct track *thread = tree_find(&trace->threads, &key, compare_threads);
    if (thread)
        return thread;
    thread = must_allocate(1, sizeof *thread);
    *thread = key;
    return tree_add(&trace->threads, thread, compare_threads);
}

static void add_name(struct perfetto *trace, const struct track *track, const char *kind,
                     const char *name)
{
    open_event(trace, "M", track);
    wake_json_add_text_member(trace->out, "name", kind);
    wake_buffer_add_text(trace->out, ",\"args\":{");
    wake_json_add_text_member(trace->out, "name", name);
    wake_buffer_add_text(trace->out, "}}");
}

/* Again after an exec: the last name holds. */
static void name_process(struct perfetto *trace, struct track *process,
                         const struct export_item *item)
{
    uint64_t hash = wake_hash_text(0, item->program) | 1;
    if (process->name_hash == hash || (process->name_hash && !event_is_record(item->event)))
        return;
    process->name_hash = hash;
    char name[256];
    const char *host = item->event->host;
    snprintf(name, sizeof name, "%s%s%s", item->program, *host ? " on " : "", host);
    add_name(trace, process, "process_name", name);
}

/* The event's time as if the wall clock had never been set, so that slices keep their length. */
static uint64_t steady_ns(struct perfetto *trace, struct track *process, const struct event *event)
{
    struct moment last = process->last_record, now = event_moment(event);
    if (!last.ns)
        process->shift_ns = trace->shift_ns;
    if (event_is_record(event) && now.scale && now.counter >= last.counter) {
        if (last.ns)
            process->shift_ns += last.ns + time_between(last, now) - now.ns;
        process->last_record = now;
        trace->shift_ns = process->shift_ns;
    }
    return now.ns + process->shift_ns;
}

static void name_thread(struct perfetto *trace, struct track *thread, const char *name)
{
    uint64_t hash = name ? wake_hash_text(0, name) | 1 : thread->name_hash;
    if (thread->name_hash == hash)
        return;
    thread->name_hash = hash;
    add_name(trace, thread, "thread_name", name);
}

/* Also moves its time on. That never goes back, which would tangle its slices. */
static struct track *thread_of(struct perfetto *trace, const struct export_item *item)
{
    const struct wake_entry *entry = &item->event->entry;
    uint64_t offset = host_offset(trace, item->event->host);
    struct track *thread = intern_thread(trace, (struct track){.pid = offset + entry->pid});
    if (entry->pid || event_is_record(item->event))
        name_process(trace, thread, item);
    uint64_t ns = steady_ns(trace, thread, item->event);
    offset += entry->pid ? 0 : KERNEL_OFFSET;
    if (entry->tid)
        thread =
            intern_thread(trace, (struct track){.pid = thread->pid, .tid = offset + entry->tid});
    if (entry->tid)
        name_thread(trace, thread, wake_thread_name(entry->tags));

    uint64_t ts = ns > trace->origin_ns ? ns - trace->origin_ns : 0;
    thread->last_ts = ts > thread->last_ts ? ts : thread->last_ts;
    trace->last_ts = ts > trace->last_ts ? ts : trace->last_ts;
    return thread;
}

static void add_instant(struct perfetto *trace, const struct track *thread,
                        const struct export_item *item)
{
    const struct event *event = item->event;
    const char *scope = event->entry.pid ? "p" : "g";
    open_event(trace, "i", thread);
    wake_json_add_text_member(trace->out, "s", thread->tid || event_is_record(event) ? "t" : scope);
    wake_json_add_text_member(trace->out, "cat",
                              event->site ? event->site->info.module : "wakelog");
    wake_json_add_key(trace->out, "name");
    wake_json_add_string(trace->out, item->message, item->length);
    perfetto_add_details(trace->out, event);
}

static void open_slice_event(struct perfetto *trace, const char *phase, const struct track *thread,
                             const struct wake_site_info *enter)
{
    open_event(trace, phase, thread);
    wake_json_add_text_member(trace->out, "cat", enter->module);
    wake_json_add_text_member(trace->out, "name", enter->func);
}

static void end_slice(struct perfetto *trace, struct track *thread, bool exit_seen)
{
    call_stack_unwind(&thread->stack, thread->stack.depth - 1);
    if (thread->stack.depth >= SLICE_DEPTH_MAX)
        return;
    open_slice_event(trace, "E", thread, thread->stack.calls[thread->stack.depth].site);
    wake_buffer_add_text(trace->out, exit_seen ? "}" : ",\"args\":{\"exit\":\"not seen\"}}");
}

static void abandon_slices(struct perfetto *trace, struct track *thread, size_t depth)
{
    while (thread->stack.depth > depth)
        end_slice(trace, thread, false);
}

/* The markers of a call that is too deep for a slice become instants. */
static void begin_slice(struct perfetto *trace, struct track *thread,
                        const struct export_item *item)
{
    const struct event *event = item->event;
    abandon_slices(trace, thread, CALL_DEPTH_MAX - 1);
    call_stack_enter(&thread->stack, event);
    if (thread->stack.depth > SLICE_DEPTH_MAX) {
        add_instant(trace, thread, item);
        return;
    }
    open_slice_event(trace, "B", thread, &event->site->info);
    perfetto_add_details(trace->out, event);
}

/* Ends the slices that the event shows to be over. True if it is the exit of one. */
static bool end_slices_at(struct perfetto *trace, struct track *thread, const struct event *event)
{
    /* Markers may be among what was lost, and would pair wrongly across the gap. */
    if (event->kind == EVENT_LOST || event->kind == EVENT_SKIPPED)
        abandon_slices(trace, thread, 0);
    if (!event_is_record(event))
        return false;
    struct standing standing = call_stack_locate(&thread->stack, event);
    abandon_slices(trace, thread, standing.depth);
    if (standing.leaves)
        end_slice(trace, thread, true);
    return standing.leaves && thread->stack.depth < SLICE_DEPTH_MAX;
}

static void add_item(void *state, struct wake_buffer *out, const struct export_item *item)
{
    struct perfetto *trace = state;
    const struct event *event = item->event;
    trace->out = out;
    if (!trace->has_origin)
        trace->origin_ns = event->entry.ns;
    trace->has_origin = true;

    struct track *thread = thread_of(trace, item);
    if (event->kind == EVENT_ENTER)
        begin_slice(trace, thread, item);
    else if (!end_slices_at(trace, thread, event))
        add_instant(trace, thread, item);
}

static void begin_trace(void *state, struct wake_buffer *out)
{
    (void)state;
    wake_buffer_add_text(out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
}

static void end_open_slices(const void *node, VISIT visit, void *state)
{
    struct perfetto *trace = state;
    struct track *thread = *(struct track *const *)node;
    if (visit != postorder && visit != leaf)
        return;
    thread->last_ts = trace->last_ts;
    abandon_slices(trace, thread, 0);
    call_stack_free(&thread->stack);
}

static void end_trace(void *state, struct wake_buffer *out)
{
    struct perfetto *trace = state;
    trace->out = out;
    twalk_r(trace->threads, end_open_slices, trace);
    wake_buffer_add_text(out, "\n]}\n");
    tdestroy(trace->threads, free);
    free((void *)trace->hosts);
}

const struct exporter perfetto_exporter = {.name = "perfetto",
                                           .state_size = sizeof(struct perfetto),
                                           .begin = begin_trace,
                                           .add = add_item,
                                           .end = end_trace};
