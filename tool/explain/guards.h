/* Guesses which closed WAKE_ENABLED keeps a site from running. No binary says what one encloses. */
#ifndef WAKE_TOOL_EXPLAIN_GUARDS_H
#define WAKE_TOOL_EXPLAIN_GUARDS_H

#include "tool/model/target.h"

/* Either may be NULL. */
struct guard_guess {
    const struct site *before;    /* the last one ahead of the site in its function */
    const struct site *in_caller; /* one elsewhere in its file, which may guard a call */
};

/* Start with `list` alone, which is ordered by file and line. */
struct guard_walk {
    const struct site_list *list;
    size_t file_end, seen;
    const struct site *in_file, *latest;
};

/* Call it for each index of the list in turn. */
struct guard_guess guard_walk_step(struct guard_walk *walk, size_t index);

#endif
