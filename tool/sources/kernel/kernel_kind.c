/* The running kernel. No file is of this kind: the word `kernel` names it. */
#include "tool/sources/kernel/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "kernel/interface.h"
#include "tool/sources/kernel/change.h"
#include "tool/sources/kernel/control_path.h"
#include "tool/sources/kernel/kmsg_log.h"

extern const struct target_kind kernel_kind;
static const struct target_kind log_kind;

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

struct target *kernel_open_log(const struct target *trace)
{
    struct target *target = NULL;
    kernel_open(&target);
    target->kind = &log_kind;
    target->is_side_trace = true;
    target->program.run_id = trace->program.run_id;
    target->program.state = STATE_NONE;
    ((struct kernel *)target)->log.trace_start_ns = trace->program.start_ns;
    ((struct kernel *)target)->log.printed = printed_lines_map();
    return target;
}

bool kernel_has_trace(void)
{
    int fd = open(KERNEL_TRACE_PATH, O_RDONLY | O_CLOEXEC);
    if (fd >= 0)
        close(fd);
    return fd >= 0;
}

const char *kernel_why_no_module(void)
{
    if (access(KERNEL_TRACE_PATH, F_OK) == 0)
        return geteuid() ? "wakelog.ko is loaded, but only root can use it; try sudo"
                         : "wakelog.ko is loaded, but it needs the capability CAP_SYS_ADMIN";
    return "wakelog.ko is not loaded; install wakelog-dkms, then run `modprobe wakelog`";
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
                      "module loads: modprobe NAME dyndbg=+p. %s",
                      kernel_why_no_module());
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

static const char *advice_on_refusal(int error)
{
    if (error == ENOENT)
        return "; a container has it only if it is given that device";
    if (error != EPERM && error != EACCES)
        return "";
    if (geteuid() != 0)
        return "; try sudo";
    return "; root needs the capability CAP_SYSLOG and access to that device, which a container "
           "or a service's sandbox takes away";
}

static enum status start_reading(struct target *target, const struct reading *reading)
{
    int *device = &((struct kernel *)target)->log.source.device;
    if (*device < 0)
        *device = open(KMSG_DEVICE, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (*device < 0)
        return report(STATUS_REFUSED, "cannot read the kernel's log, " KMSG_DEVICE ": %s%s",
                      strerror(errno), advice_on_refusal(errno));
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

static const struct target_kind log_kind = {
    .noun = "the kernel's log",
    .close = close_kernel,
    .start = start_reading,
    .next = kmsg_log_next,
};
