/* One run of the recorder, from its first trace to the end of the archive. */
#ifndef WAKE_TOOL_RECORDER_SESSION_H
#define WAKE_TOOL_RECORDER_SESSION_H

#include "tool/recorder/trigger.h"

struct record_options {
    struct archive_options archive;
    bool wait;                      /* a program that runs already waits for the recorder too */
    struct trigger_options trigger; /* unless its functions are NULL */
};

/* Each returns the command's exit status. */
int record_command_line(const struct record_options *options, char *const *words);
int record_running(const struct record_options *options, const char *target);

#endif
