/* Where the trace of wakelog.ko differs from a program's: see kernel/interface.h. */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "kernel/interface.h"
#include "tool/sources/trace/private.h"
#include "tool/system/proc.h"

bool trace_is_kernels(const struct target *target)
{
    const struct trace *trace = (const struct trace *)target;
    return target->kind == &trace_kind && trace->is_kernels;
}

/* A file in /proc fails once its module has gone. Of a copy nothing is known. */
enum wake_life trace_life_in_kernel(int fd, const struct wake_header_extra *extra)
{
    char byte = 0;
    if (!extra->unended)
        return WAKE_LIFE_ENDED;
    if (!proc_holds_file(fd))
        return WAKE_LIFE_UNKNOWN;
    return pread(fd, &byte, 1, 0) == 1 ? WAKE_LIFE_RUNNING : WAKE_LIFE_ENDED;
}

int trace_tell_kernel(struct trace *trace, const struct wake_rules *batch)
{
    WAKE_SCOPED_BUFFER bytes = {0};
    if (!trace->is_kernels)
        return 0;
    struct kernel_request request = {.reset = batch && batch->reset};
    wake_buffer_add(&bytes, &request, sizeof request);
    if (batch)
        wake_rules_save(batch, &bytes);
    if (bytes.failed)
        return -ENOMEM;
    return write(trace->fd, bytes.data, bytes.length) < 0 ? -errno : 0;
}

const char *site_obstacle_text(const struct site *site)
{
    if (site->cannot_record == KERNEL_NOT_LINKED)
        return "its module was built without -DWAKE_KERNEL_RECORD";
    if (site->cannot_record == KERNEL_PRINTS_ALONE)
        return "it prints by itself, as hex dumps do, and not through dynamic debug";
    return "wakelog.ko cannot divert this kernel's calls; `dmesg | grep wakelog` says why";
}

/* A broad rule goes ahead for the sites that can follow it. */
static enum status check_obstacles(const struct wake_rules *batch, const struct site_list *list)
{
    const struct site *first = NULL;
    size_t asked = 0, left_out = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct site *site = list->sites[i];
        struct wake_verdict verdict = wake_rules_judge(batch, &site->info, 0);
        if (!(verdict.flags & WAKE_FLAG_RECORD) && !verdict.limit)
            continue;
        asked++;
        left_out += site->cannot_record != 0;
        first = first || !site->cannot_record ? first : site;
    }
    if (!first)
        return STATUS_DONE;
    if (left_out == asked)
        return report(STATUS_REFUSED,
                      "the site at %s:%" PRIu32 " takes neither r nor a limit: %s; nothing changed",
                      first->info.file, first->info.line, site_obstacle_text(first));
    return report(STATUS_DONE,
                  "note: %zu of the sites take%s neither r nor a limit, such as %s:%" PRIu32 ": %s",
                  left_out, left_out == 1 ? "s" : "", first->info.file, first->info.line,
                  site_obstacle_text(first));
}

enum status trace_check_kernel_change(struct target *target, const struct wake_rules *batch)
{
    struct site_list list;
    if (wake_rules_have_conditions(batch))
        return report(STATUS_REFUSED, "the kernel cannot test each call, as `if` asks; record them "
                                      "all, and choose with `wakelog show --match` or `--grep`");
    enum status status = target->kind->sites(target, &list);
    return status == STATUS_DONE ? check_obstacles(batch, &list) : status;
}
