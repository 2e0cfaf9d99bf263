#include "lib/runtime/print/daemons.h"

#include "lib/os/process.h"
#include "lib/printf/escape.h"
#include "lib/printf/journal.h"
#include "lib/printf/number.h"
#include "lib/printf/tag_text.h"

enum {
    SYSLOG_USER_FACILITY = 1 << 3,
    DATAGRAM_TEXT_MAX = 96 * 1024, /* well within a socket's default buffer */
    /* rsyslog cuts a message at 8,096 bytes. This leaves room for the tag, even if escaped. */
    SYSLOG_TEXT_MAX = 7000,
};

static size_t fit_in_datagram(size_t length)
{
    return length < DATAGRAM_TEXT_MAX ? length : DATAGRAM_TEXT_MAX;
}

/* It does not end inside a character. */
static size_t syslog_part_length(const char *text, size_t length)
{
    if (length <= SYSLOG_TEXT_MAX)
        return length;
    size_t part = SYSLOG_TEXT_MAX;
    while (part > SYSLOG_TEXT_MAX - 3 && (text[part] & 0xc0) == 0x80)
        part--;
    return part;
}

size_t wake_compose_for_syslog(struct wake_buffer *out, const struct wake_entry *entry,
                               const char *line, size_t length, size_t done)
{
    size_t left = length ? length - 1 - done : 0, part = syslog_part_length(line + done, left);
    wake_buffer_add_char(out, '<');
    wake_add_decimal(out, SYSLOG_USER_FACILITY | wake_syslog_severity(entry->site->level));
    wake_buffer_add_char(out, '>');
    wake_add_escaped(out, wake_program_name(), strlen(wake_program_name()));
    wake_buffer_add_char(out, '[');
    wake_add_decimal(out, entry->pid);
    wake_buffer_add_text(out, done ? "]: [continued]" : "]: ");
    wake_buffer_add(out, line + done, part);
    return part < left ? done + part : 0;
}

void wake_compose_for_journal(struct wake_buffer *out, const struct wake_entry *entry)
{
    const struct wake_site_info *site = entry->site;
    char space[256];
    WAKE_SCOPED_BUFFER message = WAKE_BUFFER_IN(space);
    wake_render_message(&message, entry);
    wake_journal_add(out, "MESSAGE", message.data, fit_in_datagram(message.length));
    wake_journal_add_number(out, "PRIORITY", wake_syslog_severity(site->level));
    wake_journal_add_text(out, "SYSLOG_IDENTIFIER", wake_program_name());
    wake_journal_add_number(out, "SYSLOG_PID", entry->pid);
    wake_journal_add_number(out, "TID", entry->tid);
    wake_journal_add_text(out, "CODE_FILE", site->file);
    wake_journal_add_number(out, "CODE_LINE", site->line);
    wake_journal_add_text(out, "CODE_FUNC", site->func);
    wake_journal_add_text(out, "WAKELOG_MODULE", site->module);
    wake_journal_add_text(out, "WAKELOG_LEVEL", wake_level_name(site->level));
    if (wake_thread_name(entry->tags))
        wake_journal_add_text(out, "WAKELOG_THREAD", wake_thread_name(entry->tags));
    wake_journal_add_tags(out, entry->tags);
}
