/* The one stream that every reading command consumes. */
#ifndef WAKE_TOOL_MODEL_EVENT_H
#define WAKE_TOOL_MODEL_EVENT_H

#include "lib/format/site.h"
#include "lib/printf/fields.h"
#include "lib/printf/payload.h"

struct site {
    struct wake_site_info info;
    const char *object; /* the ELF object that holds it; "" if unknown */
    unsigned flags;     /* WAKE_FLAGS_ALL at most */
    uint32_t limit, period_ms;
    uint32_t cannot_record; /* in the kernel: see kernel/interface.h */
    unsigned start_flags;   /* in the kernel: what a reset returns it to */
    uint64_t held;          /* calls that a limit held back */
    bool reached, unloaded, private_switch;
    bool is_conditional; /* `flags` are then those of a call that meets no condition */
    void *cache;         /* of event.c: one block from malloc, freed with the site */
};

enum event_kind {
    EVENT_LOG,
    EVENT_ENTER,
    EVENT_EXIT,
    EVENT_LOST,
    EVENT_LIMITED,
    EVENT_CONTROL,
    EVENT_END,
    EVENT_SKIPPED, /* archives store these numbers, so a new kind goes last */
};

/* The site and the host last as long as their target; payload and text until its next event. */
struct event {
    enum event_kind kind;
    uint32_t stream;         /* 1 + the stream of a record or loss in its target; 0 for none */
    uint32_t origin;         /* the stream, or in an archive one of the same run */
    uint32_t ticks;          /* of a record, since its context */
    struct wake_entry entry; /* a notice has its time here, and pid and tid where known, else 0 */
    struct site *site;       /* for records and EVENT_LIMITED */
    const char *host;
    uint64_t counter;     /* orders it among events of the same `counter_id`; 0 if it has none */
    uint64_t scale;       /* as in struct wake_context; 0 if unknown */
    uint64_t count;       /* EVENT_LOST, EVENT_LIMITED, EVENT_SKIPPED */
    uint64_t from_ns;     /* what is lost or skipped spans from here to its time; 0 if unknown */
    uint64_t duration_ns; /* EVENT_EXIT, with `has_duration` */
    const char *text;     /* EVENT_CONTROL, EVENT_END */
    int signal;           /* EVENT_END; 0 if none is known */
    bool is_later;        /* EVENT_END: it came at an unknown time after its own */
    bool has_duration;
};

/* The room that entry_keep needs. */
static inline size_t entry_words(const struct wake_entry *entry)
{
    return entry->words + entry->tags.count;
}

/* Moves the payload and the tags into `room`, so that they outlast their target's next event. */
void entry_keep(struct wake_entry *entry, uint64_t *room);

static inline bool event_is_record(const struct event *event)
{
    return event->kind <= EVENT_EXIT;
}

/* When an event happened, by both of its clocks. */
struct moment {
    uint64_t ns, counter, scale;
};

static inline struct moment event_moment(const struct event *event)
{
    return (struct moment){event->entry.ns, event->counter, event->scale};
}

/* The time between two events of one process, even if the wall clock was set meanwhile. */
uint64_t time_between(struct moment earlier, struct moment later);

/* As in the key "kind" of show --json. */
const char *event_kind_name(enum event_kind kind);

static inline struct wake_field_source event_fields(const struct event *event)
{
    return (struct wake_field_source){
        .entry = &event->entry,
        .site = event->site ? &event->site->info : NULL,
        .kind = event_kind_name(event->kind),
        .host = event->host ? event->host : "",
        .is_notice = !event_is_record(event),
        .has_count = event->kind == EVENT_LOST || event->kind == EVENT_LIMITED ||
                     event->kind == EVENT_SKIPPED,
        .count = event->count,
        .from_ns = event->from_ns,
        .is_later = event->is_later,
        .has_duration = event->has_duration,
        .duration_ns = event->duration_ns,
        .signal = event->kind == EVENT_END ? event->signal : 0,
    };
}

/* What all lines of a site have in common. Made at first use, it lasts as long as the site. */
struct site_text {
    struct wake_plan plan;
    const char *label;
    size_t label_length;
    const uint8_t *types; /* enum wake_type */
    size_t type_count;
    uint64_t function_hash; /* of its function and file; never 0 */
};

const struct site_text *site_text(struct site *site);
/* Spares whoever renders the fields of a record from reading its format again. */
void event_lend_site_text(const struct event *event, struct wake_field_source *source);

/* Each of the following is false if the payload does not fit its site, which is damage. */

/* Appends a record's message, or what a notice says; unescaped. */
bool event_add_message(struct wake_buffer *out, const struct event *event);
/* Appends the line that `show` gives, with its newline. `stamp` is kept between calls. */
bool event_add_line(struct wake_buffer *out, const struct event *event, struct wake_stamp *stamp);

/* Visits a record's arguments in the order of its conversions, with those of `*` but not %m. */
bool event_arguments(const struct event *event,
                     void (*visit)(void *context, const struct wake_value *argument),
                     void *context);

#endif
