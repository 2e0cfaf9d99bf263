/* Lists of rules: parse, match, remember. Nothing here calls malloc or depends on the locale. */
#ifndef WAKE_RULES_RULES_H
#define WAKE_RULES_RULES_H

#include "lib/base/buffer.h"
#include "lib/format/rule.h"
#include "lib/format/site.h"
#include "lib/rules/words.h"

struct wake_entry;

/* All zero is an empty list. */
struct wake_rules {
    struct wake_buffer rules; /* of struct wake_rule */
    struct wake_buffer strings;
    uint32_t output; /* the last file:PATH of a parsed batch, spelt as in WAKELOG_OUTPUT; or 0 */
    struct wake_buffer index; /* see index.h */
    bool reset;               /* a parsed batch returns to the state at start first */
    uint64_t expired;         /* a rule with a deadline up to this one counts as absent */
};

#define WAKE_SCOPED_RULES __attribute__((cleanup(wake_rules_free))) struct wake_rules
void wake_rules_free(struct wake_rules *rules);
/* Empties it, but keeps its memory. */
void wake_rules_clear(struct wake_rules *rules);

static inline size_t wake_rules_count(const struct wake_rules *rules)
{
    return rules->rules.length / sizeof(struct wake_rule);
}

static inline bool wake_rules_change_nothing(const struct wake_rules *batch)
{
    return !wake_rules_count(batch) && !batch->reset;
}

static inline struct wake_rule *wake_rules_at(const struct wake_rules *rules, size_t index)
{
    return (struct wake_rule *)(void *)rules->rules.data + index;
}

static inline const char *wake_rules_string(const struct wake_rules *rules, uint32_t offset)
{
    return offset ? rules->strings.data + offset : "";
}

struct wake_rule_error {
    size_t offset, length; /* of the bad word */
    char message[256];     /* one printable line that names the word and the cause */
};

/* Appends a whole batch, or nothing. 0 or a negative errno. MTL_LOG takes severity lists alone. */
int wake_rules_parse(struct wake_rules *rules, const char *text, size_t length,
                     enum wake_origin origin, struct wake_rule_error *error);
/* The same for rules without their flags. An empty text selects every site. */
int wake_rules_parse_selector(struct wake_rules *rules, const char *text, size_t length,
                              struct wake_rule_error *error);
/* Adds the word "for" or "limit", with its value, to each rule that lacks it. */
bool wake_rules_add_term(struct wake_rules *rules, const char *word, const char *value,
                         struct wake_rule_error *error);
/* Reads the FILE of @FILE into `text`. 0, or a negative errno and a message. */
int wake_rules_read_file(struct wake_buffer *text, const char *path, struct wake_rule_error *error);

static inline bool wake_rule_is_in_force(const struct wake_rules *rules,
                                         const struct wake_rule *rule)
{
    return !rule->deadline || rule->deadline > rules->expired;
}

/* Whether one rule of the list applies to the site, be it an implied one or only for some calls. */
bool wake_rule_applies(const struct wake_rules *rules, const struct wake_rule *rule,
                       const struct wake_site_info *site);
/* Whether a call meets all of the rule's conditions. */
bool wake_rule_admits(const struct wake_rules *rules, const struct wake_rule *rule,
                      const struct wake_entry *call);
/* Visits the rules that apply to the site, in order. Stops, and is true, once `visit` is true. */
bool wake_rules_visit(const struct wake_rules *rules, const struct wake_site_info *site,
                      bool (*visit)(void *context, const struct wake_rule *rule), void *context);
/* Whether a batch counts the site as matched. */
bool wake_rules_match(const struct wake_rules *rules, const struct wake_site_info *site);
/* The same for one call, which must meet the conditions too. */
bool wake_rules_match_call(const struct wake_rules *rules, const struct wake_entry *call);
bool wake_rules_have_conditions(const struct wake_rules *rules);

struct wake_verdict {
    unsigned flags; /* with WAKE_FLAG_ASK while a deadline, limit or condition bears on the site */
    uint32_t limit, period_ms;
    bool is_conditional; /* the rest is then for a call that meets no condition */
};

/* What the rules make of a site that starts with `flags`. */
struct wake_verdict wake_rules_judge(const struct wake_rules *rules,
                                     const struct wake_site_info *site, unsigned flags);

/* Appends `batch` and forgets what it overrides. 0 or a negative errno. */
int wake_rules_remember(struct wake_rules *rules, const struct wake_rules *batch);
/* Keeps the rules of the state at start alone. */
void wake_rules_reset(struct wake_rules *rules);
/* Drops the rules whose deadline has come, and returns how many. */
size_t wake_rules_expire(struct wake_rules *rules, uint64_t now);

/*
 * The list as a trace stores it, with no unused strings. Saving appends to `bytes`. Loading appends
 * to the list, and trusts nothing. It gives 0, or a negative errno and no change.
 */
void wake_rules_save(const struct wake_rules *rules, struct wake_buffer *bytes);
int wake_rules_load(struct wake_rules *rules, const void *bytes, size_t length);

enum { WAKE_FLAGS_TEXT_MAX = 8 };
/* The letters in the kernel's order, or "_" for none. Returns `text`. */
const char *wake_flags_text(unsigned flags, char text[WAKE_FLAGS_TEXT_MAX]);
/* The flag of a letter; 0 for "_", and -1 for one that is none. */
int wake_flag_of_letter(char letter);

/* `*` stands for any bytes and `?` for one. Takes at most the product of the two lengths. */
bool wake_wildcard_match(const char *pattern, const char *text);
bool wake_wildcard_match_span(struct wake_span pattern, struct wake_span text);

/* Whether the rule decides a site's limit, by giving one or by lifting it. */
static inline bool wake_rule_decides_limit(const struct wake_rule *rule)
{
    return rule->limit || ((rule->set | rule->clear) & WAKE_FLAGS_ON);
}

static inline void wake_verdict_apply(struct wake_verdict *verdict, const struct wake_rule *rule)
{
    verdict->flags = (verdict->flags & ~(unsigned)rule->clear) | rule->set;
    if (wake_rule_decides_limit(rule)) {
        verdict->limit = rule->limit;
        verdict->period_ms = rule->period_ms;
    }
}

#endif
