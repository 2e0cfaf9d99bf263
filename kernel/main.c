/* wakelog.ko keeps the kernel's trace. docs/kernel.md is its manual. */
#include <linux/module.h>
#include <linux/panic_notifier.h>
#include <linux/sizes.h>
#include <wakelog.h>

#include "kernel/descriptors.h"
#include "kernel/files.h"
#include "kernel/lanes.h"
#include "kernel/printed.h"
#include "kernel/probe.h"
#include "kernel/sites.h"
#include "kernel/switches.h"

#if !defined(CONFIG_64BIT) || !defined(CONFIG_DYNAMIC_DEBUG)
#error "wakelog.ko needs a 64-bit kernel with CONFIG_DYNAMIC_DEBUG"
#endif

static unsigned long long address, size;

static int parse_bytes(const char *text, const struct kernel_param *parameter)
{
    char *end = NULL;
    *(unsigned long long *)parameter->arg = memparse(text, &end);
    return end == text || *skip_spaces(end) ? -EINVAL : 0;
}

static const struct kernel_param_ops in_bytes = {.set = parse_bytes, .get = param_get_ullong};

module_param_cb(size, &in_bytes, &size, 0444);
MODULE_PARM_DESC(size, "of the trace, from 4M to 1G (default 16M, or 256K for each CPU)");
/* Firmware's memory is reserved too, so a kernel that is locked down must refuse an address. */
__module_param_call(MODULE_PARAM_PREFIX, address, &in_bytes, &address, 0400, -1,
                    KERNEL_PARAM_FL_HWPARAM);
MODULE_PARM_DESC(address, "of reserved RAM to keep the trace in, so that it outlives a reboot");

static int on_panic(struct notifier_block *notifier, unsigned long unused, void *cause)
{
    WAKE_INFO("kernel panic: %s", (const char *)cause);
    trace_memory_flush();
    return NOTIFY_DONE;
}

static struct notifier_block panic_notifier = {.notifier_call = on_panic};

/* A reader takes the loss of its file for the end, so by then the trace must be complete. */
static void stop_recording(void)
{
    probe_stop();
    sites_remove(NULL);
    trace_memory_end();
    files_stop();
    printed_stop();
    lanes_stop();
    trace_memory_stop();
}

static int __init wakelog_start(void)
{
    if (address && !size) {
        pr_err("wakelog: address needs size, which is that of the reserved RAM\n");
        return -EINVAL;
    }
    if (!size)
        size = clamp_t(size_t, (size_t)num_present_cpus() * SZ_256K, SZ_16M, SZ_1G);
    int error = descriptors_start();
    if (!error)
        error = trace_memory_start(address, size);
    if (error)
        return error;
    probe_start();
    error = lanes_start();
    if (!error)
        error = printed_start();
    if (!error)
        error = switches_start();
    if (!error && (error = files_start()))
        switches_stop();
    if (error)
        stop_recording();
    else
        atomic_notifier_chain_register(&panic_notifier_list, &panic_notifier);
    return error;
}

static void __exit wakelog_stop(void)
{
    atomic_notifier_chain_unregister(&panic_notifier_list, &panic_notifier);
    switches_stop();
    stop_recording();
}

module_init(wakelog_start);
module_exit(wakelog_stop);
MODULE_DESCRIPTION("Records debug statements for wakelog");
MODULE_LICENSE("Dual MIT/GPL");
