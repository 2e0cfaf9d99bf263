/* Events in the form that another tool reads. */
#ifndef WAKE_TOOL_EXPORT_EXPORTER_H
#define WAKE_TOOL_EXPORT_EXPORTER_H

#include "tool/model/event.h"

/* An event whose payload fits its site, with a time and a host even if it is a notice. */
struct export_item {
    const struct event *event;
    const char *program;
    const char *message; /* no terminator */
    size_t length;
};

/* Each step appends to `out`, which the caller may empty between steps. */
struct exporter {
    const char *name;
    size_t state_size; /* its state starts as that many zero bytes */
    void (*begin)(void *state, struct wake_buffer *out);
    void (*add)(void *state, struct wake_buffer *out, const struct export_item *item);
    /* Nothing comes for a while, so a reader must be able to use what it has. */
    void (*pause)(void *state, struct wake_buffer *out);
    /* Also frees what the state points to. Any step but `add` may be NULL. */
    void (*end)(void *state, struct wake_buffer *out);
};

extern const struct exporter perfetto_exporter, journal_exporter, otlp_exporter;

static inline struct wake_field_value export_field(enum wake_field_id id,
                                                   const struct wake_field_source *source)
{
    struct wake_field_value value = wake_field_value(id, source);
    if (wake_field(id)->flags & WAKE_EXPORT_IF_SET && !value.number && !*value.text)
        value.is_present = false;
    return value;
}

/* A notice has no site, but these formats want a level for it too. */
static inline unsigned export_level(const struct event *event)
{
    if (event->site && event_is_record(event))
        return event->site->info.level;
    if (event->kind == EVENT_END && event->signal > 0)
        return WAKE_LEVEL_ERROR;
    return event->kind == EVENT_LOST || event->kind == EVENT_LIMITED ? WAKE_LEVEL_WARN
                                                                     : WAKE_LEVEL_INFO;
}

#endif
