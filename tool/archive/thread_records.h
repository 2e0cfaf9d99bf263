/*
 * The meta record with a thread's name and tags holds until the next one. So that any block can be
 * read alone, each run of an archive starts with the one in force. This keeps it for each stream.
 */
#ifndef WAKE_TOOL_ARCHIVE_THREAD_RECORDS_H
#define WAKE_TOOL_ARCHIVE_THREAD_RECORDS_H

#include "lib/format/record_walk.h"

/* All zero is an empty one. */
struct thread_records {
    struct kept_thread_record *by_stream;
    size_t capacity;
};

void thread_records_keep(struct thread_records *kept, uint32_t stream,
                         const struct wake_context *context, const struct wake_record *record);
/* After a loss it may be out of date. */
void thread_records_forget(struct thread_records *kept, uint32_t stream);
/* False if the stream has none, or only one of another thread. It lasts until the next is kept. */
bool thread_records_find(const struct thread_records *kept, uint32_t stream,
                         const struct wake_context *context, struct wake_record *record);
void thread_records_free(struct thread_records *kept);

#endif
