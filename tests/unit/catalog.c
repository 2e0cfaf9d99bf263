/* The catalog of a trace into which junk was written. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#include "lib/format/catalog.h"

enum { FIRST_SIZE = 128 << 10, FILE_SIZE = 4 * FIRST_SIZE, BLOCK_OFFSET = FIRST_SIZE - 1024 };

/* As in a program: a first mapping, behind which nothing may be read, and a window on the rest. */
static void map_trace(struct wake_image *image)
{
    int fd = memfd_create("trace", 0);
    assert_int_equal(ftruncate(fd, FILE_SIZE), 0);
    char *first = mmap(NULL, FILE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    char *window = mmap(NULL, FILE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    assert_int_equal(mprotect(first + FIRST_SIZE, FILE_SIZE - FIRST_SIZE, PROT_NONE), 0);
    *image = (struct wake_image){.header = (void *)first,
                                 .geometry.heap = WAKE_HEADERS_SIZE,
                                 .size = FILE_SIZE,
                                 .first_size = FIRST_SIZE,
                                 .backing = WAKE_BACKING_SHARED,
                                 .window_count = 1,
                                 .windows = {{window, 0, FILE_SIZE}}};
    close(fd);
}

static void a_block_with_a_junk_size_is_never_read_beyond_its_mapping(void **state)
{
    static const uint32_t sizes[] = {1024, FIRST_SIZE, FILE_SIZE, UINT32_MAX - 8, UINT32_MAX};
    struct wake_image image;
    (void)state;
    map_trace(&image);
    image.header->blocks[0] = BLOCK_OFFSET;
    struct wake_block *block = (void *)((char *)image.header + BLOCK_OFFSET);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        WAKE_SCOPED_BUFFER body = {0};
        struct wake_catalog_walk walk = {0};
        struct wake_block_ref found;
        block->kind = WAKE_BLOCK_SITES;
        block->size = sizes[i];
        bool is_found = wake_catalog_next(&image, &walk, &found);
        assert_int_equal(is_found, sizes[i] < FILE_SIZE);
        assert_false(is_found && wake_block_read(&found, &body));
        assert_int_equal(walk.damage, is_found ? 0 : BLOCK_OFFSET);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_with_a_junk_size_is_never_read_beyond_its_mapping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
