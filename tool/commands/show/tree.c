#include "tool/commands/show/tree.h"

#include <search.h>
#include <stdlib.h>

#include "lib/printf/number.h"
#include "tool/base/allocate.h"
#include "tool/model/calls.h"

enum {
    INDENT = 2,
    INDENTED_DEPTH_MAX = 64,
    PLACE_COLUMN_STEP = 16,
    PLACE_COLUMN_MIN = 32,
    PLACE_COLUMN_MAX = 80,
};

struct tree_thread {
    const char *host;
    uint32_t pid, tid;
    struct call_stack stack;
};

/* Where a record stands among its thread's calls. */
struct position {
    size_t depth;
    size_t abandoned; /* inner calls that it shows to have ended without a marker */
    bool paired;
    uint64_t duration_ns;
};

static int compare_threads(const void *left, const void *right)
{
    const struct tree_thread *a = left, *b = right;
    if (a->tid != b->tid)
        return a->tid < b->tid ? -1 : 1;
    if (a->pid != b->pid)
        return a->pid < b->pid ? -1 : 1;
    return strcmp(a->host, b->host);
}

static void free_thread(void *thread)
{
    free(((struct tree_thread *)thread)->stack.calls);
    free(thread);
}

static struct tree_thread *find_thread(struct tree *tree, const struct event *event, bool create)
{
    struct tree_thread key = {
        .host = event->host ? event->host : "", .pid = event->entry.pid, .tid = event->entry.tid};
    struct tree_thread **found = tfind(&key, &tree->threads, compare_threads);
    if (found || !create)
        return found ? *found : NULL;
    struct tree_thread *thread = must_allocate(1, sizeof *thread);
    *thread = key;
    if (tsearch(thread, &tree->threads, compare_threads))
        return thread;
    free(thread);
    return NULL;
}

static void forget_thread(struct tree *tree, struct tree_thread *thread)
{
    tdelete(thread, &tree->threads, compare_threads);
    free_thread(thread);
}

void tree_free(struct tree *tree)
{
    tdestroy(tree->threads, free_thread);
    tree->threads = NULL;
}

static struct position enter_call(struct call_stack *stack, const struct event *event)
{
    if (stack->depth == CALL_DEPTH_MAX) {
        stack->depth /= 2;
        memcpy(stack->calls, stack->calls + stack->depth, stack->depth * sizeof *stack->calls);
    }
    call_stack_enter(stack, event);
    return (struct position){.depth = stack->depth - 1};
}

static struct position continue_call(struct call_stack *stack, const struct event *event)
{
    struct standing standing = call_stack_locate(stack, event);
    struct position position = {.depth = standing.depth,
                                .abandoned = stack->depth - standing.depth,
                                .paired = standing.leaves};
    if (standing.leaves) {
        uint64_t start_ns = stack->calls[--position.depth].ns;
        position.duration_ns = event->entry.ns > start_ns ? event->entry.ns - start_ns : 0;
    }
    stack->depth = position.depth;
    return position;
}

static struct position place_record(struct tree *tree, const struct event *event)
{
    struct tree_thread *thread = find_thread(tree, event, event->kind == EVENT_ENTER);
    if (!thread)
        return (struct position){0};
    if (event->kind == EVENT_ENTER)
        return enter_call(&thread->stack, event);
    struct position position = continue_call(&thread->stack, event);
    if (!thread->stack.depth)
        forget_thread(tree, thread);
    return position;
}

/* Markers may be among what was lost, and would pair wrongly across the gap. */
static void remember_loss(struct tree *tree, const struct event *event)
{
    struct tree_thread *thread = find_thread(tree, event, false);
    if (thread)
        forget_thread(tree, thread);
    else if (!event->entry.tid)
        tree_free(tree);
}

static void add_duration(struct wake_buffer *out, uint64_t ns)
{
    static const char *const units[] = {" ns", " us", " ms", " s"};
    size_t unit = 0;
    uint64_t scale = 1;
    for (; unit < 3 && ns / scale >= 1000; unit++)
        scale *= 1000;
    wake_add_decimal(out, ns / scale);
    if (unit) {
        wake_buffer_add_char(out, '.');
        wake_add_integer(out, ns % scale / (scale / 1000), 'u',
                         &(struct wake_format_spec){.precision = 3});
    }
    wake_buffer_add_text(out, units[unit]);
}

static void add_remarks(struct wake_buffer *out, const struct event *event,
                        const struct position *position)
{
    if (position->paired) {
        wake_buffer_add_char(out, ' ');
        add_duration(out, position->duration_ns);
    } else if (event->kind == EVENT_EXIT) {
        wake_buffer_add_text(out, " (no entry seen)");
    }
    if (position->abandoned && event->kind == EVENT_EXIT) {
        wake_buffer_add_text(out, " (no exit seen of ");
        wake_add_decimal(out, position->abandoned);
        wake_buffer_add_text(out, position->abandoned == 1 ? " inner call)" : " inner calls)");
    }
}

/* The usual label, with the function moved right: to a common column, and then by its depth. */
static void add_indented_label(struct tree *tree, struct wake_buffer *out, struct site *site,
                               size_t depth)
{
    size_t start = out->length;
    wake_render_place(out, &site->info);
    size_t width = out->length - start;
    while (tree->place_column < PLACE_COLUMN_MIN ||
           (tree->place_column < width && tree->place_column < PLACE_COLUMN_MAX))
        tree->place_column += PLACE_COLUMN_STEP;
    wake_pad_text(out, start,
                  &(struct wake_format_spec){WAKE_LEFT, tree->place_column, WAKE_ABSENT});
    wake_add_repeated(out, ' ', INDENT * (depth < INDENTED_DEPTH_MAX ? depth : INDENTED_DEPTH_MAX));

    const struct site_text *text = site_text(site);
    if (width < text->label_length)
        wake_buffer_add(out, text->label + width, text->label_length - width);
}

bool tree_add_line(struct tree *tree, struct wake_buffer *out, const struct event *event,
                   struct wake_stamp *stamp)
{
    if (event->kind == EVENT_LOST)
        remember_loss(tree, event);
    if (!event_is_record(event))
        return event_add_line(out, event, stamp);

    struct position position = place_record(tree, event);
    wake_render_stamp(out, &event->entry, stamp);
    add_indented_label(tree, out, event->site, position.depth);
    bool fits = wake_render_body(out, &event->entry, &site_text(event->site)->plan);
    add_remarks(out, event, &position);
    wake_buffer_add_char(out, '\n');
    return fits;
}
