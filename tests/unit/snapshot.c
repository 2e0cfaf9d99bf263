/* The memory of a process's snapshot. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tool/unwind/process_snapshot.h"

static void add_text(struct process_snapshot *snapshot, uint64_t address, const char *text,
                     uint64_t size)
{
    snapshot_add_region(
        snapshot, (struct snapshot_region){address, size, (const unsigned char *)text, false});
}

static void each_stack_in_a_mapping_is_read_from_its_own_copy(void **state)
{
    (void)state;
    struct process_snapshot snapshot = {0};
    char seen[7] = "";
    add_text(&snapshot, 104, "cc", 2);
    add_text(&snapshot, 100, "aaaaaa", 6);
    add_text(&snapshot, 102, "bbbb", 4);
    snapshot_sort_regions(&snapshot);
    for (size_t i = 0; i < 6; i++)
        assert_true(snapshot_peek(&snapshot, 100 + i, &seen[i], 1));
    assert_string_equal(seen, "aabbcc");
    assert_false(snapshot_peek(&snapshot, 99, seen, 1));
    assert_false(snapshot_peek(&snapshot, 106, seen, 1));
    snapshot_free(&snapshot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stack_in_a_mapping_is_read_from_its_own_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
