/*
 * Descriptors inside a program that knows nothing of them. Every call that could be a cancellation
 * point is made as a raw system call. Functions return a negative errno on failure.
 */
#ifndef WAKE_OS_CHANNEL_H
#define WAKE_OS_CHANNEL_H

#include <stddef.h>

#include "lib/os/guard.h"
#include "lib/os/write_turn.h"

enum { WAKE_CHANNEL_TAGS = 16 };

/* A descriptor that the program may close or reuse at any time. All zero is none. */
struct wake_channel {
    unsigned tag;       /* channels that are open together need different ones */
    bool may_be_stream; /* a socket that takes no datagrams will do too */
    atomic_int fd;
    struct wake_guard guard;
    atomic_bool is_regular, is_stream, made_file, stalled;
    _Atomic uint64_t path_checked_ns;
};

/* These two open `path` in place of what the channel held, and return the descriptor. */
int wake_channel_open_file(struct wake_channel *channel, const char *path);
int wake_channel_connect(struct wake_channel *channel, const char *path);
/* No thread may be using it. */
void wake_channel_close(struct wake_channel *channel);
/* Deletes the file, if opening it made it and it is still empty. */
void wake_channel_unmake_file(struct wake_channel *channel, const char *path);

/*
 * These three write one whole line for the thread `tid`, and raise no signal. A reader that makes
 * no room within a quarter of a second has stalled. From then on what does not fit is dropped at
 * once, until something fits again. Only a blocking standard stream waits for longer. A program
 * that may be in a sandbox keeps to the descriptor that it has, and opens nothing again.
 */

/* To the file that has this path, else to the last one that had it. `ns` is the time. */
int wake_channel_append(struct wake_channel *channel, const char *path,
                        struct wake_write_turn *turn, uint32_t tid, uint64_t ns, const char *line,
                        size_t length);
/* A terminator follows the message. On a stream its newlines become spaces. */
int wake_channel_send(struct wake_channel *channel, const char *path, struct wake_write_turn *turn,
                      uint32_t tid, char *message, size_t length);
/* To WAKE_DEBUGGER, or to descriptor 1 or 2 unless a file of the program's has taken its number. */
int wake_stream_write(int fd, struct wake_channel *channel, struct wake_write_turn *turn,
                      uint32_t tid, const char *line, size_t length);

#endif
