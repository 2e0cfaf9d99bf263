/*
 * The `if` of a rule. One parser and one test serve the program, which decides what to record, and
 * the command, which decides what to read back.
 */
#ifndef WAKE_RULES_CONDITION_H
#define WAKE_RULES_CONDITION_H

#include "lib/printf/line.h"
#include "lib/rules/words.h"

/* What a condition tests. */
enum wake_left_side {
    WAKE_LEFT_NONE, /* of a stored condition that is damaged: it never holds */
    WAKE_LEFT_TAG,
    WAKE_LEFT_THREAD,
    WAKE_LEFT_PID,
    WAKE_LEFT_TID,
    WAKE_LEFT_ARGUMENT,
    WAKE_LEFT_ANY,
};

/* The outcomes of a comparison that it accepts. */
enum wake_relation {
    WAKE_IF_LESS = 1 << 0,
    WAKE_IF_EQUAL = 1 << 1,
    WAKE_IF_GREATER = 1 << 2,
    WAKE_IF_UNORDERED = 1 << 3, /* two texts that differ, a NaN, or a text and a number */
    WAKE_IF_COMMON_BIT = 1 << 4,
};

/* An integer has `bits`, in two's complement if it is negative. Every number has `real`. */
struct wake_number {
    bool is_number, is_integer, is_negative;
    uint64_t bits;
    double real;
};

/* Its spans lie in the text that it was parsed from. */
struct wake_condition {
    enum wake_left_side left;
    unsigned relation;
    unsigned argument; /* from 1 */
    struct wake_span key, text;
    struct wake_number number; /* if `text` spells one */
};

struct wake_condition_fault {
    const char *problem, *remedy;
    struct wake_span word;
};

/* Takes one condition, such as conn==813, off the front of `rest`. */
bool wake_take_condition(struct wake_span *rest, struct wake_condition *condition,
                         struct wake_condition_fault *fault);
/* Takes the next of a rule's stored conditions, which read "if A if B". False at their end. */
bool wake_next_condition(struct wake_span *rest, struct wake_condition *condition);

static inline bool wake_condition_needs_arguments(const struct wake_condition *condition)
{
    return condition->left >= WAKE_LEFT_ARGUMENT;
}

/* Reads the site and the payload of `call` only if the condition needs arguments. */
bool wake_condition_holds(const struct wake_condition *condition, const struct wake_entry *call);
/* False if the site lacks an argument that these stored conditions ask about. */
bool wake_conditions_fit_site(const char *conditions, const struct wake_site_info *site);

#endif
