/* The options that say where to look for the files that ran. */
#ifndef WAKE_TOOL_CLI_BINARY_OPTIONS_H
#define WAKE_TOOL_CLI_BINARY_OPTIONS_H

#include "tool/base/report.h"
#include "tool/cli/command.h"
#include "tool/unwind/binary.h"

/* For a command's table of options. */
// clang-format off
#define BINARY_OPTIONS                                                               \
    {"binary", 0, "PATH", "where the files that ran, or their debug files, are now"}, \
    {"debuginfod", 0, NULL, "ask the servers in DEBUGINFOD_URLS for missing files"}
// clang-format on

/* Reports its own error. */
enum status binary_options_parse(struct binary_search *search, const struct arguments *arguments);

#endif
