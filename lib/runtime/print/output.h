/* Where printed lines go. Safe from threads and signal handlers; nothing here can end the host. */
#ifndef WAKE_RUNTIME_PRINT_OUTPUT_H
#define WAKE_RUNTIME_PRINT_OUTPUT_H

#include <stddef.h>

#include "lib/printf/line.h"

/* Holds no pointer into this copy of the library, since several copies share it. */
struct wake_output;

/* Prints to stderr until told otherwise. Lives as long as the process; NULL without memory. */
struct wake_output *wake_output_create(void);

/* `where` is spelt as in WAKELOG_OUTPUT. 0, or a negative errno with nothing changed. */
int wake_output_choose(struct wake_output *output, const char *where);

/* From now on lines go to `sink`, or with NULL back to where they went. It has the type of
 * wake_sink_fn. A call of the previous sink may still be under way on another thread.
 * Needs the runtime's lock. */
typedef void wake_output_sink(void *context, int level, const char *line, size_t length);
void wake_output_set_sink(struct wake_output *output, wake_output_sink *sink, void *context);

/* `line` is the whole line with its newline, and goes out in one write. May change errno. */
void wake_output_write(struct wake_output *output, const struct wake_entry *entry, const char *line,
                       size_t length);

/* One line on stderr, after "wakelog: ". The arguments are strings to join, ended by NULL. */
__attribute__((sentinel)) void wake_warn(const char *text, ...);

#endif
