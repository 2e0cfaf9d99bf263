/* Standard input, output and error. */
#ifndef WAKE_TOOL_SYSTEM_STREAMS_H
#define WAKE_TOOL_SYSTEM_STREAMS_H

#include <stdbool.h>
#include <sys/types.h>

/* Call it first. Afterwards the three carry bytes as they are, and no file takes their place. */
void streams_prepare(void);

/* The width of the terminal on standard error; 0 if it is not known. */
int streams_terminal_columns(void);

/* The next two are for a standard input that is a pipe. */

/* Copies what waits there, and takes none of it. Negative if a writer has yet to write. */
ssize_t streams_peek_at_input(void *bytes, size_t size);
/* Whether another child of our parent has it as its standard output. */
bool streams_sibling_feeds_input(void);

#endif
