/* Writes to a descriptor that may be slow, non-blocking or closed at its other end. */
#ifndef WAKE_TOOL_BASE_WRITE_BUFFER_H
#define WAKE_TOOL_BASE_WRITE_BUFFER_H

#include "lib/base/buffer.h"

/* Writes all of `bytes`, unless there is an `error` already, and empties them. */
void write_buffer(int fd, struct wake_buffer *bytes, int *error);
/* Tells that without writing. */
bool reader_has_left(int fd);

#endif
