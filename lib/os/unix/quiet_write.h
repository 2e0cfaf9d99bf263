/* Writes that raise no signal and wait only so long for a reader: see channel.h. */
#ifndef WAKE_OS_UNIX_QUIET_WRITE_H
#define WAKE_OS_UNIX_QUIET_WRITE_H

#include <stdatomic.h>
#include <stddef.h>

/* Each writes all of the bytes and returns 0, or a negative errno. */
int wake_write_quietly(int fd, const char *bytes, size_t length, atomic_bool *stalled);
/* Faster, where `fd` is known to be a regular file. */
int wake_write_to_file(int fd, const char *bytes, size_t length, atomic_bool *stalled);
/* A stream that took only a part is shut down, so that the next message is not joined to it. */
int wake_send_quietly(int fd, const char *bytes, size_t length, atomic_bool *stalled);

#endif
