/* Fields of the systemd journal, which its socket and its export format spell alike. */
#ifndef WAKE_PRINTF_JOURNAL_H
#define WAKE_PRINTF_JOURNAL_H

#include <stdint.h>

#include "lib/base/buffer.h"

/* The syslog severity of a level: 3 for error to 7 for debug and trace. */
unsigned wake_syslog_severity(unsigned level);

void wake_journal_add(struct wake_buffer *out, const char *name, const char *value, size_t length);
void wake_journal_add_text(struct wake_buffer *out, const char *name, const char *value);
void wake_journal_add_number(struct wake_buffer *out, const char *name, uint64_t value);

#endif
