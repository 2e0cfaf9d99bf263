/*
 * The running kernel as a target: dynamic debug for its sites, /dev/kmsg for its events. With
 * wakelog.ko, the module's trace has the sites, and the log is a second source of events.
 */
#ifndef WAKE_TOOL_SOURCES_KERNEL_KERNEL_H
#define WAKE_TOOL_SOURCES_KERNEL_KERNEL_H

#include <stdio.h>

#include "tool/model/target.h"

/* Touches nothing: each job opens what it needs, and reports why it cannot. */
enum status kernel_open(struct target **target);
/* The log alone, to follow the module's trace in a set of targets. */
struct target *kernel_open_log(const struct target *trace);
/* Only of what kernel_open gives. */
bool target_is_kernel(const struct target *target);

/*
 * Refuses, with the reason, what `change` would refuse; writes nothing. For --dry-run, and for
 * --pending, which a kernel cannot do.
 */
enum status kernel_check_change(struct target *target, const struct change *change, bool pending);

/* Refuses a flag that this kernel lacks. */
enum status kernel_check_flags(const struct wake_rules *batch);

/* Whether wakelog.ko is loaded, and this user may open its trace. */
bool kernel_has_trace(void);
/* Why the module's trace is not there for this user, and what to do about it. */
const char *kernel_why_no_module(void);

/* As far as this user can read the control file, or write it. Neither prints. */
bool kernel_has_module(const char *module);
bool kernel_is_writable(void);

/* Answers for `why`. Each ends with what fixes it. */

/* If the control file cannot be read, says why and returns true. Warns if it is read-only. */
bool kernel_why_unreadable(FILE *out);
/* For a selector that matched nothing: true if its module is missing or has no sites. */
bool kernel_why_no_sites(FILE *out, const struct wake_rules *selector);
/* Whether the rule names a module, spelt as the kernel would, that is not loaded. */
bool kernel_lacks_module(const struct wake_rules *rules, const struct wake_rule *rule);
/* For a site that has `p`: where its lines go, and whether the console's level hides them. */
void kernel_why_printed(FILE *out, const struct site *site);

#endif
