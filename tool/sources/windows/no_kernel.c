/* No running kernel can be opened here. Saved logs, control files and kernel traces still read. */
#include "tool/sources/kernel/kernel.h"
#include "tool/sources/kernel/rows.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

const char *kernel_why_no_module(void)
{
    return "this target needs Linux";
}

enum status kernel_open(struct target **target)
{
    return report(STATUS_REFUSED, "kernel: %s", kernel_why_no_module());
}

struct target *kernel_open_log(const struct target *trace)
{
    return NULL;
}

bool target_is_kernel(const struct target *target)
{
    return false;
}

enum status kernel_check_change(struct target *target, const struct change *change, bool pending)
{
    return kernel_open(NULL);
}

enum status kernel_check_flags(const struct wake_rules *batch)
{
    return kernel_open(NULL);
}

bool kernel_has_trace(void)
{
    return false;
}

bool kernel_has_module(const char *module)
{
    return false;
}

bool kernel_lacks_module(const struct wake_rules *rules, const struct wake_rule *rule)
{
    return false;
}

bool kernel_is_writable(void)
{
    return false;
}

int kernel_rows_read(struct kernel_rows *rows)
{
    return ENOENT;
}

void kernel_rows_free(struct kernel_rows *rows)
{
}

bool kernel_why_unreadable(FILE *out)
{
    return false;
}

bool kernel_why_no_sites(FILE *out, const struct wake_rules *selector)
{
    return false;
}

void kernel_why_printed(FILE *out, const struct site *site)
{
}
