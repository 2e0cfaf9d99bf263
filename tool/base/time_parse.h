/* Points in time as they are typed on a command line. */
#ifndef WAKE_TOOL_BASE_TIME_PARSE_H
#define WAKE_TOOL_BASE_TIME_PARSE_H

#include <stdbool.h>
#include <stdint.h>

/* Sets `ns` since 1970 and returns NULL, or says what is wrong with `text`. */
const char *time_parse(const char *text, uint64_t now_ns, uint64_t *ns);
/* A length of time, as "10ms" or "1h30m". */
bool duration_parse(const char *text, uint64_t *ns);

#endif
