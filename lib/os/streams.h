/* Telling stdout and stderr from a file of the program's own that has taken their number. */
#ifndef WAKE_OS_STREAMS_H
#define WAKE_OS_STREAMS_H

#include <stdbool.h>

/* At start, before the program can have entered a sandbox. */
void wake_streams_prepare(void);

/* False if it is surely no regular file or disk. Calls only what malloc needs. */
bool wake_stream_may_be_file(int fd);

/*
 * For a program that may be in a sandbox, where the flag close-on-exec cannot be asked for: the
 * descriptor that takes this stream's lines, or -EBADF. It is never `fd` if that is a regular file.
 */
int wake_stream_in_sandbox(int fd);

#endif
