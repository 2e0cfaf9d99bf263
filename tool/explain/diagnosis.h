/* Finds the reason why each site that a selector matches is silent. */
#ifndef WAKE_TOOL_EXPLAIN_DIAGNOSIS_H
#define WAKE_TOOL_EXPLAIN_DIAGNOSIS_H

#include "tool/model/target.h"

/* Where several hold, the first counts. */
enum cause {
    CAUSE_UNLOADED,
    CAUSE_PRIVATE_SWITCH,
    CAUSE_CONDITIONAL,
    CAUSE_OFF,
    CAUSE_GUARDED,
    CAUSE_LIMITED,
    CAUSE_UNREACHED,
    CAUSE_NOT_PRINTED,
    CAUSE_UNREACHED_SINCE, /* it ran, but only before it was told to print */
    CAUSE_OPEN_GUARD,
    CAUSE_FILTERED, /* it prints, but no output takes its level */
    CAUSE_PRINTS,
};

struct finding {
    const struct site *site;
    size_t order; /* in the target's list */
    enum cause cause;
    const struct wake_rule *rule; /* the one that is to blame, or NULL for the defaults */
    const struct site *guard;     /* a WAKE_ENABLED that is off and may stand before it, or NULL */
    bool has_unknown_rule;        /* a rule is to blame, but the target does not keep rules */
    uint64_t last_record_ns;
};

/* All zero is an empty one. Findings with the same cause, rule and guard stand together. */
struct diagnosis {
    struct wake_rules rules; /* those that the target remembers */
    struct finding *findings;
    size_t count, capacity;
};

#define SCOPED_DIAGNOSIS __attribute__((cleanup(diagnosis_free))) struct diagnosis
void diagnose(struct diagnosis *diagnosis, struct target *target, const struct site_list *sites,
              const struct wake_rules *selector);
void diagnosis_free(struct diagnosis *diagnosis);

bool findings_agree(const struct finding *a, const struct finding *b);

#endif
