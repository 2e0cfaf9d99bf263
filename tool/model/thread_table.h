/* Something kept for each thread of a stream of events. */
#ifndef WAKE_TOOL_MODEL_THREAD_TABLE_H
#define WAKE_TOOL_MODEL_THREAD_TABLE_H

#include "tool/model/event.h"

/* The first member of whatever is kept. */
struct thread_key {
    struct thread_key *next;
    const char *host;
    uint32_t pid, tid;
};

/* All zero is an empty one. */
struct thread_table {
    struct thread_key **buckets;
    size_t count, bucket_count;
};

/* The entry of the event's thread, or NULL. */
void *thread_table_find(const struct thread_table *table, const struct event *event);
/* The same, but a missing entry is made, of `size` bytes that are zero but for the key. */
void *thread_table_get(struct thread_table *table, const struct event *event, size_t size);
/* Frees the entry, but nothing that it points to. */
void thread_table_remove(struct thread_table *table, struct thread_key *entry);
/* `visit` may remove the entry that it is given. */
void thread_table_visit(struct thread_table *table, void (*visit)(void *context, void *entry),
                        void *context);
/* Visits the threads whose records a notice interrupts, by their loss or by an end. */
void thread_table_visit_interrupted(struct thread_table *table, const struct event *notice,
                                    void (*visit)(void *context, void *entry), void *context);
/* Once it is empty. */
void thread_table_free(struct thread_table *table);

#endif
