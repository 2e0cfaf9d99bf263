#include "tool/unwind/mutex.h"

#include <linux/futex.h>
#include <string.h>

#include "tool/unwind/registers.h"

enum {
    OPERATION_MASK = FUTEX_PRIVATE_FLAG - 1,
    OPERATION_LOCK_PI2 = 13,
    LOCKED_WITH_WAITERS = 2,
    KIND_ROBUST = 16,
    KIND_INHERITS = 32,
    KIND_MAX = 1023,
    RESTART_CALL_OF_32_BITS = 0,
    LOCK_FRAMES = 6,
    LOCK_STACK_BYTES = 256, /* more than the frames of pthread_mutex_lock take */
};

/* The start of glibc's pthread_mutex_t on a 64-bit CPU. */
struct mutex_head {
    uint32_t lock, count, owner, users, kind;
};

static bool read_mutex(uint32_t machine, struct memory_reader memory, uint64_t address,
                       struct mutex_head *mutex)
{
    if (!memory.read(memory.context, address, mutex, sizeof *mutex))
        return false;
    if (cpu_of(machine)->word_size == 4) /* there the last two change places */
        *mutex =
            (struct mutex_head){mutex->lock, mutex->count, mutex->owner, mutex->kind, mutex->users};
    return true;
}

struct futex_call {
    uint64_t address, timeout;
    uint32_t operation, value;
};

static struct futex_call futex_call_of(uint32_t machine, const struct snapshot_thread *thread)
{
    const uint64_t *in = thread->registers;
    uint64_t call = thread->system_call;
    const struct cpu *cpu = cpu_of(machine);
    const uint8_t *at = cpu->futex.arguments;
    /* After a stop, a timed wait goes on as restart_syscall. On 32 bits that is a third call. */
    bool is_restarted = cpu->word_size == 4 && call == RESTART_CALL_OF_32_BITS;
    if (call != cpu->futex.call && call != cpu->futex.other_call && !is_restarted)
        return (struct futex_call){0};
    return (struct futex_call){in[at[0]], in[at[3]], (uint32_t)(in[at[1]] & OPERATION_MASK),
                               (uint32_t)in[at[2]]};
}

static bool is_plain_wait(const struct futex_call *call)
{
    return call->operation == FUTEX_WAIT || call->operation == FUTEX_WAIT_BITSET;
}

static bool is_inheriting_lock(const struct futex_call *call)
{
    return call->operation == FUTEX_LOCK_PI || call->operation == OPERATION_LOCK_PI2;
}

/*
 * Linux refuses the lock that would close a cycle of mutexes with priority inheritance. glibc then
 * sleeps on a zero in its own frame.
 */
static bool is_refused_lock(uint32_t machine, const struct snapshot_thread *thread,
                            const struct futex_call *call)
{
    uint64_t above_top = call->address - thread->registers[stack_register(machine)];
    return is_plain_wait(call) && call->value == 0 && above_top < LOCK_STACK_BYTES;
}

bool mutex_may_be_awaited(uint32_t machine, const struct snapshot_thread *thread)
{
    struct futex_call call = futex_call_of(machine, thread);
    bool is_contended = call.value == LOCKED_WITH_WAITERS || call.value & FUTEX_WAITERS;
    return call.address && (is_inheriting_lock(&call) || (is_plain_wait(&call) && is_contended) ||
                            is_refused_lock(machine, thread, &call));
}

/* 0 unless the call and the bytes are those of a mutex that is held. */
static uint32_t holder_of(const struct futex_call *call, const struct mutex_head *mutex)
{
    if (mutex->kind > KIND_MAX)
        return 0;
    if (is_inheriting_lock(call))
        return mutex->lock & FUTEX_TID_MASK;
    if (mutex->kind & KIND_ROBUST)
        return call->value & FUTEX_WAITERS ? mutex->lock & FUTEX_TID_MASK : 0;
    return call->value == LOCKED_WITH_WAITERS && mutex->lock && mutex->users ? mutex->owner : 0;
}

/* 0 unless a mutex with priority inheritance is there, which a thread has asked for in vain. */
static uint32_t inheriting_holder_at(uint32_t machine, struct memory_reader memory,
                                     uint64_t address)
{
    struct mutex_head mutex;
    bool fits = address % cpu_of(machine)->word_size == 0 &&
                read_mutex(machine, memory, address, &mutex) && mutex.kind <= KIND_MAX &&
                mutex.kind & KIND_INHERITS && mutex.lock == (mutex.owner | FUTEX_WAITERS);
    return fits ? mutex.owner : 0;
}

/* The registers or the top of the stack still point to it, or to its `kind`. None if two fit. */
static struct awaited_mutex find_refused(uint32_t machine, const struct snapshot_thread *thread,
                                         struct memory_reader memory)
{
    uint64_t words[WAKE_CRASH_REGISTERS + LOCK_STACK_BYTES / sizeof(uint32_t)] = {0};
    struct awaited_mutex found = {0};
    memcpy(words, thread->registers, sizeof thread->registers);
    uint64_t top = thread->registers[stack_register(machine)];
    size_t word_size = cpu_of(machine)->word_size;
    size_t kind_offset =
        word_size == 4 ? offsetof(struct mutex_head, users) : offsetof(struct mutex_head, kind);
    unsigned char stack[LOCK_STACK_BYTES] = {0};
    memory.read(memory.context, top, stack, sizeof stack);
    for (size_t i = 0; i < sizeof stack / word_size; i++)
        memcpy(&words[WAKE_CRASH_REGISTERS + i], stack + i * word_size, word_size);
    for (size_t i = 0; i < 2 * sizeof words / sizeof *words; i++) {
        uint64_t address = words[i / 2] - i % 2 * kind_offset;
        uint32_t holder = words[i / 2] ? inheriting_holder_at(machine, memory, address) : 0;
        if (!holder || holder == thread->tid)
            continue;
        if (found.address && found.address != address)
            return (struct awaited_mutex){0};
        found = (struct awaited_mutex){.address = address, .holder = holder};
    }
    return found;
}

struct awaited_mutex mutex_awaited_by(uint32_t machine, const struct snapshot_thread *thread,
                                      struct memory_reader memory)
{
    struct futex_call call = futex_call_of(machine, thread);
    struct awaited_mutex awaited = {0};
    struct mutex_head mutex;
    if (!mutex_may_be_awaited(machine, thread))
        return awaited;
    if (is_refused_lock(machine, thread, &call))
        awaited = find_refused(machine, thread, memory);
    else if (read_mutex(machine, memory, call.address, &mutex))
        awaited =
            (struct awaited_mutex){.address = call.address, .holder = holder_of(&call, &mutex)};
    awaited.is_timed = call.timeout != 0;
    return awaited.holder ? awaited : (struct awaited_mutex){0};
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

static bool read_snapshot(const void *snapshot, uint64_t address, void *to, size_t size)
{
    return snapshot_peek(snapshot, address, to, size);
}

/* Other locks use futexes too, so the holder or the stack must bear out that it is a mutex. */
struct mutex_wait mutex_wait_of(const struct process_snapshot *snapshot,
                                const struct snapshot_thread *thread,
                                const struct thread_stack *stack)
{
    struct memory_reader memory = {read_snapshot, snapshot};
    struct awaited_mutex awaited =
        snapshot->is_live ? thread->awaited : mutex_awaited_by(snapshot->machine, thread, memory);
    bool is_here = awaited.address && has_thread(snapshot, awaited.holder);
    if (!awaited.address || (!is_here && !is_in_mutex_function(stack)))
        return (struct mutex_wait){0};
    return (struct mutex_wait){.mutex = awaited.address,
                               .holder = awaited.holder,
                               .is_timed = awaited.is_timed,
                               .holder_is_gone = !is_here};
}
