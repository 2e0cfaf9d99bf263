#include "lib/runtime/crash/crash.h"

#include <string.h>

#include "lib/format/clock.h"
#include "lib/format/crash_slots.h"
#include "lib/format/notice_ring.h"
#include "lib/os/lock.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/os/sandbox.h"
#include "lib/os/signal_stack.h"
#include "lib/os/signals.h"
#include "lib/os/snapshot.h"
#include "lib/runtime/state/exit.h"

enum {
    CRASH_WAIT_MS = 1000,
    /* Signals that go to the program's handler may be routine, and recording one is not cheap. */
    CRASH_HANDLED_BURST = 4,
    CRASH_HANDLED_GAP_NS = 20 * 1000 * 1000,
    CRASH_PLACES = 61,
    CRASH_HANDLER_DEPTH = 1 << 20, /* how much stack a handler is taken to use at most */
};

static struct wake_crash *_Atomic crash_body; /* mapped beforehand; NULL while catching is off */
static _Atomic uint32_t crash_body_user; /* a process, so that a fork in mid-crash leaves it free */
static atomic_bool crash_awaits_runtime; /* catching is on, but memory faults are not yet taken */

/* The last signal that went to the program's handler and was recorded. */
static struct {
    _Atomic uint64_t ticket;
    _Atomic uint32_t pid, tid;
    _Atomic uintptr_t frame;               /* the handler runs below this address */
    _Atomic uint64_t places[CRASH_PLACES]; /* instructions that have raised one */
    _Atomic uint64_t paid_until[2]; /* on the wall clock, for known places and for new ones */
} crash_handled;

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
    if (wake_may_dump_core())
        body->flags |= WAKE_CRASH_MAY_DUMP;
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

/* NULL if there is no trace. */
static struct wake_image *crash_image(void)
{
    struct wake_runtime *runtime = wake_the_runtime;
    return runtime && runtime->recording ? &runtime->image : NULL;
}

static void crash_record_fatal(struct wake_image *image, struct wake_crash *body,
                               const struct wake_fault *fault)
{
    size_t size = crash_describe(body, fault);
    wake_notice_add(image, WAKE_NOTICE_SIGNAL, fault->signal, "", "");
    wake_crash_store(image, body, size);
    wake_process_mark_crash(wake_the_runtime, fault->signal);
}

static bool crash_place_is_new(const struct wake_fault *fault)
{
    uint64_t pc = fault->context ? wake_snapshot_register(fault->context, WAKE_REGISTER_PC) : 0;
    return atomic_exchange(&crash_handled.places[pc % CRASH_PLACES], pc) != pc;
}

/* New places have a limit of their own, so that a flood of routine signals hides no crash. */
static bool crash_handled_is_due(const struct wake_fault *fault)
{
    _Atomic uint64_t *paid_until = &crash_handled.paid_until[crash_place_is_new(fault)];
    const uint64_t credit = (uint64_t)CRASH_HANDLED_BURST * CRASH_HANDLED_GAP_NS;
    uint64_t now = wake_wall_ns();
    uint64_t ahead = *paid_until - now;
    if (ahead > credit) /* it has passed, or the clock was set back */
        ahead = 0;
    if (ahead + CRASH_HANDLED_GAP_NS > credit && crash_handled.pid == wake_own_pid())
        return false;
    *paid_until = now + ahead + CRASH_HANDLED_GAP_NS;
    return true;
}

/* After a fork the ticket is the parent's. */
static void crash_withdraw_handled(void)
{
    struct wake_image *image = crash_image();
    if (image && crash_handled.ticket && crash_handled.pid == wake_own_pid())
        wake_crash_withdraw(image, atomic_exchange(&crash_handled.ticket, 0));
}

/* A process keeps one, so that its routine signals push out no crash of another. */
static void crash_record_handled(struct wake_image *image, struct wake_crash *body,
                                 const struct wake_fault *fault)
{
    crash_withdraw_handled();
    crash_handled.ticket = wake_crash_store(image, body, crash_describe(body, fault));
    crash_handled.pid = body->pid;
    crash_handled.tid = body->tid;
    crash_handled.frame = (uintptr_t)fault->context;
}

static bool crash_record_fault(const struct wake_fault *fault)
{
    struct wake_crash *body = crash_body;
    struct wake_image *image = crash_image();
    if (!body || !image || (fault->handled && !crash_handled_is_due(fault)) || !crash_take_body())
        return false;
    if (fault->handled)
        crash_record_handled(image, body, fault);
    else
        crash_record_fatal(image, body, fault);
    crash_body_user = 0;
    return true;
}

static void crash_note_recovery(void)
{
    if (crash_handled.tid == wake_own_tid())
        crash_withdraw_handled();
}

static void crash_note_setup(enum wake_crash_setup setup)
{
    struct wake_image *image = crash_image();
    if (image)
        wake_extra(image)->crash_setup |= setup;
}

static int crash_install(bool memory_faults)
{
    static const struct wake_fault_hooks hooks = {crash_record_fault, crash_note_recovery};
    static atomic_flag installing = ATOMIC_FLAG_INIT;
    WAKE_KEEP_ERRNO;
    if (atomic_flag_test_and_set(&installing))
        return 0;
    if (!crash_body)
        crash_body = wake_map_sparse(WAKE_CRASH_BODY_MAX);
    int error = crash_body ? wake_signals_catch(&hooks, memory_faults) : -ENOMEM;
    crash_awaits_runtime = !memory_faults;
    atomic_flag_clear(&installing);
    if (!error)
        crash_note_setup(WAKE_SETUP_CATCHES);
    return error;
}

bool wake_crash_prepare_thread(void **stack)
{
    if (!crash_body)
        return false;
    /* An overflow that goes unrecorded is better than a kill for asking. */
    if (wake_may_be_in_sandbox())
        return true;
    if (crash_awaits_runtime)
        crash_install(true);
    wake_give_signal_stack(stack);
    return true;
}

int wake_crash_catch(void)
{
    WAKE_KEEP_ERRNO;
    int error = crash_install(true);
    void *stack = NULL;
    if (!error)
        wake_give_signal_stack(&stack);
    return error;
}

void wake_crash_start(bool catches)
{
    if (wake_may_dump_core())
        crash_note_setup(WAKE_SETUP_MAY_DUMP);
    if (catches && wake_runtime_wants_faults())
        crash_install(false);
    else if (catches)
        wake_crash_catch();
}

/* Otherwise the handler has jumped out, and the program has run on to its exit. */
static bool crash_exits_from_handler(void)
{
    return crash_handled.tid == wake_own_tid() &&
           crash_handled.frame - wake_stack_pointer() < CRASH_HANDLER_DEPTH;
}

void wake_crash_unload(bool code_may_go)
{
    if (code_may_go || !wake_may_be_in_sandbox())
        wake_signals_release();
    if (crash_handled.ticket && !crash_exits_from_handler())
        crash_withdraw_handled();
    struct wake_crash *body = atomic_exchange(&crash_body, NULL);
    if (body && crash_take_body())
        wake_unmap(body, WAKE_CRASH_BODY_MAX);
}
