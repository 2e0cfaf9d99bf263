#include "tool/unwind/resolver.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "lib/os/clock.h"
#include "tool/base/allocate.h"
#include "tool/base/tree.h"
#include "tool/unwind/mutex.h"
#include "tool/unwind/names.h"
#include "tool/unwind/places.h"
#include "tool/unwind/tail_calls.h"
#include "tool/unwind/unwind.h"

enum { THREADS_PER_RELEASE = 16 };

/* A signal that went to the program's handler longer before the fatal one has nothing to do with
 * it. */
#define RELATED_NS (10 * WAKE_NS_PER_S)

/* What is known of one return address, so that many threads or a deep stack look it up once. */
struct known_address {
    uint64_t address;
    struct thread_stack places;
    uint64_t callee; /* for which `jumps` holds */
    struct tail_calls jumps;
};

struct resolver {
    struct stacks *stacks;
    struct binary_search search;
    /* These are for the last snapshot's objects. */
    uint32_t machine;
    struct scope_index index;
    struct unwinder *unwinder;
    void *addresses;
};

struct resolver *resolver_open(struct stacks *stacks, const struct binary_search *search)
{
    struct resolver *resolver = must_allocate(1, sizeof *resolver);
    *resolver = (struct resolver){.stacks = stacks, .search = *search};
    return resolver;
}

static void free_address(void *element)
{
    struct known_address *known = element;
    free(known->places.frames);
    free(known);
}

static void close_objects(struct resolver *resolver)
{
    if (!resolver->unwinder)
        return;
    tdestroy(resolver->addresses, free_address);
    scope_index_free(&resolver->index);
    modules_close(resolver->index.modules);
    unwinder_close(resolver->unwinder);
    resolver->addresses = NULL;
}

void resolver_close(struct resolver *resolver)
{
    close_objects(resolver);
    free(resolver);
}

static void open_objects(struct resolver *resolver, const struct process_snapshot *snapshot)
{
    if (resolver->unwinder && resolver->machine == snapshot->machine &&
        modules_fit(resolver->index.modules, snapshot))
        return;
    close_objects(resolver);
    struct modules *modules = modules_open(snapshot, &resolver->search, resolver->stacks);
    resolver->machine = snapshot->machine;
    resolver->index = (struct scope_index){.modules = modules};
    resolver->unwinder = unwinder_open(modules, snapshot->machine);
}

static struct known_address *look_up(struct resolver *resolver, uint64_t address)
{
    struct known_address *known = tree_find(&resolver->addresses, &address, by_first_number);
    if (known)
        return known;
    known = must_allocate(1, sizeof *known);
    known->address = address;
    places_add(&resolver->index, address, &known->places);
    return tree_add(&resolver->addresses, known, by_first_number);
}

/* A return address may already belong to the next line or function. */
static uint64_t instruction_of(const struct frame *frame)
{
    return frame->pc - !frame->interrupted;
}

static void add_places(struct resolver *resolver, struct thread_stack *stack,
                       const struct frame *frame)
{
    const struct thread_stack *places = &look_up(resolver, instruction_of(frame))->places;
    for (size_t i = 0; i < places->count; i++) {
        struct call_frame *added = thread_stack_add(stack);
        *added = places->frames[i];
        added->pc = frame->pc;
        added->offset += !frame->interrupted;
        added->repeats = added->kind == FRAME_CALL ? frame->count - 1 : 0;
    }
}

static void add_tail_calls(struct resolver *resolver, struct thread_stack *stack,
                           const struct frame *caller, const struct frame *callee)
{
    struct known_address *known = look_up(resolver, instruction_of(caller));
    if (known->callee != instruction_of(callee)) {
        known->callee = instruction_of(callee);
        known->jumps = tail_calls_between(&resolver->index, caller->pc, known->callee);
    }
    for (size_t i = known->jumps.count; i-- > 0;) {
        /* As in gdb, a jump is one frame: that of the innermost function. */
        const struct thread_stack *places = &look_up(resolver, known->jumps.after[i] - 1)->places;
        struct call_frame *added = thread_stack_add(stack);
        *added = places->frames[0]; // NOLINT(clang-analyzer-core.NullDereference): never empty
        added->pc++;
        added->offset++;
        added->kind = FRAME_TAIL_CALL;
    }
}

static const struct thread_stack *resolve_stack(struct resolver *resolver,
                                                const struct process_snapshot *snapshot,
                                                const struct snapshot_thread *thread)
{
    if (!snapshot->machine || thread->lacks_registers)
        return NULL;
    open_objects(resolver, snapshot);
    struct stack raw = unwinder_stack(resolver->unwinder, snapshot, thread);
    struct thread_stack stack = {.incomplete = raw.incomplete};
    for (size_t i = 0; i < raw.count; i++) {
        if (i && !raw.frames[i].interrupted)
            add_tail_calls(resolver, &stack, &raw.frames[i], &raw.frames[i - 1]);
        add_places(resolver, &stack, &raw.frames[i]);
    }
    free(raw.frames);
    return stacks_share(resolver->stacks, stack);
}

/* Such as "table+40", for a member or an element. */
static const char *variable_at(struct resolver *resolver, uint64_t address)
{
    const struct module *module = modules_at(resolver->index.modules, address);
    GElf_Off offset = 0;
    GElf_Sym symbol;
    const char *name =
        module ? dwfl_module_addrinfo(module->handle, address, &offset, &symbol, NULL, NULL, NULL)
               : NULL;
    name = name && offset < symbol.st_size ? symbol_name(resolver->stacks, name) : NULL;
    if (!name || offset == 0)
        return name;
    char text[REPORT_MAX];
    snprintf(text, sizeof text, "%s+%" PRIu64, name, offset);
    return stacks_text(resolver->stacks, text);
}

static struct taken_signal signal_of(const struct process_snapshot *snapshot)
{
    return (struct taken_signal){snapshot->fault, snapshot->ns, snapshot->overflow};
}

static void keep_registers(struct thread_state *state, const struct process_snapshot *snapshot)
{
    state->machine = snapshot->machine;
    state->pc = snapshot->threads->pc;
    memcpy(state->registers, snapshot->threads->registers, sizeof state->registers);
}

void resolver_add_process(struct resolver *resolver, const struct process_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->thread_count; i++) {
        const struct snapshot_thread *thread = &snapshot->threads[i];
        struct thread_state *state =
            stacks_add_thread(resolver->stacks, snapshot->pid, thread->tid);
        state->in_core = true;
        state->name = *thread->name ? stacks_text(resolver->stacks, thread->name) : NULL;
        state->stack = resolve_stack(resolver, snapshot, thread);
        if (state->stack)
            state->wait = mutex_wait_of(snapshot, thread, state->stack);
        if (state->wait.mutex)
            state->wait.name = variable_at(resolver, state->wait.mutex);
        if (i == 0 && snapshot->fault.signal) {
            state->fatal = signal_of(snapshot);
            keep_registers(state, snapshot);
        }
        if (i % THREADS_PER_RELEASE == 0)
            snapshot_release_pages(snapshot);
    }
}

static bool tells_more(const struct taken_signal *handled, const struct taken_signal *fatal)
{
    bool same = handled->fault.signal == fatal->fault.signal &&
                handled->fault.address == fatal->fault.address;
    return !same && fatal->ns - handled->ns < RELATED_NS;
}

static void add_fatal_signal(struct thread_state *state, struct taken_signal caught)
{
    const struct fault *dumped = &state->fatal.fault;
    if (!tells_more(&state->handled, &caught))
        state->handled = (struct taken_signal){0};
    /* A handler that raises the signal again leaves a core that has lost the address. */
    if (!state->in_core || !dumped->signal ||
        (dumped->signal == caught.fault.signal && dumped->code <= 0))
        state->fatal.fault = caught.fault;
    state->fatal.ns = caught.ns;
    state->fatal.overflow |= caught.overflow;
}

void resolver_add_crash(struct resolver *resolver, const struct process_snapshot *crash)
{
    struct stacks *stacks = resolver->stacks;
    struct thread_state *state = stacks_find_thread(stacks, crash->pid, crash->threads->tid);
    if (!state)
        state = stacks_add_thread(stacks, crash->pid, crash->threads->tid);
    stacks->may_dump |= crash->may_dump;
    if (crash->handled)
        state->handled = signal_of(crash);
    else
        add_fatal_signal(state, signal_of(crash));
    if (!state->in_core)
        state->stack = resolve_stack(resolver, crash, crash->threads);
    if (!state->in_core || !state->machine)
        keep_registers(state, crash);
}

void resolver_check_file(struct resolver *resolver, const struct snapshot_object *object)
{
    if (resolver->search.debuginfod)
        return;
    struct binary binary = binary_find(object, resolver->search.elsewhere);
    binary_add_note(resolver->stacks, object, &binary);
    binary_free(&binary);
}
