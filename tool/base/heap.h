/* A list of pointers, which can be kept as a binary heap with its first item in front. */
#ifndef WAKE_TOOL_BASE_HEAP_H
#define WAKE_TOOL_BASE_HEAP_H

#include <stdbool.h>
#include <stdlib.h>

#include "tool/base/allocate.h"

/* All zero is an empty one. It does not own its items. */
struct pointer_list {
    void **items;
    size_t count, capacity;
};

typedef bool comes_before_fn(const void *a, const void *b);

static inline void pointer_list_add(struct pointer_list *list, void *item)
{
    if (list->count == list->capacity)
        list->items =
            (void **)must_grow((void *)list->items, &list->capacity, list->count + 1, sizeof item);
    list->items[list->count++] = item;
}

static inline void pointer_list_free(struct pointer_list *list)
{
    free((void *)list->items);
    *list = (struct pointer_list){0};
}

static inline void heap_push(struct pointer_list *heap, void *item, comes_before_fn *comes_before)
{
    size_t at = heap->count;
    pointer_list_add(heap, item);
    for (; at && comes_before(item, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
}

/* The heap must not be empty. */
static inline void *heap_pop(struct pointer_list *heap, comes_before_fn *comes_before)
{
    void **items = heap->items, *first = items[0], *last = items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && comes_before(items[child + 1], items[child]);
        if (!comes_before(items[child], last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}

#endif
