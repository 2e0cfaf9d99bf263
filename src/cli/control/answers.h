/* Puts a diagnosis into words. */
#ifndef WAKE_CLI_CONTROL_ANSWERS_H
#define WAKE_CLI_CONTROL_ANSWERS_H

#include "cli/control/advice.h"
#include "cli/control/diagnosis.h"

/* One answer for each reason: what it is, its sites, and last the command that changes it. */
void print_answers(const struct advice *advice, const struct diagnosis *diagnosis,
                   const struct wake_rules *selector, const char *selector_text);

#endif
