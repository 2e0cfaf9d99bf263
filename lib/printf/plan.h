/* A site's format, parsed once, for a reader that renders many of its records. */
#ifndef WAKE_PRINTF_PLAN_H
#define WAKE_PRINTF_PLAN_H

#include "lib/format/site.h"
#include "lib/printf/conversion.h"

/* The commonest conversions need no padding afterwards, and can be written in one go. */
enum wake_shortcut {
    WAKE_SHORTCUT_NONE,
    WAKE_SHORTCUT_TEXT,     /* no conversion */
    WAKE_SHORTCUT_STRING,   /* %s */
    WAKE_SHORTCUT_DECIMAL,  /* %d, %u */
    WAKE_SHORTCUT_HEX,      /* %x, %X, %016lx */
    WAKE_SHORTCUT_PREFIXED, /* %#x */
    WAKE_SHORTCUT_POINTER,  /* %p */
};

enum { WAKE_STEP_TEXT_MAX = 32 };

/* Places in the payload count a string as its first word alone. */
struct wake_step {
    struct wake_conversion conversion; /* points into the site's format */
    char text[WAKE_STEP_TEXT_MAX];     /* a copy of fixed size is quicker than a call of memcpy */
    uint64_t mask, sign; /* the bits of a number that count, and the one that makes it negative */
    uint32_t word, words_after; /* where its arguments start, and where they end */
    uint8_t shift;              /* 32 if they start in the high half of that word */
    uint8_t shortcut, least_digits;
    char ten;
};

static inline bool wake_kind_is_marker(unsigned kind)
{
    return kind == WAKE_KIND_ENTER_ || kind == WAKE_KIND_EXIT_ || kind == WAKE_KIND_SCOPE_;
}

struct wake_plan {
    const struct wake_step *steps;
    size_t count; /* 0 for a site that needs another renderer */
    size_t words; /* that the steps take */
    size_t room;  /* bytes that the shortcuts may touch, but for those of strings */
    bool needs_no_escapes, may_end_in_newline;
};

size_t wake_plan_capacity(const struct wake_site_info *site);
/* Fills `steps`, which has room for wake_plan_capacity of them. */
struct wake_plan wake_plan_make(const struct wake_site_info *site, struct wake_step *steps);

#endif
