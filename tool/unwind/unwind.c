#include "tool/unwind/unwind.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "tool/base/allocate.h"

enum {
    DEPTH_MAX = 1 << 20, /* more than 8 MiB of stack can hold; damaged frames may form a loop */
    X86_64_PC = 16,
    AARCH64_LINK = 30,
};

struct module {
    const struct snapshot_object *object;
    struct unwinder *unwinder;
    Dwfl_Module *handle; /* NULL if its addresses make no sense */
    struct binary binary;
    char *image; /* of an object that has no file */
};

struct unwinder {
    const struct process_snapshot *snapshot;
    const char *elsewhere;
    struct module *modules;
    Dwfl *dwfl;
    Elf64_Ehdr machine_header; /* tells libdw the machine, even if no binary is found */
    Elf *machine;
    bool attached;
    struct snapshot_thread thread; /* the one being unwound */
    struct stack *stack;
    uint64_t depth;
    bool ran_out; /* the last word asked for was not preserved; libdw takes that for the end */
};

static Elf *open_from_memory(struct module *module)
{
    struct snapshot_region region =
        snapshot_memory(module->unwinder->snapshot, module->object->start);
    if (region.size == 0 || module->image)
        return NULL;
    module->image = memcpy(must_allocate(1, region.size), region.bytes, region.size);
    return elf_memory(module->image, region.size);
}

/* libdw owns what it is given. It would open `path` by itself, unchecked, if there were no ELF. */
static int find_elf(Dwfl_Module *handle, void **context, const char *name, Dwarf_Addr base,
                    char **path, Elf **elf)
{
    (void)handle, (void)name, (void)base;
    struct module *module = *context;
    if (module->object->in_memory) {
        *elf = open_from_memory(module);
        return -1;
    }
    module->binary = binary_find(module->object, module->unwinder->elsewhere);
    *elf = module->binary.elf;
    *path = module->binary.elf ? must_copy(module->binary.path) : NULL;
    module->binary.elf = NULL;
    return -1;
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
    struct snapshot_region region = snapshot_memory(unwinder->snapshot, address);
    unwinder->ran_out = region.size < sizeof *word;
    if (unwinder->ran_out)
        return false;
    memcpy(word, region.bytes, sizeof *word);
    return true;
}

static bool set_registers(Dwfl_Thread *thread, void *context)
{
    const struct unwinder *unwinder = context;
    unsigned count =
        unwinder->snapshot->machine == EM_X86_64 ? X86_64_PC + 1 : WAKE_CRASH_REGISTERS;
    dwfl_thread_state_register_pc(thread, unwinder->thread.pc);
    return dwfl_thread_state_registers(thread, 0, count, unwinder->thread.registers);
}

static void report_modules(struct unwinder *unwinder)
{
    dwfl_report_begin(unwinder->dwfl);
    for (size_t i = 0; i < unwinder->snapshot->object_count; i++) {
        const struct snapshot_object *object = &unwinder->snapshot->objects[i];
        struct module *module = &unwinder->modules[i];
        void **context = NULL;
        *module = (struct module){.object = object, .unwinder = unwinder};
        if (object->start < object->end)
            module->handle =
                dwfl_report_module(unwinder->dwfl, object->path, object->start, object->end);
        if (module->handle) {
            dwfl_module_info(module->handle, &context, NULL, NULL, NULL, NULL, NULL, NULL);
            *context = module;
        }
    }
    dwfl_report_end(unwinder->dwfl, NULL, NULL);
}

static bool attach(struct unwinder *unwinder)
{
    static const Dwfl_Thread_Callbacks callbacks = {
        .next_thread = list_no_threads,
        .get_thread = get_thread,
        .memory_read = read_word,
        .set_initial_registers = set_registers,
    };
    uint32_t machine = unwinder->snapshot->machine;
    if (machine != EM_X86_64 && machine != EM_AARCH64)
        return false;
    unwinder->machine_header = (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_CORE,
        .e_machine = (Elf64_Half)machine,
        .e_version = EV_CURRENT,
    };
    unwinder->machine = elf_memory((char *)&unwinder->machine_header, sizeof(Elf64_Ehdr));
    return unwinder->machine &&
           dwfl_attach_state(unwinder->dwfl, unwinder->machine, 1, &callbacks, unwinder);
}

struct unwinder *unwinder_open(const struct process_snapshot *snapshot, const char *elsewhere)
{
    static const Dwfl_Callbacks callbacks = {
        .find_elf = find_elf,
        .find_debuginfo = dwfl_standard_find_debuginfo,
    };
    /* With this set, libdw would send build ids to servers. */
    unsetenv("DEBUGINFOD_URLS");
    elf_version(EV_CURRENT);
    struct unwinder *unwinder = must_allocate(1, sizeof *unwinder);
    unwinder->snapshot = snapshot;
    unwinder->elsewhere = elsewhere;
    unwinder->modules = must_allocate(snapshot->object_count, sizeof *unwinder->modules);
    unwinder->dwfl = dwfl_begin(&callbacks);
    if (unwinder->dwfl) {
        report_modules(unwinder);
        unwinder->attached = attach(unwinder);
    }
    return unwinder;
}

void unwinder_close(struct unwinder *unwinder)
{
    dwfl_end(unwinder->dwfl);
    elf_end(unwinder->machine);
    for (size_t i = 0; i < unwinder->snapshot->object_count; i++) {
        binary_free(&unwinder->modules[i].binary);
        free(unwinder->modules[i].image);
    }
    free(unwinder->modules);
    free(unwinder);
}

const struct binary *unwinder_binary(const struct unwinder *unwinder, size_t object)
{
    return &unwinder->modules[object].binary;
}

/* libdw's own search gives the nearest module below an address, however far that is. */
static struct module *module_at(const struct unwinder *unwinder, uint64_t address)
{
    for (size_t i = 0; i < unwinder->snapshot->object_count; i++) {
        struct module *module = &unwinder->modules[i];
        if (module->handle && module->object->start <= address && address < module->object->end)
            return module;
    }
    return NULL;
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
        if (last && !interrupted && !module_at(unwinder, pc))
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
    uint64_t caller = thread->registers[AARCH64_LINK];
    if (snapshot->fault.signal != SIGSEGV || snapshot->fault.address != thread->pc ||
        module_at(unwinder, thread->pc))
        return;
    if (snapshot->machine == EM_X86_64 &&
        !read_word(NULL, thread->registers[WAKE_CRASH_X86_64_SP], &caller, unwinder))
        return;
    if (!module_at(unwinder, caller))
        return;
    add_frame(unwinder->stack, thread->pc, true);
    thread->pc = caller - 1;
    if (snapshot->machine == EM_X86_64) {
        thread->registers[WAKE_CRASH_X86_64_SP] += sizeof caller;
        thread->registers[X86_64_PC] = thread->pc;
    }
}

static bool has_tables(const struct unwinder *unwinder, const struct frame *frame)
{
    Dwarf_Addr bias = 0;
    const struct module *module = module_at(unwinder, frame->pc);
    return module && dwfl_module_getelf(module->handle, &bias);
}

struct stack unwinder_stack(struct unwinder *unwinder, const struct snapshot_thread *thread)
{
    struct stack stack = {0};
    if (!unwinder->attached)
        return stack;
    unwinder->thread = *thread;
    unwinder->stack = &stack;
    unwinder->depth = 0;
    unwinder->ran_out = false;
    undo_wild_call(unwinder);
    int result = dwfl_getthread_frames(unwinder->dwfl, 1, visit_frame, unwinder);
    unwinder->stack = NULL;
    if (stack.count == 0)
        add_frame(&stack, thread->pc, true);
    stack.incomplete =
        result != 0 || unwinder->ran_out || !has_tables(unwinder, &stack.frames[stack.count - 1]);
    return stack;
}

/* clang writes no .debug_aranges, on which libdw's own search depends. */
static Dwarf_Die *unit_at(Dwfl_Module *module, uint64_t address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, bias);
    if (unit && dwarf_haspc(unit, address - *bias) > 0)
        return unit;
    for (unit = NULL; (unit = dwfl_module_nextcu(module, unit, bias));)
        if (dwarf_haspc(unit, address - *bias) > 0)
            return unit;
    return NULL;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

static struct place caller_of(const struct place *outer, Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Files *files = NULL;
    struct place place = *outer;
    if (dwarf_getsrcfiles(unit, &files, NULL) == 0)
        place.file = dwarf_filesrc(files, number_of(inlined, DW_AT_call_file), NULL, NULL);
    place.line = (int)number_of(inlined, DW_AT_call_line);
    return place;
}

/* dwarf_getscopes leaves an inlined function for its definition, so it gives only the start. */
static int scopes_at(Dwarf_Die *unit, uint64_t address, Dwarf_Die **scopes)
{
    Dwarf_Die *innermost = NULL;
    int count =
        dwarf_getscopes(unit, address, &innermost) > 0 ? dwarf_getscopes_die(innermost, scopes) : 0;
    free(innermost);
    return count;
}

static size_t add_source_places(Dwarf_Die *unit, uint64_t address, struct place places[PLACES_MAX])
{
    const struct place outer = places[0];
    Dwarf_Line *line = dwarf_getsrc_die(unit, address);
    if (line && dwarf_lineno(line, &places[0].line) == 0)
        places[0].file = dwarf_linesrc(line, NULL, NULL);

    Dwarf_Die *scopes = NULL;
    int scope_count = scopes_at(unit, address, &scopes);
    size_t last = 0;
    for (int i = 0; i < scope_count && last + 1 < PLACES_MAX; i++) {
        int tag = dwarf_tag(&scopes[i]);
        if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_subprogram)
            continue;
        const char *name = dwarf_diename(&scopes[i]);
        places[last].function = name ? name : outer.function;
        if (tag == DW_TAG_subprogram)
            break;
        places[last++].inlined = true;
        places[last] = caller_of(&outer, unit, &scopes[i]);
    }
    free(scopes);
    return last + 1;
}

size_t unwinder_places(struct unwinder *unwinder, const struct frame *frame,
                       struct place places[PLACES_MAX])
{
    uint64_t address = frame->pc - !frame->interrupted;
    const struct module *module = module_at(unwinder, address);
    places[0] = (struct place){.object = module ? module->object : NULL};
    if (!module)
        return 1;
    places[0].function = dwfl_module_addrname(module->handle, address);
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = unit_at(module->handle, address, &bias);
    return unit ? add_source_places(unit, address - bias, places) : 1;
}
