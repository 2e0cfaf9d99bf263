/* Pieces of the answers that `set` and `why` give: lines of sites, and commands to paste. */
#ifndef WAKE_TOOL_EXPLAIN_FIX_COMMANDS_H
#define WAKE_TOOL_EXPLAIN_FIX_COMMANDS_H

#include <stdio.h>

#include "lib/rules/keywords.h"
#include "tool/model/target.h"
#include "tool/system/shell.h"

struct fix_context {
    FILE *out;
    struct target *target;
    struct site_list sites;
    char word[64];     /* names this one target, where `typed` names several */
    const char *typed; /* the target as the user named it, or NULL */
};

/* `typed` may be NULL. Fails if the target has no sites to give. */
enum status fix_context_start(struct fix_context *fix, FILE *out, struct target *target,
                              const char *typed);
/* The target as a word for a suggested command. */
const char *fix_context_word(const struct fix_context *fix);

/* Whether these are a kernel's sites, live or saved. */
bool target_has_kernel_sites(const struct target *target);
/* Whether `wakelog set` can change it now. */
bool target_is_switchable(const struct target *target);
/* Its sites, or a refusal that names its kind. */
enum status target_sites(struct target *target, struct site_list *list);

/* A line of `wakelog list` on standard output. */
void print_list_line(const struct wake_site_info *site, unsigned flags);
/* The same within an answer. */
void print_site(FILE *out, const char *indent, const struct wake_site_info *site, unsigned flags);

/* Appends "KEYWORD NAME ", with a wildcard for each character that a rule cannot hold. */
void add_site_keyword(struct wake_buffer *out, const struct wake_keyword *keyword,
                      const struct wake_site_info *site);
/* Appends a selector for the formats that start with this one, and a space. */
void add_format_selector(struct wake_buffer *out, const char *format);
/* Appends a selector for the site's line, and a space. */
void add_site_selector(struct wake_buffer *out, const struct wake_site_info *site);
/* Appends the rules that give `flags` to all that a selector or a batch selects. */
void add_selection(struct wake_buffer *out, const struct wake_rules *selector, const char *flags);

/* The command that applies `rules`: now if that can be done, else at the program's next start. */
void suggest_rules(const struct fix_context *fix, const char *option, struct wake_buffer *rules);
/* The command that starts the program with `setting`, "A=b" or "", and `rules`, unless NULL. */
void suggest_restart(FILE *out, const char *executable, const char *setting,
                     struct wake_buffer *rules);

#endif
