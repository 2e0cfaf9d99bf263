#include "tool/unwind/stacks_codec.h"

#include "tool/base/allocate.h"
#include "tool/base/tree.h"

/* Many threads share a stack, which only the first of them spells out. */
enum { STACK_NONE, STACK_FOLLOWS, STACK_OF_FIRST_THREAD };

struct written_stack {
    uint64_t address, thread;
};

static void put_optional(struct wake_buffer *out, const char *text)
{
    put_text(out, text ? text : "");
}

static const char *take_optional(struct stacks *stacks, struct byte_cursor *in)
{
    const char *text = take_text(in);
    return *text ? stacks_text(stacks, text) : NULL;
}

static void write_frames(const struct thread_stack *stack, struct wake_buffer *out)
{
    put_number(out, stack->incomplete);
    put_number(out, stack->count);
    for (const struct call_frame *frame = stack->frames; frame < stack->frames + stack->count;
         frame++) {
        put_number(out, frame->pc);
        put_number(out, frame->offset);
        put_number(out, frame->line);
        put_number(out, frame->kind);
        put_number(out, frame->repeats);
        put_optional(out, frame->function);
        put_optional(out, frame->file);
        put_optional(out, frame->object);
    }
}

static const struct thread_stack *read_frames(struct stacks *stacks, struct byte_cursor *in)
{
    struct thread_stack stack = {.incomplete = take_at_most(in, 1)};
    for (uint64_t left = take_number(in); left && !in->failed; left--) {
        struct call_frame *frame = thread_stack_add(&stack);
        frame->pc = take_number(in);
        frame->offset = take_number(in);
        frame->line = (uint32_t)take_at_most(in, UINT32_MAX);
        frame->kind = (enum frame_kind)take_at_most(in, FRAME_TAIL_CALL);
        frame->repeats = take_number(in);
        frame->function = take_optional(stacks, in);
        frame->file = take_optional(stacks, in);
        frame->object = take_optional(stacks, in);
    }
    return stacks_share(stacks, stack);
}

static void write_stack(const struct stacks *stacks, size_t thread, void **written,
                        struct wake_buffer *out)
{
    const struct thread_stack *stack = stacks->threads[thread].stack;
    struct written_stack key = {(uintptr_t)stack, thread};
    const struct written_stack *known = tree_find(written, &key, by_first_number);
    if (!stack || known) {
        put_number(out, known ? STACK_OF_FIRST_THREAD + known->thread : STACK_NONE);
        return;
    }
    tree_add(written, memcpy(must_allocate(1, sizeof key), &key, sizeof key), by_first_number);
    put_number(out, STACK_FOLLOWS);
    write_frames(stack, out);
}

/* The threads from `first` on are those read so far, with the one that this stack is for. */
static const struct thread_stack *read_stack(struct stacks *stacks, size_t first,
                                             struct byte_cursor *in)
{
    uint64_t choice = take_at_most(in, STACK_FOLLOWS + (stacks->count - first - 1));
    if (choice >= STACK_OF_FIRST_THREAD)
        return stacks->threads[first + choice - STACK_OF_FIRST_THREAD].stack;
    return choice == STACK_FOLLOWS ? read_frames(stacks, in) : NULL;
}

static void write_signal(const struct taken_signal *taken, struct wake_buffer *out)
{
    put_number(out, (uint8_t)taken->fault.signal);
    put_number(out, (uint32_t)taken->fault.code);
    put_number(out, taken->fault.address);
    put_number(out, taken->fault.has_code);
    put_number(out, taken->ns);
    put_number(out, taken->overflow);
}

static void read_signal(struct taken_signal *taken, struct byte_cursor *in)
{
    taken->fault.signal = (int)take_at_most(in, UINT8_MAX);
    taken->fault.code = (int)(uint32_t)take_at_most(in, UINT32_MAX);
    taken->fault.address = take_number(in);
    taken->fault.has_code = take_at_most(in, 1);
    taken->ns = take_number(in);
    taken->overflow = take_at_most(in, 1);
}

static void write_thread(const struct thread_state *thread, struct wake_buffer *out)
{
    put_number(out, thread->pid);
    put_number(out, thread->tid);
    put_optional(out, thread->name);
    put_number(out, thread->in_core);
    write_signal(&thread->fatal, out);
    write_signal(&thread->handled, out);
    put_number(out, thread->machine);
    put_number(out, thread->machine ? thread->pc : 0);
    put_number(out, thread->machine ? WAKE_CRASH_REGISTERS : 0);
    for (size_t i = 0; thread->machine && i < WAKE_CRASH_REGISTERS; i++)
        put_number(out, thread->registers[i]);
    put_number(out, thread->wait.mutex);
    put_optional(out, thread->wait.name);
    put_number(out, thread->wait.holder);
    put_number(out, thread->wait.is_timed);
    put_number(out, thread->wait.holder_is_gone);
}

static struct thread_state *read_thread(struct stacks *stacks, struct byte_cursor *in)
{
    struct thread_state *thread =
        stacks_add_thread(stacks, (uint32_t)take_at_most(in, UINT32_MAX), 0);
    thread->tid = (uint32_t)take_at_most(in, UINT32_MAX);
    thread->name = take_optional(stacks, in);
    thread->in_core = take_at_most(in, 1);
    read_signal(&thread->fatal, in);
    read_signal(&thread->handled, in);
    thread->machine = (uint32_t)take_at_most(in, UINT32_MAX);
    thread->pc = take_number(in);
    for (uint64_t i = 0, count = take_number(in); i < count && !in->failed; i++) {
        uint64_t value = take_number(in);
        if (i < WAKE_CRASH_REGISTERS)
            thread->registers[i] = value;
    }
    thread->wait.mutex = take_number(in);
    thread->wait.name = take_optional(stacks, in);
    thread->wait.holder = (uint32_t)take_at_most(in, UINT32_MAX);
    thread->wait.is_timed = take_at_most(in, 1);
    thread->wait.holder_is_gone = take_at_most(in, 1);
    return thread;
}

enum { NOTES_MAX = 4096 };

void stacks_write(const struct stacks *stacks, struct wake_buffer *out)
{
    void *written = NULL;
    size_t notes = stacks->note_count < NOTES_MAX ? stacks->note_count : NOTES_MAX;
    put_number(out, stacks->may_dump);
    put_number(out, notes);
    for (size_t i = 0; i < notes; i++)
        put_text(out, stacks->notes[i]);
    put_number(out, stacks->count);
    for (size_t i = 0; i < stacks->count; i++) {
        write_thread(&stacks->threads[i], out);
        write_stack(stacks, i, &written, out);
    }
    tdestroy(written, free);
}

bool stacks_read(struct stacks *stacks, struct byte_cursor in)
{
    size_t first = stacks->count;
    stacks->may_dump |= take_at_most(&in, 1);
    for (uint64_t left = take_at_most(&in, NOTES_MAX); left && !in.failed; left--)
        stacks_add_note(stacks, "%s", take_text(&in));
    for (uint64_t left = take_number(&in); left && !in.failed; left--) {
        struct thread_state *thread = read_thread(stacks, &in);
        thread->stack = read_stack(stacks, first, &in);
        stacks->count -= in.failed;
    }
    return !in.failed;
}
