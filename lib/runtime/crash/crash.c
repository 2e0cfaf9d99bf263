#include "lib/runtime/crash/crash.h"

#include <string.h>

#include "lib/format/catalog.h"
#include "lib/format/clock.h"
#include "lib/format/crash.h"
#include "lib/format/notice_ring.h"
#include "lib/os/lock.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/os/signals.h"
#include "lib/os/snapshot.h"
#include "lib/runtime/state/exit.h"

enum { CRASH_WAIT_MS = 1000 };

static struct wake_crash *_Atomic crash_body; /* mapped beforehand; NULL while catching is off */
static _Atomic uint32_t crash_body_user; /* a process, so that a fork in mid-crash leaves it free */

/* Threads that crash together take turns, and none ends the process under another's record. */
static bool crash_take_body(void)
{
    uint32_t self = wake_own_pid();
    for (int waited = 0; waited < CRASH_WAIT_MS; waited++) {
        if (atomic_exchange(&crash_body_user, self) != self)
            return true;
        wake_sleep_ms(1);
    }
    return false;
}

struct crash_cursor {
    struct wake_crash *body;
    size_t size;
};

static bool crash_add_object(void *context, const struct wake_snapshot_object *found)
{
    struct crash_cursor *cursor = context;
    struct wake_crash_object *object = (void *)((char *)cursor->body + cursor->size);
    if (cursor->size + sizeof *object + WAKE_SNAPSHOT_PATH_ROOM + sizeof(uint64_t) >
        WAKE_CRASH_BODY_MAX)
        return false;
    char *path = (char *)(object + 1);
    size_t length = wake_snapshot_path(found, path);
    memset(path + length, 0, sizeof(uint64_t));
    *object = (struct wake_crash_object){
        .base = found->base,
        .start = found->start,
        .end = found->end,
        .path_size = (uint32_t)wake_round_up(length + 1, sizeof(uint64_t)),
        .build_id_length = found->build_id_length,
    };
    memcpy(object->build_id, found->build_id, sizeof object->build_id);
    cursor->body->object_count++;
    cursor->size += sizeof *object + object->path_size;
    return true;
}

/* Fills `body`, which has room for WAKE_CRASH_BODY_MAX bytes, and returns its size. */
static size_t crash_describe(struct wake_crash *body, const struct wake_fault *fault)
{
    memset(body, 0, sizeof *body);
    body->signal = fault->signal;
    body->code = fault->code;
    body->address = fault->address;
    body->pid = wake_own_pid();
    body->tid = wake_own_tid();
    body->ns = wake_wall_ns();
    body->flags = fault->handled ? WAKE_CRASH_HANDLED : 0;
    if (wake_is_stack_overflow(fault->signal, fault->context))
        body->flags |= WAKE_CRASH_OVERFLOW;
    if (!fault->context || WAKE_ELF_MACHINE == 0)
        return sizeof *body;

    body->machine = WAKE_ELF_MACHINE;
    for (int number = 0; number < WAKE_REGISTER_COUNT; number++)
        body->registers[number] = wake_snapshot_register(fault->context, number);
    body->pc = wake_snapshot_register(fault->context, WAKE_REGISTER_PC);
    body->stack_size = (uint32_t)wake_snapshot_stack(fault->context, body + 1, WAKE_CRASH_STACK_MAX,
                                                     &body->stack_address);
    struct crash_cursor cursor = {body, sizeof *body + body->stack_size};
    wake_snapshot_objects(crash_add_object, &cursor);
    return cursor.size;
}

/* Adds a WAKE_BLOCK_CRASH, and notes `signal` as the end unless it is 0. Takes no lock. */
static void crash_report(int signal, const void *body, size_t size)
{
    struct wake_runtime *runtime = wake_the_runtime;
    if (!runtime || !runtime->recording)
        return;
    if (signal)
        wake_notice_add(&runtime->image, WAKE_NOTICE_SIGNAL, signal, "", "");
    struct wake_block_ref block = wake_block_describe(WAKE_BLOCK_CRASH, body, size);
    if (wake_block_write(&runtime->image, &block, body, 0))
        wake_catalog_link(&runtime->image, &block);
    if (signal && runtime->process->pid)
        wake_process_mark_exit(runtime, false);
}

static void crash_record_fault(const struct wake_fault *fault)
{
    struct wake_crash *body = crash_body;
    if (!body || !crash_take_body())
        return;
    crash_report(fault->handled ? 0 : fault->signal, body, crash_describe(body, fault));
    crash_body_user = 0;
}

bool wake_crash_prepare_thread(void **stack)
{
    if (!crash_body)
        return false;
    wake_give_signal_stack(stack);
    return true;
}

int wake_crash_catch(void)
{
    WAKE_KEEP_ERRNO;
    static atomic_flag installing = ATOMIC_FLAG_INIT;
    int error = 0;
    if (!atomic_flag_test_and_set(&installing)) {
        if (!crash_body)
            crash_body = wake_map_sparse(WAKE_CRASH_BODY_MAX);
        error = crash_body ? wake_signals_catch(crash_record_fault) : -ENOMEM;
        atomic_flag_clear(&installing);
    }
    void *stack = NULL;
    wake_crash_prepare_thread(&stack);
    return error;
}

void wake_crash_unload(void)
{
    wake_signals_release();
    struct wake_crash *body = atomic_exchange(&crash_body, NULL);
    if (body && crash_take_body())
        wake_unmap(body, WAKE_CRASH_BODY_MAX);
}
