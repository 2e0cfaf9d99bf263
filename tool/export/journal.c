/* The Journal Export Format, which systemd-journal-remote reads. */
#include "lib/printf/journal.h"

#include "tool/export/exporter.h"
#include "tool/export/json.h"

static void add_site(struct wake_buffer *out, const struct wake_site_info *site)
{
    wake_journal_add_text(out, "CODE_FILE", site->file);
    wake_journal_add_number(out, "CODE_LINE", site->line);
    wake_journal_add_text(out, "CODE_FUNC", site->func);
    wake_journal_add_text(out, "WAKELOG_MODULE", site->module);
    wake_journal_add_text(out, "WAKELOG_LEVEL", wake_level_name(site->level));
    wake_journal_add_number(out, "WAKELOG_DETAIL", site->detail);
    if (*site->class_name)
        wake_journal_add_text(out, "WAKELOG_CLASS", site->class_name);
    wake_journal_add_text(out, "WAKELOG_FORMAT", site->format);
}

static void add_arguments(struct wake_buffer *out, const struct event *event)
{
    char space[4096];
    WAKE_SCOPED_BUFFER array = WAKE_BUFFER_IN(space);
    if (json_add_arguments(&array, event) && array.length > strlen("[]"))
        wake_journal_add(out, "WAKELOG_ARGS", array.data, array.length);
    out->failed |= array.failed;
}

static void add_entry(void *state, struct wake_buffer *out, const struct export_item *item)
{
    (void)state;
    const struct event *event = item->event;
    const struct wake_entry *entry = &event->entry;
    /* The journal refuses an entry of time zero. */
    wake_journal_add_number(out, "__REALTIME_TIMESTAMP", entry->ns < 1000 ? 1 : entry->ns / 1000);
    wake_journal_add(out, "MESSAGE", item->message, item->length);
    wake_journal_add_number(out, "PRIORITY", wake_syslog_severity(export_level(event)));
    wake_journal_add_text(out, "SYSLOG_IDENTIFIER", item->program);
    if (*event->host)
        wake_journal_add_text(out, "_HOSTNAME", event->host);
    if (entry->pid)
        wake_journal_add_number(out, "_PID", entry->pid);
    if (entry->tid)
        wake_journal_add_number(out, "TID", entry->tid);

    wake_journal_add_text(out, "WAKELOG_KIND", event_kind_name(event->kind));
    wake_journal_add_number(out, "WAKELOG_NS", entry->ns);
    if (event->site)
        add_site(out, &event->site->info);
    if (event_is_record(event))
        add_arguments(out, event);
    if (event->kind == EVENT_LOST || event->kind == EVENT_LIMITED)
        wake_journal_add_number(out, "WAKELOG_COUNT", event->count);
    if (event->kind == EVENT_END && event->signal > 0)
        wake_journal_add_number(out, "WAKELOG_SIGNAL", (uint64_t)event->signal);
    wake_buffer_add_char(out, '\n');
}

const struct exporter journal_exporter = {.name = "journal", .add = add_entry};
