/* The memory of the trace: ordinary pages, or RAM that outlives a reboot. */
#ifndef WAKE_KERNEL_MEMORY_H
#define WAKE_KERNEL_MEMORY_H

#include "lib/format/image.h"

struct trace_memory {
    struct wake_image image;
    size_t size;
    phys_addr_t address; /* of reserved RAM; else 0 */
    void *previous;      /* a copy of what an earlier boot left there, or NULL */
    size_t previous_size;
    struct kernel_page_list *page_lists;
};

extern struct trace_memory trace_memory;

/* Makes an empty trace. 0 or a negative errno, with the cause in the log. */
int trace_memory_start(phys_addr_t address, size_t size);
/* Tells readers that no record will follow. */
void trace_memory_end(void);
void trace_memory_stop(void);

/* Whether stopping will put the last boot's trace back in the place of this one. */
static inline bool trace_memory_is_lent(void)
{
    return trace_memory.address && trace_memory.previous;
}

/* Moves reserved RAM out of the caches, which a reset may throw away. */
void trace_memory_flush(void);

#endif
