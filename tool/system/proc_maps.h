/* The lines of /proc/PID/maps, which only Linux has. */
#ifndef WAKE_TOOL_SYSTEM_PROC_MAPS_H
#define WAKE_TOOL_SYSTEM_PROC_MAPS_H

#include <stdint.h>

struct maps_line {
    uint64_t start, end, offset, device, inode;
    char range[40];   /* its name in /proc/PID/map_files */
    char access[5];   /* as "r-xp" */
    const char *path; /* may be "" or "[vdso]", or end in " (deleted)" */
};

/* In the order of their addresses. A line lasts until `visit` returns. 0 or an errno. */
int proc_maps_each(uint32_t pid, void (*visit)(void *context, const struct maps_line *line),
                   void *context);

#endif
