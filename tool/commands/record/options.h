/* The options of `record`, checked before anything is run or written. */
#ifndef WAKE_TOOL_COMMANDS_RECORD_OPTIONS_H
#define WAKE_TOOL_COMMANDS_RECORD_OPTIONS_H

#include "tool/cli/event_filter.h"
#include "tool/recorder/session.h"

/* Both start all zero. `filter` gets the selector of --on, and must outlast `options`. */
enum status record_options_parse(struct record_options *options, struct event_filter *filter,
                                 const struct arguments *arguments);

#endif
