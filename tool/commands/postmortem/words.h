/* Phrases that several parts of the report use. */
#ifndef WAKE_TOOL_COMMANDS_POSTMORTEM_WORDS_H
#define WAKE_TOOL_COMMANDS_POSTMORTEM_WORDS_H

#include "tool/commands/postmortem/findings.h"

enum { PHRASE_SIZE = 512 };

/* Each returns `text`. */
const char *time_text(uint64_t ns, char text[PHRASE_SIZE]);
/* How the run ended. */
const char *ending_text(const struct postmortem *postmortem, char text[PHRASE_SIZE]);
/* As "waits for mutex table_lock at 0x4040, which thread 12 holds". */
const char *wait_text(const struct thread_state *state, char text[PHRASE_SIZE]);

#endif
