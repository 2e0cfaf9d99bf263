/* The records that mention an address which a crashed thread had in hand: often its last use. */
#ifndef WAKE_TOOL_COMMANDS_POSTMORTEM_CLUES_H
#define WAKE_TOOL_COMMANDS_POSTMORTEM_CLUES_H

#include "tool/commands/postmortem/findings.h"

/* Reads the targets again, if any thread has crashed. The threads must be in order. */
void find_clues(struct postmortem *postmortem);

#endif
