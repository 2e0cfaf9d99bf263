#include "tool/unwind/unwind.h"

#include <signal.h>
#include <stdlib.h>

#include "tool/base/allocate.h"
#include "tool/unwind/registers.h"

/* More than 8 MiB of stack can hold; damaged frames may form a loop. */
enum { DEPTH_MAX = 1 << 20 };

enum { PPC64_DWARF_LINK = 65 };

struct unwinder {
    struct modules *modules;
    Elf64_Ehdr machine_header; /* tells libdw the machine, even if no binary is found */
    Elf *machine;
    bool attached;
    /* These are for the thread being unwound. */
    const struct process_snapshot *snapshot;
    struct snapshot_thread thread;
    struct stack *stack;
    uint64_t depth;
    bool ran_out; /* the last word asked for was not preserved; libdw takes that for the end */
};

/*
 * arm64 may sign a return address in the bits above those of an address, and libdw would look the
 * whole word up. How many bits that leaves depends on the kernel, which a caught crash does not
 * say.
 */
static uint64_t without_signature(const struct unwinder *unwinder, uint64_t word)
{
    static const unsigned address_bits[] = {52, 48, 47, 42, 39};
    if (unwinder->snapshot->machine != EM_AARCH64)
        return word;
    for (size_t i = 0; i < sizeof address_bits / sizeof *address_bits; i++) {
        uint64_t address = word & ((UINT64_C(1) << address_bits[i]) - 1);
        if (address != word && modules_at(unwinder->modules, address))
            return address;
    }
    return word;
}

static pid_t list_no_threads(Dwfl *dwfl, void *unwinder, void **context)
{
    (void)dwfl, (void)unwinder, (void)context;
    return 0;
}

static bool get_thread(Dwfl *dwfl, pid_t tid, void *unwinder, void **context)
{
    (void)dwfl, (void)tid;
    *context = unwinder;
    return true;
}

static bool read_word(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *context)
{
    (void)dwfl;
    struct unwinder *unwinder = context;
    unwinder->ran_out = !snapshot_peek_words(unwinder->snapshot, address, word, 1);
    if (!unwinder->ran_out)
        *word = without_signature(unwinder, *word);
    return !unwinder->ran_out;
}

static bool set_registers(Dwfl_Thread *thread, void *context)
{
    const struct unwinder *unwinder = context;
    const struct snapshot_thread *saved = &unwinder->thread;
    const struct cpu *cpu = cpu_of(unwinder->snapshot->machine);
    dwfl_thread_state_register_pc(thread, saved->pc);
    return dwfl_thread_state_registers(thread, 0, cpu->count, saved->registers) &&
           (cpu->pc == NO_REGISTER ||
            dwfl_thread_state_registers(thread, cpu->pc, 1, &saved->pc)) &&
           (cpu->machine != EM_PPC64 ||
            dwfl_thread_state_registers(thread, PPC64_DWARF_LINK, 1, &saved->registers[cpu->link]));
}

static bool attach(struct unwinder *unwinder, uint32_t machine)
{
    static const Dwfl_Thread_Callbacks callbacks = {
        .next_thread = list_no_threads,
        .get_thread = get_thread,
        .memory_read = read_word,
        .set_initial_registers = set_registers,
    };
    if (!register_count(machine) || !unwinder->modules->dwfl)
        return false;
    /* The two classes agree in the fields that are set here. */
    unsigned char elf_class = cpu_of(machine)->word_size == 4 ? ELFCLASS32 : ELFCLASS64;
    unwinder->machine_header = (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, elf_class, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_CORE,
        .e_machine = (Elf64_Half)machine,
        .e_version = EV_CURRENT,
    };
    unwinder->machine = elf_memory((char *)&unwinder->machine_header, sizeof(Elf64_Ehdr));
    return unwinder->machine &&
           dwfl_attach_state(unwinder->modules->dwfl, unwinder->machine, 1, &callbacks, unwinder);
}

struct unwinder *unwinder_open(struct modules *modules, uint32_t machine)
{
    struct unwinder *unwinder = must_allocate(1, sizeof *unwinder);
    unwinder->modules = modules;
    unwinder->attached = attach(unwinder, machine);
    return unwinder;
}

void unwinder_close(struct unwinder *unwinder)
{
    elf_end(unwinder->machine);
    free(unwinder);
}

static void add_frame(struct stack *stack, uint64_t pc, bool interrupted)
{
    stack->frames =
        must_grow(stack->frames, &stack->capacity, stack->count + 1, sizeof *stack->frames);
    stack->frames[stack->count++] = (struct frame){pc, interrupted, 1};
}

static int visit_frame(Dwfl_Frame *state, void *context)
{
    struct unwinder *unwinder = context;
    struct stack *stack = unwinder->stack;
    struct frame *last = stack->count ? &stack->frames[stack->count - 1] : NULL;
    Dwarf_Addr pc = 0;
    bool interrupted = false;
    if (!dwfl_frame_pc(state, &pc, &interrupted))
        return DWARF_CB_ABORT;
    if (last && last->pc == pc && last->interrupted == interrupted) {
        last->count++;
    } else {
        /* Without unwind tables libdw follows frame pointers, which may be anything. */
        if (last && !interrupted && !modules_at(unwinder->modules, pc))
            return DWARF_CB_ABORT;
        add_frame(stack, pc, interrupted);
    }
    return ++unwinder->depth < DEPTH_MAX ? DWARF_CB_OK : DWARF_CB_ABORT;
}

/* A call through a bad pointer ran no instruction, so its caller is one return away. */
static void undo_wild_call(struct unwinder *unwinder)
{
    struct snapshot_thread *thread = &unwinder->thread;
    const struct process_snapshot *snapshot = unwinder->snapshot;
    const struct cpu *cpu = cpu_of(snapshot->machine);
    uint64_t caller = 0;
    if (snapshot->fault.signal != SIGSEGV || snapshot->fault.address != thread->pc ||
        modules_at(unwinder->modules, thread->pc))
        return;
    if (cpu->link != NO_REGISTER)
        caller = thread->registers[cpu->link];
    else if (!read_word(NULL, thread->registers[cpu->stack], &caller, unwinder))
        return;
    if (!modules_at(unwinder->modules, caller))
        return;
    add_frame(unwinder->stack, thread->pc, true);
    /* The low bit of a return to Thumb code is no part of its address. */
    thread->pc = (cpu->machine == EM_ARM ? caller & ~UINT64_C(1) : caller) - 1;
    if (cpu->link == NO_REGISTER)
        thread->registers[cpu->stack] += cpu->word_size;
}

static bool has_tables(const struct unwinder *unwinder, const struct frame *frame)
{
    Dwarf_Addr bias = 0;
    const struct module *module = modules_at(unwinder->modules, frame->pc);
    return module && dwfl_module_getelf(module->handle, &bias) && module->has_tables;
}

/*
 * i386 makes its system calls in the vDSO, whose tables a caught crash does not keep. That code has
 * pushed ecx, edx and ebp, and the first two are still in their registers.
 */
static void leave_system_call(struct unwinder *unwinder)
{
    enum { ECX = 1, EDX = 2, ESP = 4, EBP = 5 };
    struct snapshot_thread *thread = &unwinder->thread;
    uint64_t *registers = thread->registers, pushed[4];
    if (unwinder->snapshot->machine != EM_386 ||
        has_tables(unwinder, &(struct frame){.pc = thread->pc}) ||
        !snapshot_peek_words(unwinder->snapshot, registers[ESP], pushed, 4) ||
        pushed[1] != registers[EDX] || pushed[2] != registers[ECX] ||
        !modules_at(unwinder->modules, pushed[3]))
        return;
    add_frame(unwinder->stack, thread->pc, true);
    registers[EBP] = pushed[0];
    registers[ESP] += 4 * sizeof(uint32_t);
    thread->pc = pushed[3] - 1;
}

struct stack unwinder_stack(struct unwinder *unwinder, const struct process_snapshot *snapshot,
                            const struct snapshot_thread *thread)
{
    struct stack stack = {0};
    if (!unwinder->attached)
        return stack;
    unwinder->snapshot = snapshot;
    unwinder->thread = *thread;
    unsigned link = cpu_of(snapshot->machine)->link;
    if (link != NO_REGISTER)
        unwinder->thread.registers[link] = without_signature(unwinder, thread->registers[link]);
    unwinder->stack = &stack;
    unwinder->depth = 0;
    unwinder->ran_out = false;
    undo_wild_call(unwinder);
    leave_system_call(unwinder);
    int result = dwfl_getthread_frames(unwinder->modules->dwfl, 1, visit_frame, unwinder);
    unwinder->stack = NULL;
    if (stack.count == 0)
        add_frame(&stack, thread->pc, true);
    stack.incomplete =
        result != 0 || unwinder->ran_out || !has_tables(unwinder, &stack.frames[stack.count - 1]);
    return stack;
}
