/* Where the running kernel keeps its control file, and why it cannot be had. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_CONTROL_PATH_H
#define WAKE_TOOL_SOURCES_KERNEL_CONTROL_PATH_H

#include "tool/base/report.h"

/* Opens it with O_RDONLY or O_WRONLY. Returns a descriptor, or a negative errno. */
int kernel_control_open(int mode);
/* Whether that would work: 0 or an errno. */
int kernel_control_try(int mode);
/* The cause of such an errno, and on further lines what mends it. */
const char *kernel_control_explain(int error);
/* Reports that. */
enum status kernel_control_refuse(int error);

#endif
