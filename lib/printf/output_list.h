/* The value of WAKELOG_OUTPUT, as programs and `why` read it. */
#ifndef WAKE_PRINTF_OUTPUT_LIST_H
#define WAKE_PRINTF_OUTPUT_LIST_H

#include <stdbool.h>
#include <stddef.h>

enum { WAKE_OUTPUTS_MAX = 8 };

enum wake_output_kind {
    WAKE_TO_STDERR,
    WAKE_TO_STDOUT,
    WAKE_TO_DEBUGGER, /* where the system has none, that word is a file's name */
    WAKE_TO_FILE,
    WAKE_TO_SYSLOG,
    WAKE_TO_JOURNAL,
};

struct wake_output_item {
    enum wake_output_kind kind;
    unsigned level;   /* the least severe that it takes; 0 for none */
    const char *name; /* as typed, less its level; not terminated */
    size_t length;
    const char *path; /* the end of `name`; NULL for a stream, or a daemon's usual socket */
};

struct wake_output_list {
    struct wake_output_item items[WAKE_OUTPUTS_MAX];
    size_t count;
};

/* One output for every level, whatever characters `text` holds. */
void wake_output_list_of_one(struct wake_output_list *list, const char *text);
/* A text with no @LEVEL is one output, commas and all. Returns NULL, or what is wrong. */
const char *wake_output_list_parse(struct wake_output_list *list, const char *text);

#endif
