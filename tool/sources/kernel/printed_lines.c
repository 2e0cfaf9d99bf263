#include "tool/sources/kernel/printed_lines.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    STAMP_STEP_NS = 1000, /* the log's stamps are cut to this */
    DISORDER_MAX = 1024,  /* lines that other CPUs may print while one is on its way */
};

const struct kernel_printed_lines *printed_lines_map(void)
{
    int fd = open(KERNEL_PRINTED_PATH, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    void *lines = mmap(NULL, sizeof(struct kernel_printed_lines), PROT_READ, MAP_SHARED, fd, 0);
    close(fd);
    return lines == MAP_FAILED ? NULL : lines;
}

void printed_lines_unmap(const struct kernel_printed_lines *lines)
{
    if (lines)
        munmap((void *)lines, sizeof *lines);
}

/* The number of the first line that was begun after this time. */
static uint64_t first_after(const struct kernel_printed_lines *lines, uint64_t ns)
{
    uint64_t high = lines->count;
    uint64_t low = high > KERNEL_PRINTED_LINES ? high - KERNEL_PRINTED_LINES : 0;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (lines->ring[middle % KERNEL_PRINTED_LINES].from_ns > ns)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Dynamic debug may have put a prefix before the text. */
static bool is_line_of(struct kernel_printed_line line, const struct kmsg_record *record)
{
    return line.from_ns < record->stamp_ns + STAMP_STEP_NS && line.until_ns >= record->stamp_ns &&
           line.length <= record->length &&
           line.hash == (uint32_t)wake_hash_bytes(0, record->text + record->length - line.length,
                                                  line.length);
}

bool printed_lines_have(const struct kernel_printed_lines *lines, const struct kmsg_record *record)
{
    if (!lines || !lines->count || record->site.level != WAKE_LEVEL_DEBUG || record->from_user)
        return false;
    uint64_t near = first_after(lines, record->stamp_ns + STAMP_STEP_NS);
    for (uint64_t step = 0; step < DISORDER_MAX; step++)
        if (is_line_of(lines->ring[(near - 1 - step) % KERNEL_PRINTED_LINES], record) ||
            is_line_of(lines->ring[(near + step) % KERNEL_PRINTED_LINES], record))
            return true;
    return false;
}
