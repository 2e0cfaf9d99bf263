#include "lib/runtime/state/runtime.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/new_file.h"
#include "lib/runtime/state/thread.h"

#ifndef MADV_WIPEONFORK
#define MADV_WIPEONFORK 18
#endif

/* Names the state's mapping, by which other copies of this very version find it. */
#define STATE_NAME "wakelog-" WAKELOG_VERSION "-state"

enum { ARENA_STEP = 64 * 1024 };

struct wake_runtime *_Atomic wake_the_runtime;

uint32_t wake_own_tid(void)
{
    return (uint32_t)syscall(SYS_gettid);
}

static void *map_zeroed(size_t size, int fd)
{
    void *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *wake_map_unshared(size_t size)
{
    void *pages = map_zeroed(size, -1);
    if (pages)
        madvise(pages, size, MADV_WIPEONFORK);
    return pages;
}

void *wake_allocate(struct wake_runtime *runtime, size_t size)
{
    size = wake_round_up(size, 16);
    if (size > ARENA_STEP / 2)
        return map_zeroed(size, -1);
    if (size > runtime->arena_left) {
        char *pages = map_zeroed(ARENA_STEP, -1);
        if (!pages)
            return NULL;
        /* In this order, so that a child forked between the stores finds no room, not wrong room.
         */
        runtime->arena_left = 0;
        atomic_signal_fence(memory_order_seq_cst);
        runtime->arena = pages;
        atomic_signal_fence(memory_order_seq_cst);
        runtime->arena_left = ARENA_STEP;
    }
    runtime->arena_left -= size;
    return runtime->arena + runtime->arena_left;
}

bool wake_may_grow(const struct wake_runtime *runtime, uint64_t bytes)
{
    return !runtime->has_file || wake_file_has_room(runtime->path, bytes);
}

bool wake_lock(struct wake_runtime *runtime, struct wake_lock *lock)
{
    uint32_t tid = wake_own_tid();
    /* A wrapper of open or mmap that traces would otherwise wait for itself. */
    if (runtime->process->lock_holder == tid)
        return false;
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSYS); /* a seccomp handler must still run */
    pthread_sigmask(SIG_BLOCK, &blocked, &lock->signals);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &lock->cancel_state);
    pthread_mutex_lock(&runtime->process->lock);
    runtime->process->lock_holder = tid;
    lock->held = runtime->process;
    return true;
}

void wake_unlock(struct wake_lock *lock)
{
    if (!lock->held)
        return;
    lock->held->lock_holder = 0;
    pthread_mutex_unlock(&lock->held->lock);
    pthread_setcancelstate(lock->cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &lock->signals, NULL);
    lock->held = NULL;
}

/* For kernels and emulators without MADV_WIPEONFORK. */
static void wipe_after_fork(void)
{
    struct wake_runtime *runtime = wake_the_runtime;
    if (runtime && (runtime->process->pid || runtime->process->lock_holder)) {
        memset((void *)runtime->process, 0, sizeof *runtime->process);
        wake_threads_forget(runtime);
    }
}

static struct wake_runtime *state_in_lines(char *lines)
{
    char *name = strstr(lines, "/memfd:" STATE_NAME " ");
    if (!name)
        return NULL;
    while (name > lines && name[-1] != '\n')
        name--;
    return (struct wake_runtime *)(uintptr_t)strtoull(name, NULL, 16);
}

static struct wake_runtime *find_state(void)
{
    char lines[2048];
    struct wake_runtime *found = NULL;
    size_t kept = 0;
    ssize_t got = 0;
    int fd = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    while (!found && (got = read(fd, lines + kept, sizeof lines - 1 - kept)) > 0) {
        lines[kept + (size_t)got] = '\0';
        found = state_in_lines(lines);
        const char *last = strrchr(lines, '\n');
        kept = last ? strlen(last + 1) : 0;
        memmove(lines, last ? last + 1 : lines, kept);
    }
    close(fd);
    return found && found->process ? found : NULL;
}

static struct wake_runtime *make_state(void)
{
    struct wake_runtime *runtime = NULL;
    int fd = (int)syscall(SYS_memfd_create, STATE_NAME, 1 /* MFD_CLOEXEC */);
    if (fd >= 0) {
        if (wake_file_size_limit() >= sizeof *runtime && ftruncate(fd, sizeof *runtime) == 0)
            runtime = map_zeroed(sizeof *runtime, fd);
        close(fd);
    }
    runtime = runtime ? runtime : map_zeroed(sizeof *runtime, -1);
    if (!runtime)
        return NULL;
    runtime->process = wake_map_unshared(sizeof *runtime->process);
    if (runtime->process)
        return runtime;
    munmap(runtime, sizeof *runtime);
    return NULL;
}

static struct wake_runtime *joined_state;
static _Atomic bool state_may_exist;

static void join_state(void)
{
    joined_state = state_may_exist ? find_state() : NULL;
    if (!joined_state)
        joined_state = make_state();
    if (joined_state) {
        joined_state->copies++;
        joined_state->copies_ever++;
        pthread_atfork(NULL, NULL, wipe_after_fork);
    }
}

struct wake_runtime *wake_runtime_join(bool may_have_other_copy)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    state_may_exist = may_have_other_copy;
    pthread_once(&once, join_state);
    return joined_state;
}
