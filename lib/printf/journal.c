#include "lib/printf/journal.h"

#include "lib/arch/arch.h"
#include "lib/printf/escape.h"
#include "lib/printf/number.h"
#include "wakelog/abi.h"

unsigned wake_syslog_severity(unsigned level)
{
    static const uint8_t severities[] = {
        6, [WAKE_LEVEL_ERROR] = 3, [WAKE_LEVEL_WARN] = 4, [WAKE_LEVEL_INFO] = 6};
    return level < sizeof severities ? severities[level] : 7;
}

void wake_journal_add(struct wake_buffer *out, const char *name, const char *value, size_t length)
{
    wake_buffer_add_text(out, name);
    if (wake_printable_span(value, length) == length) {
        wake_buffer_add_char(out, '=');
    } else {
        uint64_t size = wake_little_endian(length);
        wake_buffer_add_char(out, '\n');
        wake_buffer_add(out, &size, sizeof size);
    }
    wake_buffer_add(out, value, length);
    wake_buffer_add_char(out, '\n');
}

void wake_journal_add_text(struct wake_buffer *out, const char *name, const char *value)
{
    wake_journal_add(out, name, value, strlen(value));
}

void wake_journal_add_number(struct wake_buffer *out, const char *name, uint64_t value)
{
    wake_buffer_add_text(out, name);
    wake_buffer_add_char(out, '=');
    wake_add_decimal(out, value);
    wake_buffer_add_char(out, '\n');
}
