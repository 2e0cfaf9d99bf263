/* The names and the sites that come nearest to a rule which matched none. */
#ifndef WAKE_TOOL_EXPLAIN_SUGGESTIONS_H
#define WAKE_TOOL_EXPLAIN_SUGGESTIONS_H

#include <stdio.h>

#include "tool/model/target.h"

enum name_field { NAME_MODULE, NAME_FILE, NAME_FUNC, NAME_CLASS, NAME_FIELDS };
enum { SUGGESTED_SITES_MAX = 5 };

struct near_site {
    const struct site *site;
    uint64_t distance;
};

struct suggestions {
    const struct wake_rules *rules;
    const struct wake_rule *rule;
    const struct site_list *list;
    struct wake_selector numbers;   /* the rule without its names, format and lines */
    bool is_unknown[NAME_FIELDS];   /* no site at all has the name that was typed */
    const char *meant[NAME_FIELDS]; /* an existing name that is close to it, or NULL */
    struct near_site sites[SUGGESTED_SITES_MAX];
    size_t count;
    bool lacks_a_name; /* some name is unknown */
    bool is_misspelt;  /* and each such name is close to one that exists */
    bool is_plausible; /* the first of `sites` may well be what was meant */
};

void suggestions_find(struct suggestions *suggestions, const struct wake_rules *rules,
                      const struct wake_rule *rule, const struct site_list *list);
void suggestions_print(FILE *out, const struct suggestions *suggestions);
/* Appends the selector that was probably meant, and a space. Only if `is_plausible`. */
void suggestions_add_selector(struct wake_buffer *out, const struct suggestions *suggestions);

bool rule_applies_to_any(const struct wake_rules *rules, const struct wake_rule *rule,
                         const struct site_list *list);

#endif
