/*
 * Linux skips a kprobe's handler while another one runs on that CPU, be it ours or that of a tool
 * such as bpftrace. An interrupt or NMI can come then, and its pr_debug would reach the log.
 */
#ifndef WAKE_KERNEL_NESTED_PROBE_H
#define WAKE_KERNEL_NESTED_PROBE_H

#include <linux/kprobes.h>

/* Has the pre_handler run for such hits too, where it can. All probes must share one handler. */
void nested_probe_start(struct kprobe *probe);
/* Call it before the probe is unregistered, as another probe may keep the trap in place. */
void nested_probe_stop(struct kprobe *probe);

#endif
