/* Turns events of any targets back into batches, which read in the order that they were added. */
#ifndef WAKE_TOOL_ARCHIVE_EVENT_WRITER_H
#define WAKE_TOOL_ARCHIVE_EVENT_WRITER_H

#include "tool/archive/writer.h"

struct event_writer {
    struct archive_writer *archive;
    struct source_trace source;
    struct site_table sites; /* only by id: the sites stay their targets' */
    struct process_names names;
    struct batch batch;
    void *site_ids, *streams; /* trees */
    struct pending_stream *recent;
    uint32_t site_count;
    size_t words;
    uint64_t last_counter;
};

/* Where an event goes. */
struct event_place {
    uint32_t stream;
    const char *program;
    bool keeps_counter; /* all events with this set share a counter */
};

void event_writer_open(struct event_writer *writer, struct archive_writer *archive);
/* The event's site must outlast the writer. */
void event_writer_add(struct event_writer *writer, const struct event *event,
                      struct event_place place);
/* Hands the rest to the archive. */
void event_writer_close(struct event_writer *writer);

#endif
