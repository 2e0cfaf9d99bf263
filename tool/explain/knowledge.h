/* What each kind of target can tell of its sites, and what it cannot. */
#ifndef WAKE_TOOL_EXPLAIN_KNOWLEDGE_H
#define WAKE_TOOL_EXPLAIN_KNOWLEDGE_H

#include "tool/explain/fix_commands.h"

enum knowledge {
    KNOWS_KERNEL,   /* a kernel or its control file, which has answers of its own */
    KNOWS_FLAGS,    /* a saved list of a program's sites */
    KNOWS_DEFAULTS, /* an executable or library */
    KNOWS_RUN,      /* an archive: flags, outputs, and what was reached */
    KNOWS_RULES,    /* a trace or a core: all that, and the rules */
};

enum knowledge target_knowledge(const struct target *target);

/* Adds to an answer what the target cannot tell, if that could change the answer. */
void tell_blind_spot(const struct fix_context *fix, bool has_unknown_rule);

/* Says so if the selector asks for a level that sites lack. True if no site has one. */
bool tell_unknown_levels(const struct fix_context *fix, const struct wake_rules *selector);

#endif
