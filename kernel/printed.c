#include "kernel/printed.h"

#include <linux/sched/clock.h>
#include <linux/vmalloc.h>

struct kernel_printed_lines *printed_lines;
static atomic64_t printed_count;

int printed_start(void)
{
    printed_lines = vmalloc_user(sizeof *printed_lines);
    return printed_lines ? 0 : -ENOMEM;
}

void printed_stop(void)
{
    vfree(printed_lines);
}

/* printk's own barriers let a reader of the log see these stores. */
struct kernel_printed_line *printed_line_begin(const char *text, size_t length)
{
    uint64_t number = (uint64_t)atomic64_fetch_inc(&printed_count);
    struct kernel_printed_line *line = &printed_lines->ring[number % KERNEL_PRINTED_LINES];
    length -= length && text[length - 1] == '\n';
    *line = (struct kernel_printed_line){.from_ns = local_clock(),
                                         .until_ns = U64_MAX,
                                         .length = (uint32_t)length,
                                         .hash = (uint32_t)wake_hash_bytes(0, text, length)};
    WRITE_ONCE(printed_lines->count, (uint64_t)atomic64_read(&printed_count));
    return line;
}

void printed_line_end(struct kernel_printed_line *line)
{
    WRITE_ONCE(line->until_ns, local_clock());
}
