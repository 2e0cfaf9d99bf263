/*
 * `record --all`. One process for each user reads that user's traces, with only that user's rights.
 * The first process opens no trace: it starts those followers, and starts one again if it dies.
 */
#ifndef WAKE_TOOL_COLLECTOR_COLLECTOR_H
#define WAKE_TOOL_COLLECTOR_COLLECTOR_H

#include "tool/archive/output.h"

/* `options->path` is the folder. Returns the command's exit status. */
int collect_all_programs(const struct archive_options *options);

#endif
