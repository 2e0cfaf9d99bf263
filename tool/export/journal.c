/* The Journal Export Format, which systemd-journal-remote reads. */
#include "lib/printf/journal.h"

#include "lib/printf/tag_text.h"
#include "tool/export/exporter.h"
#include "tool/export/json.h"

/*
 * systemd drops an entry that has no boot, and orders those of one boot by their monotonic time.
 * Records have no such time, so they get a boot of their own, whose clock is the wall clock. With
 * the real boot's id they would sort wrongly among the system's entries. This is "wakelog export".
 */
#define EXPORT_BOOT_ID "77616b656c6f67206578706f72740000"

static void add_arguments(struct wake_buffer *out, const char *name, const struct event *event)
{
    char space[4096];
    WAKE_SCOPED_BUFFER array = WAKE_BUFFER_IN(space);
    if (json_add_arguments(&array, event) && array.length > strlen("[]"))
        wake_journal_add(out, name, array.data, array.length);
    out->failed |= array.failed;
}

static void add_fields(struct wake_buffer *out, const struct event *event)
{
    const struct wake_field_source source = event_fields(event);
    WAKE_UNROLL_FIELDS
    for (enum wake_field_id id = 0; id < WAKE_FIELDS; id++) {
        const struct wake_field *field = wake_field(id);
        struct wake_field_value value = export_field(id, &source);
        if (!field->journal || !value.is_present)
            continue;
        if (field->type == WAKE_AS_ARGUMENTS)
            add_arguments(out, field->journal, event);
        else if (field->type == WAKE_AS_TEXT)
            wake_journal_add_text(out, field->journal, value.text);
        else
            wake_journal_add_number(out, field->journal, value.number);
    }
}

static void add_entry(void *state, struct wake_buffer *out, const struct export_item *item)
{
    (void)state;
    const struct event *event = item->event;
    const struct wake_entry *entry = &event->entry;
    /* The journal refuses an entry of time zero. */
    uint64_t us = entry->ns < 1000 ? 1 : entry->ns / 1000;
    wake_journal_add_number(out, "__REALTIME_TIMESTAMP", us);
    wake_journal_add_number(out, "__MONOTONIC_TIMESTAMP", us);
    wake_journal_add_text(out, "_BOOT_ID", EXPORT_BOOT_ID);
    wake_journal_add(out, "MESSAGE", item->message, item->length);
    wake_journal_add_number(out, "PRIORITY", wake_syslog_severity(export_level(event)));
    wake_journal_add_text(out, "SYSLOG_IDENTIFIER", item->program);
    add_fields(out, event);
    wake_journal_add_tags(out, entry->tags);
    wake_buffer_add_char(out, '\n');
}

const struct exporter journal_exporter = {.name = "journal", .add = add_entry};
