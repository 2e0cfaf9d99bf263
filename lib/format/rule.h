/* A rule as a trace remembers it. */
#ifndef WAKE_FORMAT_RULE_H
#define WAKE_FORMAT_RULE_H

#include <stdint.h>

enum wake_origin {
    WAKE_ORIGIN_MTL_LOG = 1, /* these two make the state at start, and are never forgotten */
    WAKE_ORIGIN_WAKELOG,
    WAKE_ORIGIN_PROGRAM, /* wake_control */
    WAKE_ORIGIN_COMMAND,
};

enum wake_option {
    /* The "and no others" of a short form: it clears `p`, but its sites do not count as matched. */
    WAKE_OPTION_IMPLIED = 1 << 0,
    WAKE_OPTION_MASK = 1 << 1, /* `mask` was given, be it 0 */
};

/* A string is an offset into its list's strings. A field that is 0 selects everything. */
struct wake_selector {
    uint32_t file, func, module, format, class_name;
    uint32_t first_line, last_line;
    uint32_t mask;
    uint16_t details; /* bit n for detail n */
    uint8_t levels;   /* bit n for level n */
    uint8_t options;  /* enum wake_option */
};

struct wake_rule {
    struct wake_selector selector;
    uint32_t text;             /* as it was typed */
    uint64_t deadline;         /* ns on CLOCK_BOOTTIME; 0 for none */
    uint32_t limit, period_ms; /* calls let through in each period, for each site; 0 for all */
    uint8_t set, clear;        /* flags; `clear` applies first */
    uint8_t origin;
    uint8_t reserved;
    uint32_t conditions; /* a string such as "if conn==813 if arg1>5"; 0 for none, as in format 1 */
};

#endif
