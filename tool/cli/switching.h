/* One change to several targets: checked on all of them before it is made on any. */
#ifndef WAKE_TOOL_CLI_SWITCHING_H
#define WAKE_TOOL_CLI_SWITCHING_H

#include "tool/cli/command.h"
#include "tool/targets/resolve.h"

struct switching {
    struct change change;
    const char *typed; /* the target as the user named it, or NULL */
    bool dry_run, pending;
};

/* Says what it did, or which sites came nearest. */
enum status switch_targets(const struct targets *targets, const struct switching *switching);

/* Appends the operands from `first` on, with spaces between: quoting a rule is optional. */
void join_operands(struct wake_buffer *text, const struct arguments *arguments, size_t first);

#endif
