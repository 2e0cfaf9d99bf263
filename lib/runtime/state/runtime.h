/* The state of the runtime: one for each process, however many copies of the library it holds. */
#ifndef WAKE_RUNTIME_STATE_RUNTIME_H
#define WAKE_RUNTIME_STATE_RUNTIME_H

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>

#include "lib/format/image.h"
#include "lib/os/system.h"

enum { WAKE_THREAD_SLABS = 18 };

#define WAKE_OWN_TRAITS (WAKE_LIBC_IS_GLIBC ? 0 : WAKE_TRAIT_OTHER_LIBC)

/* Lies in memory that a forked child finds zeroed. */
struct wake_process {
    pthread_mutex_t lock;
    _Atomic uint32_t lock_holder;
    uint32_t pid, pid_namespace; /* 0 until it first records */
    bool is_creator;             /* of the trace */
    _Atomic bool recorded, exited;
};

/* Holds no pointer into any copy of the library, which may be unloaded before the others. */
struct wake_runtime {
    struct wake_image image; /* a file, or private memory while there is none; never moves */
    _Atomic bool recording;  /* into a file or, if none could be made, for a core alone */
    bool has_file;
    bool trace_wanted; /* a file is still to be made for the first active object */
    _Atomic bool has_sink;
    _Atomic uint32_t copies, copies_ever;
    _Atomic uint32_t chunks_committed, next_probe;

    struct wake_process *process;
    uint32_t ancestor_pid, ancestor_namespace; /* of the last process of this line that recorded */
    pid_t ancestor_session;

    struct wake_thread *thread_slabs[WAKE_THREAD_SLABS];
    uint32_t thread_count, next_reuse;

    struct wake_object *_Atomic objects;
    struct wake_dynamic_sites *_Atomic dynamic_sites;
    struct wake_output *output;
    char *arena;
    size_t arena_left;

    uint64_t device, inode;
    bool published;
    char path[PATH_MAX]; /* of the trace, or of its folder until it is published */
};

/* NULL until wake_runtime_start has succeeded. */
extern struct wake_runtime *_Atomic wake_the_runtime;

/* Finds or makes the state, which has no image at first. NULL only if memory is short. */
struct wake_runtime *wake_runtime_join(bool may_have_other_copy);

/* Guards all that is rare: loading, switching, and a thread's first record. */
struct wake_lock {
    struct wake_process *held; /* NULL if this thread is inside the runtime already */
    sigset_t signals;
    int cancel_state;
};

/* Signals and cancellation wait while it is held, so handlers may take it too. */
#define WAKE_SCOPED_LOCK __attribute__((cleanup(wake_unlock))) struct wake_lock
bool wake_lock(struct wake_runtime *runtime, struct wake_lock *lock);
void wake_unlock(struct wake_lock *lock);

/* Zeroed memory for the life of the process, or NULL. Needs the lock. */
void *wake_allocate(struct wake_runtime *runtime, size_t size);
/* Zeroed pages that a forked child finds zeroed again, or NULL. */
void *wake_map_unshared(size_t size);

/* Whether the image may take this much more: a file stops before it fills its file system. */
bool wake_may_grow(const struct wake_runtime *runtime, uint64_t bytes);

uint32_t wake_own_tid(void);

static inline void wake_restore_errno(const int *saved)
{
    errno = *saved;
}

#define WAKE_KEEP_ERRNO \
    __attribute__((cleanup(wake_restore_errno), unused)) const int saved_errno = errno

/* Adds a WAKE_BLOCK_CRASH, and notes `signal` as the end unless it is 0. Takes no lock. */
void wake_report_crash(int signal, const void *body, size_t size);

#endif
