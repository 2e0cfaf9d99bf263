#include "tool/unwind/mutex.h"

#include <elf.h>
#include <linux/futex.h>
#include <string.h>

enum {
    X86_64_FUTEX = 202,
    X86_64_RESTART = 219, /* a timed wait goes on as this call, once it has been stopped */
    AARCH64_FUTEX = 98,
    AARCH64_RESTART = 128,
    OPERATION_LOCK_PI2 = 13,
    LOCKED_WITH_WAITERS = 2,
    KIND_ROBUST = 16,
    KIND_MAX = 1023,
    LOCK_FRAMES = 6,
};

/* The start of glibc's pthread_mutex_t on a 64-bit CPU. */
struct mutex_head {
    uint32_t lock, count, owner, users, kind;
};

_Static_assert(sizeof(struct mutex_head) == MUTEX_HEAD_SIZE, "as callers copy it");

struct futex_call {
    uint64_t address, timeout;
    uint32_t operation, value;
};

static struct futex_call futex_call_of(uint32_t machine, const struct snapshot_thread *thread)
{
    const uint64_t *in = thread->registers;
    uint64_t call = thread->system_call;
    if (machine == EM_X86_64 && (call == X86_64_FUTEX || call == X86_64_RESTART))
        return (struct futex_call){in[5], in[10], (uint32_t)in[4], (uint32_t)in[1]};
    if (machine == EM_AARCH64 && (call == AARCH64_FUTEX || call == AARCH64_RESTART))
        return (struct futex_call){in[0], in[3], (uint32_t)in[1], (uint32_t)in[2]};
    return (struct futex_call){0};
}

uint64_t futex_of(uint32_t machine, const struct snapshot_thread *thread)
{
    return futex_call_of(machine, thread).address;
}

/* 0 unless the call and the bytes are those of a mutex that is held. */
static uint32_t holder_of(const struct futex_call *call, const struct mutex_head *mutex)
{
    uint32_t operation = call->operation & (uint32_t)FUTEX_CMD_MASK;
    if (mutex->kind > KIND_MAX)
        return 0;
    if (operation == FUTEX_LOCK_PI || operation == OPERATION_LOCK_PI2)
        return mutex->lock & FUTEX_TID_MASK;
    if (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET)
        return 0;
    if (mutex->kind & KIND_ROBUST)
        return call->value & FUTEX_WAITERS ? mutex->lock & FUTEX_TID_MASK : 0;
    return call->value == LOCKED_WITH_WAITERS && mutex->lock && mutex->users ? mutex->owner : 0;
}

static bool has_thread(const struct process_snapshot *snapshot, uint32_t tid)
{
    for (size_t i = 0; i < snapshot->thread_count; i++)
        if (snapshot->threads[i].tid == tid)
            return true;
    return false;
}

static bool is_in_mutex_function(const struct thread_stack *stack)
{
    for (size_t i = 0; i < stack->count && i < LOCK_FRAMES; i++)
        if (stack->frames[i].function && strstr(stack->frames[i].function, "pthread_mutex_"))
            return true;
    return false;
}

/* Other locks use futexes too, so either the holder or the stack must bear out that it is a mutex.
 */
struct mutex_wait mutex_wait_of(const struct process_snapshot *snapshot,
                                const struct snapshot_thread *thread,
                                const struct thread_stack *stack)
{
    struct futex_call call = futex_call_of(snapshot->machine, thread);
    struct mutex_head mutex;
    if (!call.address || !snapshot_peek(snapshot, call.address, &mutex, sizeof mutex))
        return (struct mutex_wait){0};
    uint32_t holder = holder_of(&call, &mutex);
    bool is_here = holder && has_thread(snapshot, holder);
    if (!holder || (!is_here && !is_in_mutex_function(stack)))
        return (struct mutex_wait){0};
    return (struct mutex_wait){.mutex = call.address,
                               .holder = holder,
                               .is_timed = call.timeout != 0,
                               .holder_is_gone = !is_here};
}
