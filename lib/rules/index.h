/*
 * Finds the rules that may apply to a site without trying them all, so that a large file of rules
 * and a large program do not multiply. Private to this folder.
 */
#ifndef WAKE_RULES_INDEX_H
#define WAKE_RULES_INDEX_H

#include "lib/rules/keywords.h"

struct wake_candidates {
    const struct wake_rules *rules;
    const uint32_t *links;            /* NULL for a list without an index */
    uint32_t next[WAKE_KEYWORDS + 1]; /* in each chain */
    size_t chains;
};

/* Call it after every change of the list. A short list, or one with no memory for it, gets none. */
void wake_rules_reindex(struct wake_rules *rules);

struct wake_candidates wake_candidates_of(const struct wake_rules *rules,
                                          const struct wake_site_info *site);
/* In the order of the list; NULL at the end. */
const struct wake_rule *wake_next_candidate(struct wake_candidates *candidates);

#endif
