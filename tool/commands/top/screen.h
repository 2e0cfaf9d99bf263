/* The terminal of `top`: takes it over, draws on it and gives it back. */
#ifndef WAKE_TOOL_COMMANDS_TOP_SCREEN_H
#define WAKE_TOOL_COMMANDS_TOP_SCREEN_H

#include "tool/commands/top/site_counts.h"

struct view {
    const struct targets *targets;
    const struct site_counts *counts;
    size_t cursor, first_row;
    bool typing, paused;
    char message[512]; /* stands in for the line of keys */
};

/* From here until screen_close, errors show as the view's message. */
enum status screen_open(void);
/* Repeats those errors on standard error. */
void screen_close(void);

/* Scrolls to keep the cursor in sight. */
void screen_draw(struct view *view);
/* How many sites fit. */
size_t screen_page(void);

#endif
