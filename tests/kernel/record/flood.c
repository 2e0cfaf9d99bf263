/* Records from a task, a softirq, an interrupt and an NMI at once, on every CPU. */
#include <asm/apic.h>
#include <asm/nmi.h>
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/kprobes.h>
#include <linux/workqueue.h>

#include "recorded.h"

static atomic_t calls, nmis_due;
static unsigned long flood_end;

/* The second number lets a reader see a torn record. */
static void record_both_ways(const char *context)
{
    unsigned number = atomic_add_return(2, &calls);
    WAKE_DEBUG("flood %s %u %u", context, number, number * 3);
    pr_debug("flood %s %u %u\n", context, number + 1, (number + 1) * 3);
}

static int on_nmi(unsigned type, struct pt_regs *registers)
{
    if (atomic_dec_if_positive(&nmis_due) >= 0)
        record_both_ways("nmi");
    return NMI_HANDLED;
}

static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
    record_both_ways(in_hardirq() ? "irq" : "softirq");
    atomic_inc(&nmis_due);
    if (in_hardirq())
        apic->send_IPI_mask(cpu_online_mask, NMI_VECTOR);
    hrtimer_forward_now(timer, 2 * NSEC_PER_MSEC);
    return HRTIMER_RESTART;
}

static void flood_one_cpu(struct work_struct *work)
{
    static const enum hrtimer_mode modes[] = {HRTIMER_MODE_REL_HARD, HRTIMER_MODE_REL_SOFT};
    struct hrtimer timers[ARRAY_SIZE(modes)];
    for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
        hrtimer_init_on_stack(&timers[i], CLOCK_MONOTONIC, modes[i]);
        timers[i].function = on_timer;
        hrtimer_start(&timers[i], NSEC_PER_MSEC, modes[i]);
    }
    while (time_before(jiffies, flood_end)) {
        record_both_ways("task");
        udelay(100);
        cond_resched();
    }
    for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
        hrtimer_cancel(&timers[i]);
        destroy_hrtimer_on_stack(&timers[i]);
    }
}

static int on_probe(struct kprobe *probe, struct pt_regs *registers)
{
    pr_debug("inside a kprobe\n");
    return 0;
}

/* As when an interrupt comes during a handler of bpftrace. Linux then skips other handlers. */
ACTION(nested)
{
    struct kprobe probe = {.symbol_name = "msleep_interruptible", .pre_handler = on_probe};
    if (register_kprobe(&probe))
        return;
    for (int i = 0; i < number; i++)
        msleep_interruptible(0);
    unregister_kprobe(&probe);
}

/* For that many milliseconds. */
ACTION(flood)
{
    static struct work_struct works[8];
    atomic_set(&calls, 0);
    flood_end = jiffies + msecs_to_jiffies(number);
    register_nmi_handler(NMI_LOCAL, on_nmi, 0, "recorded");
    for (int cpu = 0; cpu < ARRAY_SIZE(works); cpu++) {
        INIT_WORK(&works[cpu], flood_one_cpu);
        if (cpu < nr_cpu_ids && cpu_online(cpu))
            queue_work_on(cpu, system_long_wq, &works[cpu]);
    }
    for (int cpu = 0; cpu < ARRAY_SIZE(works); cpu++)
        flush_work(&works[cpu]);
    msleep(50);
    unregister_nmi_handler(NMI_LOCAL, "recorded");
    pr_info("flood: %d calls\n", atomic_read(&calls));
}
