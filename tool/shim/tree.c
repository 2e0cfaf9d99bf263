/* A treap: in order by key, and a heap by a hash of each node's address, which keeps it shallow. */
#include "lib/base/hash.h"

typedef int key_order(const void *, const void *);

struct treap_node {
    const void *key;
    void *children[2];
};

static uint64_t rank_of(const struct treap_node *node)
{
    uintptr_t address = (uintptr_t)node;
    return wake_hash_bytes(0, &address, sizeof address);
}

/* The link to the key's node, or the empty one where it would be. */
static void **link_to(const void *key, void **link, key_order *order)
{
    for (struct treap_node *node; (node = *link);) {
        int side = order(key, node->key);
        if (!side)
            break;
        link = &node->children[side > 0];
    }
    return link;
}

void *tfind(const void *key, void *const *tree, key_order *order)
{
    return *link_to(key, (void **)tree, order);
}

/* Gives `top` the nodes of `rest` as its children. */
static void split_under(struct treap_node *top, struct treap_node *rest, key_order *order)
{
    void **ends[] = {&top->children[0], &top->children[1]};
    while (rest) {
        int side = order(rest->key, top->key) > 0;
        *ends[side] = rest;
        ends[side] = &rest->children[!side];
        rest = *ends[side];
    }
    *ends[0] = *ends[1] = NULL;
}

void *tsearch(const void *key, void **tree, key_order *order)
{
    struct treap_node *added = tfind(key, tree, order);
    if (added || !(added = malloc(sizeof *added)))
        return added;
    added->key = key;
    for (struct treap_node *node; (node = *tree) && rank_of(node) > rank_of(added);)
        tree = &node->children[order(key, node->key) > 0];
    split_under(added, *tree, order);
    return *tree = added;
}

void *tdelete(const void *key, void **tree, key_order *order)
{
    void **link = link_to(key, tree, order);
    struct treap_node *gone = *link;
    if (!gone)
        return NULL;
    struct treap_node *sides[] = {gone->children[0], gone->children[1]};
    while (sides[0] && sides[1]) {
        int side = rank_of(sides[1]) > rank_of(sides[0]);
        *link = sides[side];
        link = &sides[side]->children[!side];
        sides[side] = *link;
    }
    *link = sides[0] ? sides[0] : sides[1];
    free(gone);
    return (void *)tree;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree. */
void twalk_r(const void *tree, void (*visit)(const void *, VISIT, void *), void *context)
{
    for (const struct treap_node *node = tree; node; node = node->children[1]) {
        twalk_r(node->children[0], visit, context);
        visit(node, leaf, context);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree. */
void tdestroy(void *tree, void (*free_key)(void *))
{
    struct treap_node *node = tree;
    if (!node)
        return;
    tdestroy(node->children[0], free_key);
    tdestroy(node->children[1], free_key);
    free_key((void *)node->key);
    free(node);
}
