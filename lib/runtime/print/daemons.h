/* A record as syslog and the journal take it. */
#ifndef WAKE_RUNTIME_PRINT_DAEMONS_H
#define WAKE_RUNTIME_PRINT_DAEMONS_H

#include "lib/printf/line.h"

/*
 * `line` ends in a newline. A long one takes several messages: this makes the one that starts at
 * `done`, and returns where the next starts, or 0 if there is none.
 */
size_t wake_compose_for_syslog(struct wake_buffer *out, const struct wake_entry *entry,
                               const char *line, size_t length, size_t done);
void wake_compose_for_journal(struct wake_buffer *out, const struct wake_entry *entry);

#endif
