/* Reads a run's records and stacks, and draws the findings from them. */
#ifndef WAKE_TOOL_COMMANDS_POSTMORTEM_GATHER_H
#define WAKE_TOOL_COMMANDS_POSTMORTEM_GATHER_H

#include "tool/commands/postmortem/findings.h"

/* The caller has filled in the settings and the targets. */
enum status postmortem_gather(struct postmortem *postmortem);
void postmortem_free(struct postmortem *postmortem);

#endif
