/* What the rule language must know about a keyword. keywords.h has the table of them. */
#ifndef WAKE_RULES_KEYWORD_H
#define WAKE_RULES_KEYWORD_H

#include "lib/rules/parser.h"

/* What a selector says after one keyword, or what a site has. */
struct wake_operand {
    bool given;
    const char *text; /* of a string; otherwise "" */
    uint32_t number;  /* a set of bits, the first of a range, or the offset of a string */
    uint32_t last;    /* of a range */
};

/* A keyword and its value, as they were typed. */
struct wake_pair {
    struct wake_span keyword, value;
};

/* The type of a keyword's field in struct wake_selector. A range is two uint32_t. */
enum wake_operand_field {
    WAKE_OPERAND_STRING,
    WAKE_OPERAND_RANGE,
    WAKE_OPERAND_8,
    WAKE_OPERAND_16,
    WAKE_OPERAND_32,
};

struct wake_keyword {
    const char *name;
    enum wake_operand_field field;
    size_t offset;  /* of its field in struct wake_selector */
    uint8_t option; /* the enum wake_option that says it was given, where 0 is a value too */

    /* Sets `number` and `last`, or refuses and returns false. */
    bool (*parse)(struct wake_parser *parser, struct wake_pair pair, struct wake_operand *value);
    /* Appends one word that `parse` reads back. In a name, `?` replaces what rules cannot hold. */
    void (*write)(struct wake_buffer *out, const struct wake_operand *value);
    /* True only if `wide`, which is given, selects every site that `narrow` could ever select. */
    bool (*covers)(const struct wake_operand *wide, const struct wake_operand *narrow);

    /* The rest is optional. The value that names the site's own file, line and so on: */
    struct wake_operand (*of_site)(const struct wake_site_info *site);
    /* For the index: `key` is the same for an exact value and for each site that it selects. */
    bool (*is_exact)(const struct wake_operand *value);
    uint64_t (*key)(const struct wake_operand *value);
};

#endif
