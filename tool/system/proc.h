/* What the system tells of a process. */
#ifndef WAKE_TOOL_SYSTEM_PROC_H
#define WAKE_TOOL_SYSTEM_PROC_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

/* Calls `visit` with each pid until it gives true, and returns whether it did. */
bool proc_find(bool (*visit)(void *context, uint32_t pid), void *context);

/* A zombie does. */
bool proc_exists(uint32_t pid);
/* A zombie is not. One that /proc hides may be. */
bool proc_is_alive(uint32_t pid);
/* Whether it is alive, and began less than `ms` ago. */
bool proc_is_younger(uint32_t pid, unsigned ms);
/* Whether it runs this very command, which maps traces too. */
bool proc_is_wakelog(uint32_t pid);
/* As wake_own_session gives it. False if the process is not alive. */
bool proc_session(uint32_t pid, uint32_t *session);
bool proc_executable(uint32_t pid, char path[PATH_MAX]);
/* What its descriptor 1 or 2 leads to. */
bool proc_stream_file(uint32_t pid, int fd, char path[PATH_MAX]);
/* Whether this open file is one of /proc. */
bool proc_holds_file(int fd);

/* Only Linux has the rest. */

/* Writes "/proc/PID/NAME" into `path`, and returns it. PID may be one of its threads. */
const char *proc_path(uint32_t pid, const char *name, char path[PATH_MAX]);
/* Reads a link such as "exe" or "fd/2". */
bool proc_read_link(uint32_t pid, const char *name, char target[PATH_MAX]);

/* Whether all its threads have ended, and it waits to be collected. */
bool proc_is_zombie(uint32_t pid);
/* 0 if that is not known. */
uint32_t proc_parent(uint32_t pid);
/* Of a zombie, as from wait. False once its parent has collected it. */
bool proc_exit_status(uint32_t pid, int *status);

#endif
