#include "lib/os/thread_end.h"

#include <errno.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/process.h"

/* musl's headers do not bring <linux/futex.h>. */
enum { THREAD_END_TRYLOCK_PI_PRIVATE = 8 + 128, THREAD_END_NO_SUCH_TID = 0x3ffffffe };

/* The kernel's struct robust_list_head. */
struct thread_end_list {
    void *first;
    long futex_offset;
    char *pending;
};

/* Trying a lock that `tid` seems to hold makes the kernel look that thread up. */
static bool lock_holder_is_gone(uint32_t tid)
{
    uint32_t lock = tid;
    return syscall(SYS_futex, &lock, THREAD_END_TRYLOCK_PI_PRIVATE, 0, NULL) < 0 && errno == ESRCH;
}

bool wake_thread_is_gone(uint32_t pid, uint32_t tid)
{
    /* Some kernels have no such locks, and gVisor does not look. */
    static _Atomic enum { UNTRIED, BY_LOCK, BY_SIGNAL } way;
    if (way == UNTRIED)
        way = lock_holder_is_gone(THREAD_END_NO_SUCH_TID) ? BY_LOCK : BY_SIGNAL;
    if (way == BY_LOCK)
        return tid && tid < THREAD_END_NO_SUCH_TID && lock_holder_is_gone(tid);
    return syscall(SYS_tgkill, pid, tid, 0) < 0 && errno == ESRCH;
}

/* glibc keeps each thread's list at one distance from its descriptor. 0 if that is not known. */
static _Atomic uintptr_t thread_end_list_distance;

void wake_end_marks_prepare(void)
{
#ifdef __GLIBC__
    struct thread_end_list *list = NULL;
    size_t size = 0;
    if (syscall(SYS_get_robust_list, 0, &list, &size) != 0 || size != sizeof *list)
        return;
    uintptr_t distance = (uintptr_t)list - (uintptr_t)pthread_self();
    if (distance < 4096)
        thread_end_list_distance = distance;
#endif
}

/*
 * At a thread's end the kernel marks the robust mutexes that it holds, and also the one that it
 * was just taking. Posing as that one puts no pointer into shared memory.
 */
bool wake_end_mark_arm(_Atomic uint32_t *mark, const void *memory, size_t size)
{
    uintptr_t distance = thread_end_list_distance;
    if (!distance)
        return false;
    struct thread_end_list *list = (void *)((uintptr_t)pthread_self() + distance);
    uintptr_t pending = (uintptr_t)list->pending;
    if (pending && pending + (uintptr_t)list->futex_offset - (uintptr_t)memory >= size)
        return false;
    list->pending = NULL;
    if (!mark)
        return true;
    *mark = wake_own_tid();
    list->pending = (char *)mark - list->futex_offset;
    /* A child of a bare clone has no list until this. */
    return syscall(SYS_set_robust_list, list, sizeof *list) == 0;
}
