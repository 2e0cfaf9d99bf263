/*
 * The numbers, names and ends of threads. POSIX has none of them, so Linux is asked if it can be.
 */
#include <errno.h>
#include <unistd.h>

#include "lib/os/process.h"
#include "lib/os/system.h"
#include "lib/os/thread_end.h"
#include "lib/os/thread_name.h"

#if defined __linux__ && defined _GNU_SOURCE
#include <sys/prctl.h>
#include <sys/syscall.h>

uint32_t wake_own_tid(void)
{
    return (uint32_t)syscall(SYS_gettid);
}

bool wake_thread_is_gone(uint32_t pid, uint32_t tid)
{
    return syscall(SYS_tgkill, pid, tid, 0) < 0 && errno == ESRCH;
}

void wake_end_marks_prepare(void)
{
}

bool wake_program_can_name_threads(void)
{
    return true;
}

void wake_own_thread_name(char name[WAKE_OS_THREAD_NAME_SIZE])
{
    int error = errno;
    prctl(PR_GET_NAME, name);
    errno = error;
}

#else

enum {
    ENDED_THREADS = 4096,
    DESTRUCTOR_ROUNDS = 4, /* the least that POSIX allows */
};

static _Thread_local uint32_t own_thread_number;
static _Atomic uint32_t thread_numbers_given, ended_threads[ENDED_THREADS];
static pthread_key_t thread_end_key;
static _Atomic bool has_thread_end_key;

/* It waits for the last round, since other destructors may still log. */
static void mark_thread_end(void *round)
{
    if ((uintptr_t)round < DESTRUCTOR_ROUNDS)
        pthread_setspecific(thread_end_key, (void *)((uintptr_t)round + 1));
    else
        ended_threads[own_thread_number % ENDED_THREADS] = own_thread_number;
}

/* Threads count from 1, in the order in which they first log. */
uint32_t wake_own_tid(void)
{
    if (own_thread_number)
        return own_thread_number;
    own_thread_number = ++thread_numbers_given;
    if (has_thread_end_key)
        pthread_setspecific(thread_end_key, (void *)1);
    return own_thread_number;
}

bool wake_thread_is_gone(uint32_t pid, uint32_t tid)
{
    (void)pid;
    return tid && ended_threads[tid % ENDED_THREADS] == tid;
}

void wake_end_marks_prepare(void)
{
    has_thread_end_key = pthread_key_create(&thread_end_key, mark_thread_end) == 0;
}

/* This copy of the library may be part of a plugin that is being unloaded. */
__attribute__((destructor)) static void delete_thread_end_key(void)
{
    if (!has_thread_end_key)
        return;
    has_thread_end_key = false;
    pthread_key_delete(thread_end_key);
}

bool wake_program_can_name_threads(void)
{
    return false;
}

void wake_own_thread_name(char name[WAKE_OS_THREAD_NAME_SIZE])
{
    (void)name;
}

#endif
