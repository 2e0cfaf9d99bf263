/*
 * Descriptors inside a program that knows nothing of them. Every call that could be a cancellation
 * point is made as a raw system call. Functions return a negative errno on failure.
 */
#ifndef WAKE_OS_CHANNEL_H
#define WAKE_OS_CHANNEL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* A descriptor that the program may close or reuse at any time. All zero is none. */
struct wake_channel {
    atomic_int fd;
};

/* Opens `path` for appending, in place of what the channel held. Returns the descriptor. */
int wake_channel_open_file(struct wake_channel *channel, const char *path);
/* The descriptor of the file that has this path now, else of the last one that had it. */
int wake_channel_file(struct wake_channel *channel, const char *path);

int wake_channel_connect(struct wake_channel *channel, const char *path);

/*
 * A reader that makes no room within a quarter of a second sets `stalled`. From then on what does
 * not fit is dropped at once, until something fits again. Only a blocking `fd` waits for longer.
 */
int wake_channel_send(struct wake_channel *channel, const char *path, const void *datagram,
                      size_t length, atomic_bool *stalled);
/* Raises neither SIGPIPE nor SIGXFSZ. */
int wake_write_quietly(int fd, const char *bytes, size_t length, atomic_bool *stalled);

#endif
