#include "lib/os/unix/quiet_write.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "lib/os/sandbox.h"
#include "lib/os/unix/calls.h"

enum { READER_PATIENCE_NS = 250 * 1000 * 1000 };

/* Whether an attempt that failed with `error` is worth another. Waits out of `patience`. */
static bool may_try_again(int error, int fd, long *patience, atomic_bool *stalled)
{
    if (error != -EAGAIN || atomic_load(stalled))
        return error == -EINTR;
    int ready = wake_call_await_room(fd, patience);
    if ((ready > 0 || ready == -EINTR) && *patience > 0)
        return true;
    atomic_store(stalled, true);
    return false;
}

static int remember_progress(atomic_bool *stalled)
{
    if (atomic_load(stalled))
        atomic_store(stalled, false);
    return 0;
}

/* Inlined: after a system call, the processor guesses each return wrongly. */
__attribute__((always_inline)) static inline int
write_patiently(int fd, bool is_socket, const char *bytes, size_t length, atomic_bool *stalled)
{
    long patience = READER_PATIENCE_NS;
    for (size_t done = 0; done < length;) {
        int written = is_socket
                          ? wake_call_send(fd, bytes + done, length - done)
                          : wake_result_or_errno(wake_call_write(fd, bytes + done, length - done));
        if (written > 0) {
            done += (size_t)written;
            patience = READER_PATIENCE_NS;
        } else if (!may_try_again(written, fd, &patience, stalled)) {
            if (is_socket && done)
                shutdown(fd, SHUT_WR);
            return written ? written : -EIO;
        }
    }
    return remember_progress(stalled);
}

int wake_send_quietly(int fd, const char *bytes, size_t length, atomic_bool *stalled)
{
    return wake_may_be_in_sandbox() ? wake_write_quietly(fd, bytes, length, stalled)
                                    : write_patiently(fd, true, bytes, length, stalled);
}

int wake_write_quietly(int fd, const char *bytes, size_t length, atomic_bool *stalled)
{
    sigset_t pending, previous;
    sigemptyset(&pending);
    sigaddset(&pending, SIGPIPE);
    sigaddset(&pending, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &pending, &previous);
    /* One that the program had blocked and has yet to collect is its own, and must stay. */
    sigemptyset(&pending);
    if (sigismember(&previous, SIGPIPE) || sigismember(&previous, SIGXFSZ))
        wake_call_note_pending(&pending);

    int error = write_patiently(fd, false, bytes, length, stalled);
    int raised = error == -EPIPE ? SIGPIPE : SIGXFSZ;
    bool has_raised = (error == -EPIPE || error == -EFBIG) && !sigismember(&pending, raised);
    /* A sandbox may kill for taking the signal back, so there it stays blocked. */
    if (has_raised && wake_may_be_in_sandbox())
        sigaddset(&previous, raised);
    else if (has_raised)
        wake_call_discard_signal(raised);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error;
}

/*
 * Only that limit makes a file raise a signal, and asking for it costs half of masking the signal.
 */
int wake_write_to_file(int fd, const char *bytes, size_t length, atomic_bool *stalled)
{
    struct rlimit limit;
    if (!wake_may_be_in_sandbox() && getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
        limit.rlim_cur == RLIM_INFINITY)
        return write_patiently(fd, false, bytes, length, stalled);
    return wake_write_quietly(fd, bytes, length, stalled);
}
