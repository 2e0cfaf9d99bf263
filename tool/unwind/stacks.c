#include "tool/unwind/stacks.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tool/base/allocate.h"
#include "tool/base/report.h"
#include "tool/base/tree.h"

static void free_stack(void *element)
{
    struct thread_stack *stack = element;
    free(stack->frames);
    free(stack);
}

void stacks_free(struct stacks *stacks)
{
    tdestroy(stacks->texts, free);
    tdestroy(stacks->shared, free_stack);
    free(stacks->threads);
    free(stacks->notes);
    *stacks = (struct stacks){0};
}

struct thread_state *stacks_add_thread(struct stacks *stacks, uint32_t pid, uint32_t tid)
{
    stacks->threads =
        must_grow(stacks->threads, &stacks->capacity, stacks->count + 1, sizeof *stacks->threads);
    stacks->threads[stacks->count] = (struct thread_state){.pid = pid, .tid = tid};
    return &stacks->threads[stacks->count++];
}

struct thread_state *stacks_find_thread(const struct stacks *stacks, uint32_t pid, uint32_t tid)
{
    for (size_t i = 0; i < stacks->count; i++)
        if (stacks->threads[i].pid == pid && stacks->threads[i].tid == tid)
            return &stacks->threads[i];
    return NULL;
}

static int by_text(const void *left, const void *right)
{
    return strcmp(left, right);
}

const char *stacks_text(struct stacks *stacks, const char *text)
{
    if (!text)
        return NULL;
    const char *known = tree_find(&stacks->texts, text, by_text);
    return known ? known : tree_add(&stacks->texts, must_copy(text), by_text);
}

static int compare_frames(const struct call_frame *a, const struct call_frame *b)
{
    if (a->pc != b->pc)
        return compare_numbers(a->pc, b->pc);
    if (a->repeats != b->repeats)
        return compare_numbers(a->repeats, b->repeats);
    if (a->object != b->object)
        return compare_numbers((uintptr_t)a->object, (uintptr_t)b->object);
    return compare_numbers((uintptr_t)a->function, (uintptr_t)b->function);
}

static int by_frames(const void *left, const void *right)
{
    const struct thread_stack *a = left;
    const struct thread_stack *b = right;
    int order = compare_numbers(a->count, b->count);
    for (size_t i = 0; order == 0 && i < a->count; i++)
        order = compare_frames(&a->frames[i], &b->frames[i]);
    return order ? order : compare_numbers(a->incomplete, b->incomplete);
}

const struct thread_stack *stacks_share(struct stacks *stacks, struct thread_stack stack)
{
    struct thread_stack *known = tree_find(&stacks->shared, &stack, by_frames);
    if (known) {
        free(stack.frames);
        return known;
    }
    known = must_allocate(1, sizeof *known);
    *known = stack;
    return tree_add(&stacks->shared, known, by_frames);
}

void stacks_add_note(struct stacks *stacks, const char *format, ...)
{
    char text[REPORT_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *note = stacks_text(stacks, text);
    for (size_t i = 0; i < stacks->note_count; i++)
        if (stacks->notes[i] == note)
            return;
    stacks->notes = must_grow(stacks->notes, &stacks->note_capacity, stacks->note_count + 1,
                              sizeof *stacks->notes);
    stacks->notes[stacks->note_count++] = note;
}

struct call_frame *thread_stack_add(struct thread_stack *stack)
{
    stack->frames =
        must_grow(stack->frames, &stack->capacity, stack->count + 1, sizeof *stack->frames);
    return &stack->frames[stack->count++];
}
