/* Finding the folder of a run's traces again, after the program may have called chroot. */
#ifndef WAKE_RUNTIME_START_RUN_FOLDER_H
#define WAKE_RUNTIME_START_RUN_FOLDER_H

#include "lib/os/new_file.h"
#include "lib/runtime/state/runtime.h"

/* The folder in which `file` is being made. */
void wake_run_folder_remember(struct wake_trace_folder *folder, const struct wake_new_file *file,
                              bool may_lose_path);
/* As wake_new_file_begin. Close `file` whatever the result. */
int wake_run_folder_open(const struct wake_trace_folder *folder, struct wake_new_file *file);

#endif
