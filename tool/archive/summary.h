/* What a block of records holds, in a few bytes before its body, so that a search can skip it. */
#ifndef WAKE_TOOL_ARCHIVE_SUMMARY_H
#define WAKE_TOOL_ARCHIVE_SUMMARY_H

#include <stdbool.h>

#include "tool/base/bytes.h"

struct thread_count {
    uint64_t thread; /* pid << 32 | tid */
    uint64_t records;
};

/* All zero is an empty one. */
struct summary {
    bool has_notices;      /* or a loss before a run */
    uint64_t from_ns;      /* nothing in it lies or began before this; 0 if that is not known */
    uint64_t counter_span; /* from its lowest counter to its highest; UINT64_MAX if not known */
    uint32_t *sites;       /* the ids of those that have records */
    size_t site_count, site_capacity;
    struct thread_count *threads;
    size_t thread_count, thread_capacity;
};

void summary_add_site(struct summary *summary, uint32_t id);
/* A thread may be added many times. */
void summary_add_thread(struct summary *summary, uint64_t thread, uint64_t records);
/* Sorts the threads, and leaves each once. */
void summary_join_threads(struct summary *summary);
/* After summary_join_threads. NULL if it is not there. */
struct thread_count *summary_find_thread(const struct summary *summary, uint64_t thread);
void summary_clear(struct summary *summary);
void summary_free(struct summary *summary);

/* Replaces `out`, which stays empty if the summary is too long for a block. */
void summary_write(struct summary *summary, struct wake_buffer *out);
/* Replaces the summary. False if `in` is malformed. */
bool summary_read(struct summary *summary, struct byte_cursor in);

#endif
