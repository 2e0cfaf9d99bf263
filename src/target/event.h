/* The one stream that every reading command consumes. */
#ifndef WAKE_TARGET_EVENT_H
#define WAKE_TARGET_EVENT_H

#include "format/site.h"
#include "text/line.h"

struct site {
    struct wake_site_info info;
    const char *object; /* the ELF object that holds it; "" if unknown */
    unsigned flags;     /* WAKE_FLAGS_ALL at most */
    uint32_t limit, period_ms;
    uint64_t held; /* calls that a limit held back */
    bool reached, unloaded, private_switch;
    void *cache; /* for whoever renders it: one block from malloc, freed with the site */
};

enum event_kind {
    EVENT_LOG,
    EVENT_ENTER,
    EVENT_EXIT,
    EVENT_LOST,
    EVENT_LIMITED,
    EVENT_CONTROL,
    EVENT_END,
};

/* The site and the host last as long as their target; payload and text until its next event. */
struct event {
    enum event_kind kind;
    struct wake_entry entry; /* a notice has its time here, and pid and tid where known, else 0 */
    struct site *site;       /* for records and EVENT_LIMITED */
    const char *host;
    uint64_t count;   /* EVENT_LOST, EVENT_LIMITED */
    const char *text; /* EVENT_CONTROL, EVENT_END */
    int signal;       /* EVENT_END; 0 if none is known */
};

static inline bool event_is_record(const struct event *event)
{
    return event->kind <= EVENT_EXIT;
}

#endif
