/*
 * A site that is to record has its jump label turned on, so its code calls one of dynamic debug's
 * four functions. ftrace cannot attach to those, but a kprobe can send the call here instead.
 */
#define pr_fmt(format) KBUILD_MODNAME ": " format

#include "kernel/probe.h"

#include <linux/kprobes.h>
#include <linux/netdevice.h>
#include <rdma/ib_verbs.h>

#include "kernel/call_check.h"
#include "kernel/lanes.h"
#include "kernel/nested_probe.h"
#include "kernel/printed.h"
#include "kernel/sites.h"

#if defined(CONFIG_X86_64) && defined(CONFIG_JUMP_LABEL) && defined(CONFIG_KPROBES)
enum caller { BY_PR_DEBUG, BY_DEV_DBG, BY_NETDEV_DBG, BY_IBDEV_DBG, CALLERS };

/* The probe knows this string by its address, and lets the call go on to print. */
static const char pass_through[] = "%pV";
static struct kprobe probes[CALLERS];
static size_t probe_count;
static struct _ddebug *tested_descriptor;
static unsigned test_traps, test_calls;

/* These three put before the message what dynamic debug does. */

static uint64_t *capture_of_device(uint64_t *to, const struct device *device,
                                   struct va_format *message)
{
    if (!device)
        return capture_text(to, "(NULL device *): %pV", message);
    return capture_text(to, "%s %s: %pV", dev_driver_string(device), dev_name(device), message);
}

static uint64_t *capture_of_netdev(uint64_t *to, const struct net_device *device,
                                   struct va_format *message)
{
    if (!device)
        return capture_text(to, "(NULL net_device): %pV", message);
    const struct device *parent = device->dev.parent;
    if (!parent)
        return capture_text(to, "%s%s: %pV", netdev_name(device), netdev_reg_state(device),
                            message);
    return capture_text(to, "%s %s %s%s: %pV", dev_driver_string(parent), dev_name(parent),
                        netdev_name(device), netdev_reg_state(device), message);
}

static uint64_t *capture_of_ibdev(uint64_t *to, const struct ib_device *device,
                                  struct va_format *message)
{
    if (!device)
        return capture_text(to, "(NULL ib_device): %pV", message);
    const struct device *parent = device->dev.parent;
    if (!parent)
        return capture_text(to, "%s: %pV", dev_name(&device->dev), message);
    return capture_text(to, "%s %s %s: %pV", dev_driver_string(parent), dev_name(parent),
                        dev_name(&device->dev), message);
}

/* With `is_printed`, returns the note for its line, if it was recorded. */
static struct kernel_printed_line *record_call(struct kernel_site *site, enum caller caller,
                                               const void *device, struct va_format *message,
                                               bool is_printed)
{
    struct lane *lane = lane_open(site_next_worth(site), CAPTURE_TEXT_WORDS);
    if (!lane)
        return NULL;
    uint64_t *text = lane_payload(lane), *to = text;
    if (caller == BY_DEV_DBG)
        to = capture_of_device(to, device, message);
    else if (caller == BY_NETDEV_DBG)
        to = capture_of_netdev(to, device, message);
    else if (caller == BY_IBDEV_DBG)
        to = capture_of_ibdev(to, device, message);
    else
        to = capture_text(to, "%pV", message);
    struct kernel_printed_line *line =
        is_printed ? printed_line_begin((char *)(text + 1), capture_text_length(text)) : NULL;
    lane_close(lane, site->id, to);
    return line;
}

static void print_call(struct _ddebug *descriptor, enum caller caller, const void *device,
                       struct va_format *message)
{
    if (caller == BY_PR_DEBUG)
        __dynamic_pr_debug(descriptor, pass_through, message);
    else if (caller == BY_DEV_DBG)
        __dynamic_dev_dbg(descriptor, device, pass_through, message);
    else if (caller == BY_NETDEV_DBG && IS_ENABLED(CONFIG_NET))
        __dynamic_netdev_dbg(descriptor, device, pass_through, message);
    else if (caller == BY_IBDEV_DBG && IS_ENABLED(CONFIG_INFINIBAND))
        __dynamic_ibdev_dbg(descriptor, device, pass_through, message);
}

/* It never sleeps, so that unloading can wait for it. */
static void serve_call(struct _ddebug *descriptor, enum caller caller, const void *device,
                       struct va_format *message)
{
    preempt_disable();
    struct kernel_site *site = site_find(descriptor);
    unsigned flags = site ? READ_ONCE(site->flags) : 0;
    if (descriptor == tested_descriptor)
        test_calls++;
    if (site && site_admits(site, flags)) {
        bool is_printed = descriptor->flags & _DPRINTK_FLAGS_PRINT;
        struct kernel_printed_line *line =
            flags & WAKE_FLAG_RECORD ? record_call(site, caller, device, message, is_printed)
                                     : NULL;
        if (is_printed)
            print_call(descriptor, caller, device, message);
        if (line)
            printed_line_end(line);
    }
    preempt_enable();
}

#define SERVE_CALL(caller, device)                                                   \
    va_list arguments;                                                               \
    va_start(arguments, format);                                                     \
    serve_call(descriptor, caller, device, &(struct va_format){format, &arguments}); \
    va_end(arguments)

static void our_pr_debug(struct _ddebug *descriptor, const char *format, ...)
{
    SERVE_CALL(BY_PR_DEBUG, NULL);
}

static void our_dev_dbg(struct _ddebug *descriptor, const void *device, const char *format, ...)
{
    SERVE_CALL(BY_DEV_DBG, device);
}

static void our_netdev_dbg(struct _ddebug *descriptor, const void *device, const char *format, ...)
{
    SERVE_CALL(BY_NETDEV_DBG, device);
}

static void our_ibdev_dbg(struct _ddebug *descriptor, const void *device, const char *format, ...)
{
    SERVE_CALL(BY_IBDEV_DBG, device);
}

static const struct {
    const char *symbol;
    void *ours;
    bool exists;
} callers[CALLERS] = {
    {"__dynamic_pr_debug", our_pr_debug, true},
    {"__dynamic_dev_dbg", our_dev_dbg, true},
    {"__dynamic_netdev_dbg", our_netdev_dbg, IS_ENABLED(CONFIG_NET)},
    {"__dynamic_ibdev_dbg", our_ibdev_dbg, IS_ENABLED(CONFIG_INFINIBAND)},
};

static noinline struct _ddebug *run_test_site(void)
{
    DEFINE_DYNAMIC_DEBUG_METADATA(descriptor, "testing the probe\n");
    if (DYNAMIC_DEBUG_BRANCH(descriptor))
        __dynamic_pr_debug(&descriptor, pr_fmt("testing the probe\n"));
    return &descriptor;
}

/* `probe` is ours, or another of the same address. */
static int divert(struct kprobe *probe, struct pt_regs *registers)
{
    enum caller caller = BY_PR_DEBUG;
    while (caller + 1 < CALLERS && probes[caller].addr != probe->addr)
        caller++;
    const void *descriptor = (void *)regs_get_kernel_argument(registers, 0);
    const void *format = (void *)regs_get_kernel_argument(registers, caller == BY_PR_DEBUG ? 1 : 2);
    const struct kernel_site *site = site_find(descriptor);
    bool is_ours = site ? site->was_keyed || READ_ONCE(site->flags) & WAKE_FLAG_ASK
                        : descriptor == tested_descriptor;
    if (!is_ours || format == pass_through)
        return 0;
    if (descriptor == tested_descriptor && !test_traps++)
        run_test_site(); /* as an NMI might */
    instruction_pointer_set(registers, (unsigned long)callers[caller].ours);
    return 1;
}
NOKPROBE_SYMBOL(divert);

/* A probe with no such handler may become a jump, which ignores a new instruction pointer. */
static void stay_a_trap(struct kprobe *probe, struct pt_regs *registers, unsigned long flags)
{
}

static int register_probes(void)
{
    for (; probe_count < CALLERS; probe_count++) {
        probes[probe_count] = (struct kprobe){.symbol_name = callers[probe_count].symbol,
                                              .pre_handler = divert,
                                              .post_handler = stay_a_trap};
        if (!callers[probe_count].exists)
            continue;
        int error = register_kprobe(&probes[probe_count]);
        if (error)
            return error;
        nested_probe_start(&probes[probe_count]);
    }
    return 0;
}

static bool passes_test(void)
{
    tested_descriptor = run_test_site();
    static_branch_enable(&tested_descriptor->key.dd_key_false);
    run_test_site();
    static_branch_disable(&tested_descriptor->key.dd_key_false);
    calls_can_be_diverted = test_calls > 0;
    return call_check(tested_descriptor) == KERNEL_CAN_RECORD;
}

void probe_start(void)
{
    int error = register_probes();
    calls_can_be_diverted = !error && passes_test();
    if (error)
        pr_warn("pr_debug cannot be recorded: no kprobe on %s: %pe\n", callers[probe_count].symbol,
                ERR_PTR(error));
    else if (!calls_can_be_diverted)
        pr_warn("pr_debug cannot be recorded: a test call was not diverted\n");
    else if (test_calls < 2)
        pr_warn("a pr_debug that interrupts a kprobe's handler will be printed, not recorded\n");
}

/* A task may be anywhere between a site's jump label and the end of serve_call. */
static void await_calls(void)
{
    synchronize_rcu_tasks();
    synchronize_rcu();
}

void probe_stop(void)
{
    await_calls();
    for (size_t i = 0; i < probe_count; i++)
        nested_probe_stop(&probes[i]);
    while (probe_count--)
        if (callers[probe_count].exists)
            unregister_kprobe(&probes[probe_count]);
    await_calls();
}
#else
void probe_start(void)
{
    pr_info("pr_debug cannot be recorded: that needs x86-64, kprobes and jump labels\n");
}

void probe_stop(void)
{
}
#endif
