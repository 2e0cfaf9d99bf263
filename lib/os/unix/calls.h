/*
 * The calls behind channels, which each system makes in its own way. None is a cancellation point.
 * An int result that is negative is an errno. New descriptors close on exec and never block.
 */
#ifndef WAKE_OS_UNIX_CALLS_H
#define WAKE_OS_UNIX_CALLS_H

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/un.h>

static inline int wake_result_or_errno(long result)
{
    return result < 0 ? -errno : (int)result;
}

/* A copy with a number from `lowest` on, or under a low limit with any but a standard stream's. */
static inline int wake_call_copy(int fd, int lowest)
{
    enum { AFTER_STREAMS = 3 };
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, lowest);
    return wake_result_or_errno(copy < 0 ? fcntl(fd, F_DUPFD_CLOEXEC, AFTER_STREAMS) : copy);
}

/*
 * A file that it creates is this user's alone. It follows a link only if the user or root made it.
 */
int wake_call_open(const char *path, int flags);
int wake_call_connect(const struct sockaddr_un *address, int type);
void wake_call_close(int fd);
/* Makes `held` another descriptor of `opened`, and returns it. */
int wake_call_replace(int opened, int held);

/* A mark tells a channel from a file that the program has opened under the same number. */
int wake_call_mark(int fd, unsigned tag);
bool wake_call_has_mark(int fd, unsigned tag);

/* Both return the bytes written. Sending raises no signal. Writing fails with -1 and sets errno. */
long wake_call_write(int fd, const char *bytes, size_t length);
int wake_call_send(int fd, const char *bytes, size_t length);
/*
 * Positive if `fd` has room, 0 if not. Waits for up to `*ns`, under a second, and leaves the rest.
 */
int wake_call_await_room(int fd, long *ns);
/* Gives the pending signals that discarding could not tell from those of a failed write. */
void wake_call_note_pending(sigset_t *pending);
/* Takes a blocked signal, if it is pending. */
void wake_call_discard_signal(int number);

#endif
