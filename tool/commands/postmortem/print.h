/* The report as text: a head about the run, then its threads, then what to try next. */
#ifndef WAKE_TOOL_COMMANDS_POSTMORTEM_PRINT_H
#define WAKE_TOOL_COMMANDS_POSTMORTEM_PRINT_H

#include "tool/commands/postmortem/findings.h"

void print_head(const struct postmortem *postmortem);
void print_threads(const struct postmortem *postmortem);
void print_next_steps(const struct postmortem *postmortem);

/* The same as one line of JSON. */
void print_json(const struct postmortem *postmortem);

#endif
