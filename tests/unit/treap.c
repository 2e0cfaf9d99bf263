/* The search trees of wakelog.exe, which are plain C. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

typedef enum { preorder, postorder, endorder, leaf } VISIT;
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define tsearch treap_search
#define tfind treap_find
#define tdelete treap_delete
#define twalk_r treap_walk
#define tdestroy treap_destroy
#include "tool/shim/tree.c" /* NOLINT(bugprone-suspicious-include) */

enum { KEYS = 20000 };

static bool is_in[KEYS]; /* a key is the address of its place here */
static size_t comparisons;

static int by_address(const void *left, const void *right)
{
    comparisons++;
    return (left > right) - (left < right);
}

static void remove_key(void *key)
{
    assert_true(*(bool *)key);
    *(bool *)key = false;
}

static void expect_next(const void *node, VISIT order, void *context)
{
    const bool **next = (const bool **)context;
    assert_int_equal(order, leaf);
    while (!**next)
        ++*next;
    assert_ptr_equal(*(const bool *const *)node, (*next)++);
}

static void keys_in_order_stay_shallow_and_changes_are_kept(void **state)
{
    void *tree = NULL;
    (void)state;
    for (size_t i = 0; i < KEYS; i++)
        is_in[i] = tsearch(&is_in[i], &tree, by_address) != NULL;
    assert_in_range(comparisons, KEYS, 100 * KEYS);

    unsigned seed = 1;
    for (size_t round = 0; round < 100000; round++) {
        bool *key = &is_in[rand_r(&seed) % KEYS];
        assert_int_equal(tfind(key, &tree, by_address) != NULL, *key);
        *key = rand_r(&seed) % 2;
        if (*key)
            assert_ptr_equal(*(bool **)tsearch(key, &tree, by_address), key);
        else
            tdelete(key, &tree, by_address);
    }
    const bool *next = is_in;
    twalk_r(tree, expect_next, (void *)&next);
    tdestroy(tree, remove_key);
    for (size_t i = 0; i < KEYS; i++)
        assert_false(is_in[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_in_order_stay_shallow_and_changes_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
