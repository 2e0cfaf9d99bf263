/* Records the calls of pr_debug, dev_dbg and their kin, in code that knows nothing of wakelog. */
#ifndef WAKE_KERNEL_PROBE_H
#define WAKE_KERNEL_PROBE_H

/* If the mechanism fails its test, says why in the log. Such sites are then refused `r`. */
void probe_start(void);
/* Call it once no site records. */
void probe_stop(void);

#endif
