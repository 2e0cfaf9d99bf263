#include "lib/runtime/print/print.h"

#include "lib/os/clock.h"
#include "lib/printf/tag_text.h"
#include "lib/runtime/print/line_cache.h"
#include "lib/runtime/print/printed_calls.h"
#include "lib/runtime/print/sinks.h"

/* Enough for most; signal handlers and small threads have little stack. */
enum { LINE_ARRAY_BYTES = 768 };

struct print_job {
    struct wake_runtime *runtime;
    struct wake_thread *thread;
    const struct wake_entry *entry;
    unsigned flags;
    uint32_t site_id;
    struct wake_buffer *payload;
    struct wake_buffer *text; /* the line, once somebody wants it; later the message */
    struct wake_call_time time;
};

static const char *kind_of_entry(const struct wake_entry *entry)
{
    unsigned kind = entry->site->kind;
    if (kind == WAKE_KIND_EXIT_ || (kind == WAKE_KIND_SCOPE_ && entry->words))
        return "exit";
    return kind == WAKE_KIND_ENTER_ || kind == WAKE_KIND_SCOPE_ ? "enter" : "log";
}

__attribute__((noinline)) static void render_chosen_line(const struct print_job *job,
                                                         const struct wake_chosen_format *format)
{
    const struct wake_entry *entry = job->entry;
    const struct wake_identity *identity = &job->runtime->image.header->identity;
    if (!job->runtime->recording)
        identity = &format->identity;
    /* Copied, since any process that has the trace can write over their terminators. */
    char host[sizeof identity->host] = "", program[sizeof identity->name] = "";
    memcpy(host, identity->host, sizeof host - 1);
    memcpy(program, identity->name, sizeof program - 1);
    struct wake_field_source source = {.entry = entry,
                                       .site = entry->site,
                                       .kind = kind_of_entry(entry),
                                       .host = host,
                                       .program = program,
                                       .has_duration = job->time.is_known,
                                       .duration_ns = job->time.ns};
    int32_t offset = format->line.has_local_time
                         ? wake_zone_offset(&format->zone, (int64_t)(entry->ns / WAKE_NS_PER_S))
                         : 0;
    wake_line_format_render(job->text, &format->line, &source, offset);
}

/* Renders the line at most once. False without memory. */
static bool have_line(const struct print_job *job)
{
    if (job->text->length || job->text->failed)
        return !job->text->failed;
    int slot = job->flags & WAKE_FLAGS_PREFIX
                   ? WAKE_NO_RECEIVER
                   : wake_receiver_hold_only(job->runtime, WAKE_ROLE_FORMAT);
    if (job->flags & WAKE_FLAGS_PREFIX) {
        wake_render_line(job->text, job->entry, job->flags);
    } else if (slot == WAKE_NO_RECEIVER) {
        wake_render_cached_line(job->text, job->thread, job->entry, job->site_id);
    } else {
        render_chosen_line(job, job->runtime->output->slots[slot].data);
        wake_receiver_release(job->runtime, slot);
    }
    wake_buffer_text(job->text);
    return !job->text->failed;
}

static void print_to_destination(const struct print_job *job, struct wake_destination *destination)
{
    if (destination->kind == WAKE_TO_JOURNAL || have_line(job))
        wake_destination_write(destination, &job->runtime->process->printing.turn, job->entry,
                               job->text);
}

static void print_to_destinations(const struct print_job *job)
{
    struct wake_output *output = job->runtime->output;
    int slot = wake_receiver_hold_only(job->runtime, WAKE_ROLE_DESTINATIONS);
    if (slot == WAKE_NO_RECEIVER) {
        print_to_destination(job, &output->standard_error);
        return;
    }
    struct wake_destinations *destinations = output->slots[slot].data;
    for (size_t i = 0; i < destinations->count; i++)
        if (job->entry->site->level <= destinations->destinations[i].level)
            print_to_destination(job, &destinations->destinations[i]);
    wake_receiver_release(job->runtime, slot);
}

/* Takes the slot, which is held. */
__attribute__((noinline)) static void print_to_sink(const struct print_job *job, int slot)
{
    const struct wake_entry *entry = job->entry;
    const struct wake_site_info *site = entry->site;
    /* The tags lie behind the text's terminator, and share its life. */
    size_t length = job->text->length;
    wake_buffer_add_char(job->text, '\0');
    wake_render_tags(job->text, entry->tags);
    const char *text = wake_buffer_text(job->text), *thread = wake_thread_name(entry->tags);
    job->text->length = length;
    struct wake_event event = {.level = site->level,
                               .ns = entry->ns,
                               .module = site->module,
                               .file = site->file,
                               .line = (int)site->line,
                               .func = site->func,
                               .message = text,
                               .length = length,
                               .pid = (int)entry->pid,
                               .tid = (int)entry->tid,
                               .size = sizeof event,
                               .thread = thread ? thread : "",
                               .tags = job->text->failed ? "" : text + length + 1};
    struct wake_sink_call call = {
        job->runtime, job->thread, &event, {job->text, job->payload}, slot};
    if (job->text->failed)
        wake_receiver_release(job->runtime, slot);
    else
        wake_sink_run(&call);
}

static void print_to_event_sinks(const struct print_job *job)
{
    const struct wake_output *output = job->runtime->output;
    bool has_message = false;
    for (uint32_t left = output->live[WAKE_ROLE_EVENT_SINK]; left; left &= left - 1) {
        int slot = __builtin_ctz(left);
        if (!wake_receiver_hold(job->runtime, WAKE_ROLE_EVENT_SINK, slot))
            continue;
        if (job->entry->site->level > output->slots[slot].level) {
            wake_receiver_release(job->runtime, slot);
            continue;
        }
        if (!has_message) {
            job->text->length = 0;
            wake_render_message(job->text, job->entry);
            has_message = true;
        }
        print_to_sink(job, slot);
    }
}

/* The outputs come first, so that a sink that throws costs them no line. */
void wake_print(struct wake_runtime *runtime, struct wake_thread *thread,
                const struct wake_entry *entry, unsigned flags, uint32_t site_id,
                struct wake_buffer *payload)
{
    if (thread->in_sink && wake_inside_sink(runtime, thread))
        return;
    char array[LINE_ARRAY_BYTES];
    WAKE_SCOPED_BUFFER text = WAKE_BUFFER_IN(array);
    struct print_job job = {runtime, thread, entry, flags, site_id, payload, &text, {0}};
    if (runtime->output->live[WAKE_ROLE_FORMAT])
        job.time = wake_time_printed_call(thread, entry);
    int line_sink = wake_receiver_hold_only(runtime, WAKE_ROLE_LINE_SINK);
    if (line_sink == WAKE_NO_RECEIVER) {
        print_to_destinations(&job);
    } else {
        have_line(&job);
        print_to_sink(&job, line_sink);
    }
    print_to_event_sinks(&job);
}
