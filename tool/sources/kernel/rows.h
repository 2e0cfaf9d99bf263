/* The lines of the running kernel's control file. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_ROWS_H
#define WAKE_TOOL_SOURCES_KERNEL_ROWS_H

#include "tool/model/site_table.h"

struct kernel_row {
    struct site site;             /* as users see it; `object` is the kernel's name of its module */
    struct wake_site_info listed; /* as the kernel's own rules see it */
    unsigned wanted;              /* flags that a change is to leave */
    unsigned original;            /* flags before that change */
    unsigned planned;             /* flags after the rules planned so far */
    bool was_there;               /* before that change */
    char text[];
};

/* All zero is empty. Each site is the first member of a row. */
struct kernel_rows {
    struct site_array sites, removed; /* as last read, in the kernel's order */
    struct site_array owned;          /* every row ever read */
};

#define SCOPED_KERNEL_ROWS __attribute__((cleanup(kernel_rows_free))) struct kernel_rows
void kernel_rows_free(struct kernel_rows *rows);

/* A row that has kept its place is updated, not replaced. Returns 0 or an errno; never prints. */
int kernel_rows_read(struct kernel_rows *rows);

static inline struct kernel_row *kernel_rows_at(const struct kernel_rows *rows, size_t index)
{
    return (struct kernel_row *)rows->sites.items[index];
}

#endif
