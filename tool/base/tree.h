/*
 * libc's search trees, with elements in place of nodes. An empty tree is NULL; tdestroy frees one.
 */
#ifndef WAKE_TOOL_BASE_TREE_H
#define WAKE_TOOL_BASE_TREE_H

#include <search.h>
#include <stdint.h>
#include <stdlib.h>

#include "tool/base/report.h"

typedef int tree_order(const void *left, const void *right);

static inline int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* For elements that begin with a uint64_t. */
static inline int by_first_number(const void *left, const void *right)
{
    return compare_numbers(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* NULL if there is none. */
static inline void *tree_find(void *const *tree, const void *key, tree_order *order)
{
    void **node = tfind(key, tree, order);
    return node ? *node : NULL;
}

/* Returns `element`, which must be new. Ends the command if there is no memory. */
static inline void *tree_add(void **tree, void *element, tree_order *order)
{
    if (!tsearch(element, tree, order))
        exit((int)report(STATUS_REFUSED, "out of memory"));
    return element;
}

#endif
