/* A site's format, parsed once, for a reader that renders many of its records. */
#ifndef WAKE_PRINTF_PLAN_H
#define WAKE_PRINTF_PLAN_H

#include "lib/format/site.h"
#include "lib/printf/conversion.h"

/* The commonest conversions need no padding afterwards, and can be written in one go. */
enum wake_shortcut {
    WAKE_SHORTCUT_NONE,
    WAKE_SHORTCUT_SIGNED,   /* %d */
    WAKE_SHORTCUT_UNSIGNED, /* %u */
    WAKE_SHORTCUT_HEX,      /* %x, %X, %016lx */
    WAKE_SHORTCUT_PREFIXED, /* %#x */
};

enum { WAKE_STEP_TEXT_MAX = 32 };

struct wake_step {
    struct wake_conversion conversion; /* points into the site's format */
    /* The rest serves a shortcut. A copy of fixed size is quicker than a call of memcpy. */
    char text[WAKE_STEP_TEXT_MAX];
    uint8_t shortcut, unused_bits, least_digits;
    char ten;
    uint32_t shortcuts_ahead; /* in a row, from this step on */
};

struct wake_plan {
    const struct wake_step *steps;
    size_t count;
    bool needs_no_escapes;
};

size_t wake_plan_capacity(const struct wake_site_info *site);
/* Fills `steps`, which has room for wake_plan_capacity of them. */
struct wake_plan wake_plan_make(const struct wake_site_info *site, struct wake_step *steps);

#endif
