#include "tool/export/json.h"

#include <stdlib.h>

#include "tool/base/allocate.h"

bool json_add_arguments(struct wake_buffer *out, const struct event *event)
{
    const struct site_text *text = site_text(event->site);
    return wake_json_add_arguments(out, &event->entry,
                                   wake_given_types(text->types, text->type_count));
}

static const char *site_members(struct json_sites *sites, const struct site *site)
{
    struct json_site *kept = &sites->kept[(uintptr_t)site / sizeof *site % JSON_SITES_KEPT];
    if (kept->site == site)
        return kept->members;
    char space[1024];
    WAKE_SCOPED_BUFFER members = WAKE_BUFFER_IN(space);
    wake_buffer_add_char(&members, ' '); /* so that the first gets its comma too */
    wake_json_add_site(&members, &site->info);
    const char *text = wake_buffer_text(&members);
    if (members.failed)
        return NULL;
    free(kept->members);
    kept->members = must_copy(text + 1);
    kept->site = site;
    return kept->members;
}

void json_sites_free(struct json_sites *sites)
{
    for (size_t i = 0; i < JSON_SITES_KEPT; i++)
        free(sites->kept[i].members);
    memset(sites, 0, sizeof *sites);
}

bool json_add_event(struct wake_buffer *out, const struct event *event, const char *program,
                    struct json_sites *sites)
{
    char space[256];
    WAKE_SCOPED_BUFFER notice = WAKE_BUFFER_IN(space);
    struct wake_field_source source = event_fields(event);
    source.program = program;
    if (source.is_notice) {
        event_add_message(&notice, event);
        source.notice_text = wake_buffer_text(&notice);
        out->failed |= notice.failed;
    } else {
        event_lend_site_text(event, &source);
    }
    return wake_json_add_event(out, &source, event->site ? site_members(sites, event->site) : NULL);
}
