/* Sums up notices of loss that come thick and fast, so that the records between stay readable. */
#ifndef WAKE_TOOL_COMMANDS_SHOW_LOSSES_H
#define WAKE_TOOL_COMMANDS_SHOW_LOSSES_H

#include "tool/model/event.h"

/* All zero holds none. */
struct losses {
    struct event sum; /* its count is 0 if none is held */
    uint64_t records; /* that have been shown; the caller counts them */
    uint64_t paid_until;
};

void losses_add(struct losses *losses, const struct event *loss);
/* Whether the sum has earned a line before the next record. */
bool losses_are_due(const struct losses *losses);
/* The sum, which is then no longer held. */
struct event losses_take(struct losses *losses);

#endif
