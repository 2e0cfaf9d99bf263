/* What the parsers of the three forms of rule share. Private to this folder. */
#ifndef WAKE_RULES_PARSER_H
#define WAKE_RULES_PARSER_H

#include "lib/rules/strings.h"

struct wake_parser {
    struct wake_rules *rules;
    const char *batch;
    enum wake_origin origin;
    struct wake_rule_error *error;
    uint64_t now; /* 0 until a rule needs it */
    bool resets;
    size_t reset_before; /* the first rule after the last reset */
};

/* One rule, not yet understood. */
struct wake_phrase {
    struct wake_span text;         /* from its first word to its last, with their quotes */
    const struct wake_span *words; /* all but its terms */
    size_t count;
    bool ends_in_value; /* of a keyword */
};

enum { WAKE_ALL_DETAILS = 0x3fe };

/* Points at `word`, with the message "PROBLEM 'WORD': REMEDY". Returns false. */
bool wake_parser_refuse(struct wake_parser *parser, const char *problem, struct wake_span word,
                        const char *remedy);
void wake_rule_error_say(struct wake_rule_error *error, const char *problem, struct wake_span word,
                         const char *remedy);

/* The level that a word names, or 0. */
unsigned wake_parse_level(struct wake_span word);
bool wake_parse_details(struct wake_parser *parser, struct wake_span word, uint16_t *details);
void wake_parser_add(struct wake_parser *parser, struct wake_rule rule);

/* Bit n for each level n from `first` to `last`. */
static inline uint8_t wake_level_range(unsigned first, unsigned last)
{
    return (uint8_t)((2U << last) - (1U << first));
}

#endif
