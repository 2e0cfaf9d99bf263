/* Events as JSON. The writer is the one that programs print with. */
#ifndef WAKE_TOOL_EXPORT_JSON_H
#define WAKE_TOOL_EXPORT_JSON_H

#include "lib/printf/json.h"
#include "tool/model/event.h"

enum { JSON_SITES_KEPT = 512 };

/* The keys and values of sites that were written lately. All zero is empty. */
struct json_sites {
    struct json_site {
        const struct site *site;
        char *members;
    } kept[JSON_SITES_KEPT];
};

void json_sites_free(struct json_sites *sites);

/* These two are false if the payload does not fit its site; what they appended is then no JSON. */

/* A record's arguments as an array. One from WAKE_NAME is {"value":N,"name":"..."}. */
bool json_add_arguments(struct wake_buffer *out, const struct event *event);
/* The line of show --json, with its newline. */
bool json_add_event(struct wake_buffer *out, const struct event *event, const char *program,
                    struct json_sites *sites);

#endif
