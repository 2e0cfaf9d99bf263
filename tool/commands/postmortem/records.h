/* The last few of many records. */
#ifndef WAKE_TOOL_COMMANDS_POSTMORTEM_RECORDS_H
#define WAKE_TOOL_COMMANDS_POSTMORTEM_RECORDS_H

#include "tool/model/target.h"

struct kept_record {
    struct event event;
    struct target *source;
    uint64_t *payload;
    size_t capacity;
};

struct last_records {
    size_t keep;
    uint64_t seen, skipped;   /* the second were counted, but never added */
    struct kept_record *ring; /* record n is at n % keep */
    size_t capacity;
};

void last_records_add(struct last_records *records, const struct event *event,
                      struct target *source);
void last_records_free(struct last_records *records);

static inline size_t last_records_count(const struct last_records *records)
{
    return records->seen < records->keep ? records->seen : records->keep;
}

/* Oldest first. */
const struct kept_record *last_records_at(const struct last_records *records, size_t index);
/* For one that cannot be printed. */
void report_misfit(const struct kept_record *record);

/* The name that the program gave their thread, or NULL. */
const char *last_records_thread_name(const struct last_records *records);

#endif
