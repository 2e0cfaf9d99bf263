/*
 * `record --on`: stands between the traces and the archive, and passes on only the time around each
 * match. Records wait in a spool, compressed, until they are known to be wanted or not. Time is
 * measured by the counter, so setting the clock changes nothing.
 */
#ifndef WAKE_TOOL_RECORDER_TRIGGER_H
#define WAKE_TOOL_RECORDER_TRIGGER_H

#include "tool/archive/writer.h"
#include "tool/recorder/rebase.h"

struct trigger_options {
    uint64_t before_ns, after_ns;
    /* A record is a match if both say so. The first spares decoding most blocks. */
    bool (*wants_site)(void *context, const struct site *site);
    bool (*matches)(void *context, const struct event *event);
    void *context;
};

struct trigger;

/* NULL, after saying why, if it cannot make its files. */
struct trigger *trigger_open(const struct trigger_options *options, struct archive_writer *writer);
/* False if records were lost for want of room to wait in. */
bool trigger_close(struct trigger *trigger);

/* Must come before any batch or death. */
void trigger_set_time_base(struct trigger *trigger, const struct time_base *base);
void trigger_add_batch(struct trigger *trigger, struct source_trace *source,
                       const struct batch *batch);
/* Every record and every death from before `counter` has been added. */
void trigger_note_progress(struct trigger *trigger, uint64_t counter);
/* A program has ended badly since the last progress, and not before `counter` if that is known. */
void trigger_note_death(struct trigger *trigger, uint64_t counter);
/* Hands the archive all that is known to be wanted. */
void trigger_flush(struct trigger *trigger);
/* The same, and counts the rest as skipped. */
void trigger_finish(struct trigger *trigger);

#endif
