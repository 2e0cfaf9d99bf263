#include "lib/os/linux/quiet_write.h"

#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { READER_PATIENCE_NS = 250 * 1000 * 1000, KERNEL_SIGSET_BYTES = 8 };

/* Whether an attempt that failed with `error` is worth another. Waits out of `patience`. */
static bool may_try_again(int error, int fd, struct timespec *patience, atomic_bool *stalled)
{
    if (error != -EAGAIN || atomic_load(stalled))
        return error == -EINTR;
    struct pollfd room = {.fd = fd, .events = POLLOUT};
    /* The system call, unlike its wrapper, leaves the time that remains in `patience`. */
    int ready = wake_result_or_errno(syscall(SYS_ppoll, &room, 1, patience, NULL, 0));
    if ((ready > 0 || ready == -EINTR) && patience->tv_nsec > 0)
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

static int write_patiently(int fd, bool is_socket, const char *bytes, size_t length,
                           atomic_bool *stalled)
{
    struct timespec patience = {.tv_nsec = READER_PATIENCE_NS};
    for (size_t done = 0; done < length;) {
        int written = wake_result_or_errno(
            is_socket ? syscall(SYS_sendto, fd, bytes + done, length - done, MSG_NOSIGNAL, NULL, 0)
                      : syscall(SYS_write, fd, bytes + done, length - done));
        if (written > 0) {
            done += (size_t)written;
            patience.tv_nsec = READER_PATIENCE_NS;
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
    return write_patiently(fd, true, bytes, length, stalled);
}

static void discard_signal(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    syscall(SYS_rt_sigtimedwait, &set, NULL, &(struct timespec){0}, KERNEL_SIGSET_BYTES);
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
        sigpending(&pending);

    int error = write_patiently(fd, false, bytes, length, stalled);
    int raised = error == -EPIPE ? SIGPIPE : SIGXFSZ;
    if ((error == -EPIPE || error == -EFBIG) && !sigismember(&pending, raised))
        discard_signal(raised);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error;
}

/* Only that limit makes a file raise a signal, and asking for it costs half of masking the signal.
 */
int wake_write_to_file(int fd, const char *bytes, size_t length, atomic_bool *stalled)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY)
        return write_patiently(fd, false, bytes, length, stalled);
    return wake_write_quietly(fd, bytes, length, stalled);
}
