/*
 * Finds the rules that may apply to a site without trying them all, so that a large file of rules
 * and a large program do not multiply. Private to this folder.
 */
#ifndef WAKE_RULES_INDEX_H
#define WAKE_RULES_INDEX_H

#include "lib/rules/keywords.h"

enum { WAKE_CANDIDATE_CHAINS_MAX = 32 };

/* Rules are numbered from 1 here, and 0 ends a chain. */
struct wake_candidates {
    const struct wake_rule *next, *end; /* a run to try one by one, before the chains */
    const struct wake_rule *rules;
    const uint32_t *links;
    size_t chain_count;
    uint32_t chains[WAKE_CANDIDATE_CHAINS_MAX];
};

/*
 * Call one after every change of the list. A short list, or one with no memory for it, gets none.
 */
void wake_rules_reindex(struct wake_rules *rules);
/* For a list that has only grown. It costs no more than the new rules do, on average. */
void wake_rules_extend_index(struct wake_rules *rules);

void wake_find_candidates(struct wake_candidates *candidates, const struct wake_rules *rules,
                          const struct wake_site_info *site);
/* Fills the run again from the chains. False at the end. */
bool wake_refill_candidates(struct wake_candidates *candidates);

/* In the order of the list; NULL at the end. */
static inline const struct wake_rule *wake_next_candidate(struct wake_candidates *candidates)
{
    if (candidates->next == candidates->end && !wake_refill_candidates(candidates))
        return NULL;
    return candidates->next++;
}

#endif
