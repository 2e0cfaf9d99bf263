/* Records as they lie in a trace, a stretch of time at once, and their merge into events. */
#ifndef WAKE_TOOL_MODEL_BATCH_H
#define WAKE_TOOL_MODEL_BATCH_H

#include "lib/format/record_walk.h"
#include "tool/model/site_table.h"

/* Whole records of one stream, in order: context records and site records, never fragments. */
struct run {
    uint32_t stream;
    struct wake_context context; /* in force at its first word */
    uint64_t lost;               /* records of the stream that are missing just before it */
    size_t first, words;         /* its place in the batch's words; it may have none */
    uint64_t records;            /* site records among them */
};

struct notice {
    enum event_kind kind; /* EVENT_LOST or later */
    uint64_t counter, ns;
    uint64_t from_ns; /* these two as in struct event */
    bool is_later;
    uint64_t count;
    uint32_t pid, tid, site_id;
    uint32_t stream; /* as in struct event; only for a reading with `counts_streams` */
    uint64_t topic;  /* only out of an archive: see notice_topic */
    int signal;
    char text[224];
    size_t arrival; /* of batch_sort_notices */
};

/*
 * What an archive keeps of where a notice came from: a stream of its trace in the low half. The
 * high half is 0 for a loss of that stream, and else tells the notice's kind and site.
 */
static inline uint64_t notice_topic(const struct notice *notice, uint32_t first_stream)
{
    if (notice->stream)
        return (uint32_t)(first_stream + notice->stream - 1);
    return first_stream | (uint64_t)(notice->site_id << 3 | notice->kind) << 32;
}

/* Sets the text of a notice whose `signal` is set. */
void notice_describe_death(struct notice *notice, uint32_t pid, bool dumped_core);

/* All zero is an empty batch. A stream's runs stand together, in order. */
struct batch {
    uint64_t *words;
    size_t word_count, word_capacity;
    struct run *runs;
    size_t run_count, run_capacity;
    struct notice *notices; /* in order of counter */
    size_t notice_count, notice_capacity;
};

void batch_clear(struct batch *batch);
void batch_free(struct batch *batch);
/* Room for `count` more words; the caller adds what it used to `word_count`. */
uint64_t *batch_reserve_words(struct batch *batch, size_t count);
struct run *batch_add_run(struct batch *batch);
struct notice *batch_add_notice(struct batch *batch);
/* By counter. Those of one counter keep their order, except that an end comes last. */
void batch_sort_notices(struct batch *batch);

static inline struct wake_record_walk batch_walk(const struct batch *batch, const struct run *run)
{
    return wake_walk_of(run->words ? batch->words + run->first : NULL, run->words, run->context);
}

/* Gives a batch's records and notices in order of counter. All zero is one with nothing to give. */
struct batch_reader {
    const struct batch *batch;
    const struct site_table *sites;
    struct target *target; /* is told of damage, and names the host */
    struct run_cursor *heap;
    size_t count, capacity, next_notice;
};

/* Trusts `first` and `words` of each run, and nothing in the words. */
void batch_reader_start(struct batch_reader *reader, const struct batch *batch,
                        const struct site_table *sites, struct target *target);
bool batch_reader_next(struct batch_reader *reader, struct event *event);
void batch_reader_free(struct batch_reader *reader);

#endif
