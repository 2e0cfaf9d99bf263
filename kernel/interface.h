/* What wakelog.ko and the command agree on, beyond the format of a trace. */
#ifndef WAKE_KERNEL_INTERFACE_H
#define WAKE_KERNEL_INTERFACE_H

#include "lib/base/hash.h"

#define KERNEL_TRACE_PATH "/proc/wakelog/trace"
#define KERNEL_PREVIOUS_PATH "/proc/wakelog/previous"
#define KERNEL_PRINTED_PATH "/proc/wakelog/printed"

/*
 * The kernel's switches are not in the trace, so the command writes this to the trace's file. When
 * the write returns they follow the stored rules, and the trace shows each site's real flags.
 * A block's switch bytes then hold the flags that each of its sites started with, by site.
 * After a change its batch follows, as wake_rules_save gives it: where that batch speaks, it
 * overrides what was written to dynamic debug's control file before.
 */
struct kernel_request {
    uint64_t reset;
};

/* In `cannot_record` of a block of sites. */
enum kernel_obstacle {
    KERNEL_CAN_RECORD,
    KERNEL_NO_PROBE,     /* this kernel's calls cannot be diverted */
    KERNEL_PRINTS_ALONE, /* its code does not go through dynamic debug's functions */
    KERNEL_NOT_LINKED,   /* a site of <wakelog.h>, built without WAKE_KERNEL_RECORD */
};

/*
 * A pr_debug with both `r` and `p` is printed by the kernel's own code, which has no place for a
 * mark. So the module notes each such line, and the command shows it once.
 */
enum { KERNEL_PRINTED_LINES = 1 << 15 };

struct kernel_printed_line {
    uint64_t from_ns, until_ns; /* its stamp in the log lies between these */
    uint32_t length, hash;      /* of its text, with no prefix and no last newline */
};

struct kernel_printed_lines {
    uint64_t count; /* ever noted */
    struct kernel_printed_line ring[KERNEL_PRINTED_LINES];
};

#define KERNEL_PAGE_LIST_MAGIC UINT64_C(0x1a0a0d504b415789)
enum { KERNEL_PAGE_LIST_SIZE = 4096, KERNEL_PAGES_PER_LIST = 504 };

/*
 * The trace's pages are scattered. These lists, each at the start of a page, let a reader find them
 * in a dump of physical memory.
 */
struct kernel_page_list {
    uint64_t magic, checksum; /* of the rest */
    uint64_t trace_id, start_ns;
    uint64_t page_size, page_count;
    uint64_t first, reserved; /* the first of the trace's pages that this list has */
    uint64_t addresses[KERNEL_PAGES_PER_LIST];
};

_Static_assert(sizeof(struct kernel_page_list) == KERNEL_PAGE_LIST_SIZE, "the smallest page");

static inline uint64_t kernel_page_list_checksum(const struct kernel_page_list *list)
{
    size_t start = offsetof(struct kernel_page_list, trace_id);
    return wake_hash_bytes(0, (const char *)list + start, sizeof *list - start);
}

#endif
