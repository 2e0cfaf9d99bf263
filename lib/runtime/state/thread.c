#include "lib/runtime/state/thread.h"

#include "lib/arch/sanitizer.h"
#include "lib/base/hash.h"
#include "lib/format/clock.h"
#include "lib/os/life.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/os/sandbox.h"
#include "lib/os/thread_end.h"
#include "lib/runtime/state/lock.h"

enum {
    FIRST_SLAB = 16,
    REUSE_PROBES = 2,
    /* More than the frames of our entry points differ by, and less than any signal frame. But
     * ThreadSanitizer calls a handler from inside our atomics, as a plain function. */
    SAME_DEPTH_BYTES = WAKE_RACES_ARE_CHECKED ? 1 : 96 * sizeof(void *),
};

static struct wake_thread no_thread = {.lanes[WAKE_LANE_MAIN].busy = UINTPTR_MAX};

WAKE_THREAD_LOCAL struct wake_thread *wake_thread_pointer = &no_thread;

/* One that no other process claims, so that none judges whether this one lives. */
static uint32_t invented_namespace(void)
{
    return (uint32_t)wake_hash_word(wake_monotonic_ns(), wake_own_pid()) >> 1 | 1;
}

static uint32_t own_pid_namespace(const struct wake_runtime *runtime)
{
    uint32_t number = 0;
    if (wake_own_pid_namespace(&number))
        return number;
    /* As after chroot. From a new namespace a parent or a session outside it has the number 0. */
    if ((runtime->ancestor_pid > 1 && wake_parent_pid() == runtime->ancestor_pid) ||
        (runtime->ancestor_session > 1 && wake_own_session() == runtime->ancestor_session))
        return runtime->ancestor_namespace;
    return invented_namespace();
}

/* For a child that may not ask. A new namespace counts from 1, and lacks the ancestor's number. */
static uint32_t inherited_pid_namespace(const struct wake_runtime *runtime)
{
    uint32_t pid = wake_own_pid();
    bool has_stayed = pid > 1 && !wake_program_may_change_namespace() &&
                      (pid > runtime->ancestor_pid ||
                       wake_process_life(runtime->ancestor_pid) == WAKE_LIFE_RUNNING);
    return has_stayed ? runtime->ancestor_namespace : invented_namespace();
}

void wake_process_identify(struct wake_runtime *runtime)
{
    struct wake_process *process = runtime->process;
    if (process->pid_namespace)
        return;
    if (runtime->ancestor_pid && wake_may_be_in_sandbox()) {
        process->pid_namespace = inherited_pid_namespace(runtime);
    } else {
        process->pid_namespace = own_pid_namespace(runtime);
        runtime->ancestor_session = wake_own_session();
    }
    runtime->ancestor_namespace = process->pid_namespace;
    runtime->ancestor_pid = process->pid = wake_own_pid();
    /* Or every child would look at the same few writers for one to take over. */
    runtime->next_probe = (uint32_t)wake_hash_word(wake_monotonic_ns(), process->pid);
}

/* Each slab is twice the size of the one before. */
static struct wake_thread *thread_at(struct wake_runtime *runtime, uint32_t index)
{
    for (uint32_t slab = 0; slab < WAKE_THREAD_SLABS; slab++) {
        uint32_t size = (uint32_t)FIRST_SLAB << slab;
        if (index < size) {
            if (!runtime->thread_slabs[slab])
                runtime->thread_slabs[slab] = wake_map_unshared(size * sizeof(struct wake_thread));
            return runtime->thread_slabs[slab] ? runtime->thread_slabs[slab] + index : NULL;
        }
        index -= size;
    }
    return NULL;
}

/* The usual lanes, then the spare ones that have been used. NULL after the last. */
static struct wake_lane *lane_at(struct wake_thread *thread, uint32_t index)
{
    if (index < WAKE_LANES)
        return &thread->lanes[index];
    index -= WAKE_LANES;
    return index < thread->spare_lanes_used ? &thread->spare_lanes[index] : NULL;
}

/* For a thread that has come through a fork. */
static void recover_tags(const struct wake_runtime *runtime, struct wake_thread *thread)
{
    for (struct wake_tag_store *store = runtime->tag_stores; store && !thread->tags;
         store = store->next)
        if (store->owner == thread)
            thread->tags = store;
}

static void clear_tags(struct wake_thread *thread)
{
    struct wake_tag_store *store = thread->tags;
    memset(thread->name, 0, sizeof thread->name);
    thread->name_is_settled = false;
    if (store) {
        store->name_words = store->word_count = store->tag_count = 0;
        store->is_changing = false;
    }
}

static void clear_lanes(struct wake_thread *thread)
{
    struct wake_lane *lane = NULL;
    /* Pairs with wake_lane_leave, for race detectors: the kernel has ordered the two threads. */
    for (uint32_t i = 0; (lane = lane_at(thread, i)); i++)
        (void)atomic_load_explicit(&lane->busy, memory_order_acquire);
    for (uint32_t i = 0; (lane = lane_at(thread, i)); i++)
        *lane = (struct wake_lane){0};
    thread->marked_writer = NULL;
    thread->gate = (struct wake_gate_state){.table = thread->gate.table};
    thread->in_sink = false;
    thread->crash_prepared = false;
}

/* One that a fork has wiped has no tid, and is left alone: the forking thread may point to it. */
static struct wake_thread *vacant_thread(struct wake_runtime *runtime)
{
    for (int probe = 0; probe < REUSE_PROBES && runtime->thread_count >= FIRST_SLAB; probe++) {
        struct wake_thread *thread =
            thread_at(runtime, runtime->next_reuse++ % runtime->thread_count);
        if (thread && thread->tid && wake_thread_is_gone(runtime->process->pid, thread->tid)) {
            clear_lanes(thread);
            clear_tags(thread);
            /* Not inherited: a race detector cannot see what orders the two threads' writes. */
            size_t *pages = atomic_exchange(&thread->spare_pages, NULL);
            if (pages)
                wake_unmap(pages, *pages);
            return thread;
        }
    }
    struct wake_thread *thread = thread_at(runtime, runtime->thread_count);
    runtime->thread_count += thread != NULL;
    return thread;
}

/* Each copy of the library, and each load of one, has its own wake_this_thread. */
static struct wake_thread *joined_through_another_copy(struct wake_runtime *runtime)
{
    uint32_t tid = wake_own_tid();
    for (uint32_t i = 0; runtime->copies_ever > 1 && i < runtime->thread_count; i++) {
        struct wake_thread *thread = thread_at(runtime, i);
        if (thread && thread->tid == tid && thread->serial == wake_own_thread_serial())
            return thread;
    }
    return NULL;
}

struct wake_thread *wake_thread_join(void)
{
    WAKE_KEEP_ERRNO;
    WAKE_SCOPED_LOCK lock = {0};
    struct wake_runtime *runtime = wake_the_runtime;
    if (!runtime || !wake_lock(runtime, &lock))
        return NULL;
    struct wake_thread *thread = wake_this_thread;
    if (thread->tid)
        return thread;
    /* One that only prints needs no namespace, and a sandbox may forbid asking for it. */
    if (runtime->recording)
        wake_process_identify(runtime);
    else if (!runtime->process->pid)
        runtime->process->pid = wake_own_pid();
    /* A child of vfork must not leave its tid in the state that it shares with its parent. */
    if (runtime->process->pid != wake_own_pid())
        return NULL;
    struct wake_thread *joined = joined_through_another_copy(runtime);
    if (joined)
        thread = joined;
    else if (thread == &no_thread)
        thread = vacant_thread(runtime);
    else
        recover_tags(runtime, thread);
    if (!thread)
        return NULL;
    thread->tid = wake_own_tid();
    thread->serial = wake_own_thread_serial();
    wake_this_thread = thread;
    return thread;
}

bool wake_other_thread_traces(struct wake_runtime *runtime)
{
    uint32_t tid = wake_own_tid();
    for (uint32_t i = 0; i < runtime->thread_count; i++) {
        const struct wake_thread *thread = thread_at(runtime, i);
        if (thread && thread->tid && thread->tid != tid &&
            !wake_thread_is_gone(runtime->process->pid, thread->tid))
            return true;
    }
    return false;
}

void wake_threads_forget(struct wake_runtime *runtime)
{
    wake_end_mark_arm(NULL, runtime->image.header, runtime->image.geometry.heap);
    for (uint32_t i = 0; i < runtime->thread_count; i++) {
        struct wake_thread *thread = thread_at(runtime, i);
        if (thread && thread->tid) {
            thread->tid = 0;
            clear_lanes(thread);
        }
    }
}

/*
 * A handler that leaves by longjmp leaves the lane that it interrupted busy. Only a later call in
 * the very same piece of stack proves that: any other may be that of another fiber. The lane's own
 * idea of its chunk may be behind, so it starts again from what was published.
 */
static bool enter_or_recover(struct wake_lane *lane, uintptr_t stack)
{
    if (wake_lane_enter(lane, stack))
        return true;
    uintptr_t busy = atomic_load_explicit(&lane->busy, memory_order_relaxed);
    if (stack - busy + SAME_DEPTH_BYTES >= 2 * SAME_DEPTH_BYTES)
        return false;
    atomic_store_explicit(&lane->busy, stack, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    lane->window = 0;
    lane->chunk = NULL;
    return true;
}

static struct wake_lane *spare_lanes_of(struct wake_thread *thread)
{
    struct wake_lane *lanes = thread->spare_lanes;
    size_t size = WAKE_SPARE_LANES * sizeof *lanes;
    struct wake_lane *mapped = lanes ? NULL : wake_map_pages(size);
    if (mapped && !atomic_compare_exchange_strong(&thread->spare_lanes, &lanes, mapped))
        wake_unmap(mapped, size);
    return thread->spare_lanes;
}

struct wake_lane *wake_thread_enter_lane(struct wake_thread *thread, struct wake_lane *lane,
                                         uintptr_t stack)
{
    if (enter_or_recover(lane, stack))
        return lane;
    struct wake_lane *spares = spare_lanes_of(thread);
    for (uint32_t i = 0; spares && i < WAKE_SPARE_LANES; i++) {
        if (enter_or_recover(&spares[i], stack)) {
            for (uint32_t used = thread->spare_lanes_used;
                 used <= i &&
                 !atomic_compare_exchange_weak(&thread->spare_lanes_used, &used, i + 1);)
                continue;
            return &spares[i];
        }
    }
    return NULL;
}
