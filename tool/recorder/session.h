/* One run of the recorder, from its first trace to the end of the archive. */
#ifndef WAKE_TOOL_RECORDER_SESSION_H
#define WAKE_TOOL_RECORDER_SESSION_H

#include "tool/archive/output.h"

/* Each returns the command's exit status. */
int record_command_line(const struct archive_options *options, char *const *words);
int record_running(const struct archive_options *options, const char *target);

#endif
