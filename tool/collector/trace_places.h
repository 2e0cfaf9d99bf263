/*
 * How much of each trace the collector has stored, so that a restart neither repeats nor loses.
 *
 * A trace counts what it forgets. So for each topic (see notice_topic) one number is enough: how
 * many records, losses or notices the archive has. A checkpoint holds these numbers, with the place
 * in the archive at which they were true. A restart adds what the archive holds after that place.
 * So it comes out right wherever a kill fell, provided that each trace is in a checkpoint before
 * any of its events is stored.
 */
#ifndef WAKE_TOOL_COLLECTOR_TRACE_PLACES_H
#define WAKE_TOOL_COLLECTOR_TRACE_PLACES_H

#include "tool/archive/writer.h"

struct topic_count {
    uint64_t topic, stored;
    uint64_t to_skip; /* of what reading the trace from its beginning has yet to give */
};

struct trace_place {
    uint64_t id;
    uint32_t pid;
    char name[PROCESS_NAME_SIZE];
    bool is_done;    /* read to its end, or given up */
    bool is_present; /* seen in the last look at the folder */
    bool is_open;
    void *topics; /* a tree of struct topic_count */
};

/* All zero is an empty one. */
struct trace_places {
    struct trace_place **items;
    size_t count, capacity;
    void *by_id;
    uint64_t saved_ns; /* of the checkpoint that was loaded; 0 if there was none */
};

/* Ids are random, so the streams of different traces lie far apart. */
static inline uint32_t first_stream_of(const struct trace_place *place)
{
    return (uint32_t)place->id & INT32_MAX;
}

struct trace_place *trace_places_find(const struct trace_places *places, uint64_t id);
struct trace_place *trace_places_add(struct trace_places *places, uint64_t id, uint32_t pid,
                                     const char *name);
/* The last one takes its index. */
void trace_places_remove(struct trace_places *places, size_t index);
void trace_places_free(struct trace_places *places);

void place_count(struct trace_place *place, uint64_t topic, uint64_t count);
/* For a batch of the trace: counts it as stored, or takes out what an earlier collector stored. */
void place_count_batch(struct trace_place *place, const struct batch *batch);
void place_trim_batch(struct trace_place *place, struct batch *batch);
void place_finish(struct trace_place *place);

static inline uint64_t notice_weight(const struct notice *notice)
{
    return notice->count ? notice->count : 1;
}

/* checkpoint.c: the files are in the working folder. */
void trace_places_load(struct trace_places *places, const char *archive_path);
/* Flushes the archive first. False, with errno, if the checkpoint could not be written. */
bool trace_places_save(const struct trace_places *places, struct archive_writer *writer);

#endif
