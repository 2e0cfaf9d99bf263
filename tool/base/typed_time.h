/* A date, a time of day or both, as people type them and as date and journalctl print them. */
#ifndef WAKE_TOOL_BASE_TYPED_TIME_H
#define WAKE_TOOL_BASE_TYPED_TIME_H

#include <stdbool.h>
#include <stdint.h>

enum { ABSENT = -1, ZONE_NAME_MAX = 64 };

/* The parts may come in any order, and each at most once. */
struct typed_time {
    int year, month, day, weekday, hour, minute, second;
    uint64_t fraction;
    int days_ahead; /* of today: by a word such as yesterday, or "last" before a weekday */
    bool has_day_word, has_offset;
    int offset; /* in seconds east of Greenwich */
    char zone[ZONE_NAME_MAX];
    const char *fault;
};

/* These two return NULL, or say what is wrong. */
const char *typed_time_read(const char *text, struct typed_time *time);
/* What is not said is taken from `now_ns` and the local zone. */
const char *typed_time_find(const struct typed_time *time, uint64_t now_ns, uint64_t *ns);

#endif
