/* The running kernel. No file is of this kind: the word `kernel` names it. */
#include "tool/sources/kernel/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "tool/sources/kernel/change.h"
#include "tool/sources/kernel/control_path.h"
#include "tool/sources/kernel/kmsg_log.h"

extern const struct target_kind kernel_kind;

struct kernel {
    struct kmsg_log log;
    struct kernel_rows rows;
    bool just_read; /* by a change or its check, so that the next list need not read them again */
    struct utsname system;
};

enum status kernel_open(struct target **target)
{
    struct kernel *kernel = must_allocate(1, sizeof *kernel);
    uname(&kernel->system);
    kernel->log.source.device = -1;
    kernel->log.target = (struct target){
        .kind = &kernel_kind,
        .path = "kernel",
        .program = {.name = "kernel",
                    .host = kernel->system.nodename,
                    .executable = "",
                    .output = KMSG_DEVICE,
                    .state = STATE_RUNNING},
    };
    *target = &kernel->log.target;
    return STATUS_DONE;
}

static void close_kernel(struct target *target)
{
    struct kernel *kernel = (struct kernel *)target;
    kmsg_log_free(&kernel->log);
    kernel_rows_free(&kernel->rows);
    free(kernel);
}

bool target_is_kernel(const struct target *target)
{
    return target->kind == &kernel_kind;
}

static enum status list_sites(struct target *target, struct site_list *list)
{
    struct kernel *kernel = (struct kernel *)target;
    struct kernel_rows *rows = &kernel->rows;
    int error = kernel->just_read ? 0 : kernel_rows_read(rows);
    kernel->just_read = false;
    if (error)
        return kernel_control_refuse(error);
    *list = (struct site_list){rows->sites.items, rows->removed.items, rows->sites.count,
                               rows->removed.count};
    return STATUS_DONE;
}

static enum status change_sites(struct target *target, const struct change *change)
{
    struct kernel *kernel = (struct kernel *)target;
    enum status status = kernel_apply_change(&kernel->rows, change);
    kernel->just_read = status == STATUS_DONE;
    return status;
}

enum status kernel_check_change(struct target *target, const struct change *change, bool pending)
{
    struct kernel *kernel = (struct kernel *)target;
    WAKE_SCOPED_BUFFER rules = {0};
    if (pending)
        return report(STATUS_REFUSED,
                      "the kernel keeps no rule for later, as --pending asks; give it as the "
                      "module loads: modprobe NAME dyndbg=+p");
    enum status status = kernel_prepare_change(&kernel->rows, change, &rules);
    kernel->just_read = status == STATUS_DONE;
    return status;
}

bool kernel_has_module(const char *module)
{
    SCOPED_KERNEL_ROWS rows = {0};
    if (kernel_rows_read(&rows) != 0)
        return false;
    for (size_t i = 0; i < rows.sites.count; i++)
        if (wake_wildcard_match(module, rows.sites.items[i]->info.module))
            return true;
    return false;
}

bool kernel_is_writable(void)
{
    return kernel_control_try(O_WRONLY) == 0;
}

static enum status start_reading(struct target *target, const struct reading *reading)
{
    int *device = &((struct kernel *)target)->log.source.device;
    if (*device < 0)
        *device = open(KMSG_DEVICE, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (*device < 0)
        return report(STATUS_REFUSED, "cannot read the kernel's log, " KMSG_DEVICE ": %s%s",
                      strerror(errno), errno == EPERM || errno == EACCES ? "; try sudo" : "");
    return kmsg_log_start(target, reading);
}

const struct target_kind kernel_kind = {
    .noun = "the kernel",
    .close = close_kernel,
    .sites = list_sites,
    .change = change_sites,
    .start = start_reading,
    .next = kmsg_log_next,
};
