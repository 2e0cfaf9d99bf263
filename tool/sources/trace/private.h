/* What the parts of the trace reader share. */
#ifndef WAKE_TOOL_SOURCES_TRACE_PRIVATE_H
#define WAKE_TOOL_SOURCES_TRACE_PRIVATE_H

#include "lib/format/clock.h"
#include "lib/format/life.h"
#include "lib/format/pool_parts.h"
#include "lib/format/record_walk.h"
#include "lib/format/site_block.h"
#include "lib/rules/rule_cache.h"
#include "tool/sources/trace/trace.h"

struct known_block {
    uint64_t offset;
    struct wake_site_block parts;
    uint64_t *held_told; /* for each site, once it has had a limit */
};

/* How far one writer's records have been read. */
struct stream {
    uint64_t number;       /* of the chunk being read; earlier ones are done with */
    uint64_t whole_from;   /* before the chunk with this number, only kept ones are read */
    uint32_t offset;       /* in that chunk; 0 if it has not been begun */
    uint64_t next_counter; /* of the record at `offset`, if a cutoff held that back */
    uint64_t records;      /* read or counted as lost */
    uint64_t lost;         /* not yet put in a run */
    uint64_t written;      /* the writer's own count, from before this pass */
    uint64_t foretold;     /* of its next losses, those that are told with other ended threads' */
    bool has_ended;        /* no thread had it, when `written` was read */
    bool is_tail;          /* older chunks are left out, since they are not wanted */
    struct wake_context context;
    uint64_t *fragments; /* a long record being put together */
    size_t fragment_words;
    uint64_t *tags; /* its last record of tags, with the head */
    size_t tag_words, tag_capacity;
};

/* A chunk that holds something unread, as its header was when the pool was scanned. */
struct pending_chunk {
    uint64_t state, first, records;
    uint64_t counter; /* of its first unread record, or earlier */
    uint32_t index, units, edges;
    uint32_t bytes; /* in use; 0 once some have been read */
    bool is_kept;   /* see lib/format/keeping.h */
};

/* A site through which a thread has flooded. */
struct flood {
    uint32_t pid, tid, site_id;
    uint64_t whole_from; /* a counter */
};

struct trace_position {
    struct reading reading;
    struct stream *streams;
    size_t stream_capacity;
    struct pending_chunk *pending;
    size_t pending_count, pending_capacity;
    struct pending_chunk *backlog; /* the `chunks_left` of the last scan, latest first */
    size_t backlog_capacity;
    uint64_t backlog_until;
    struct flood *floods;
    size_t flood_count, flood_capacity;
    uint64_t left_out; /* records from before those floods, not yet told */
    struct moment last_left_out;
    struct notice unrecorded; /* what came between the last recorder and this one */
    bool tells_unrecorded;
    uint64_t lost_by_ended; /* the streams' `foretold`, not yet told */
    struct wake_instant last_of_ended;
    uint64_t until;                 /* a counter: where reading stops unless it follows */
    uint64_t last_counter, last_ns; /* of the latest record so far */
    uint64_t batch_start_ns;
    uint64_t whole_ns; /* every loss up to this time has been told */
    uint64_t notices_told, dropped_told, limits_told_ns;
    size_t chunks_at_start, chunks_left, overtaken;
    bool begun, finished;
};

struct main_process {
    struct trace *trace;
    struct wake_member member;
    bool has_living_child;
};

struct trace {
    struct target target;
    struct wake_identity identity;
    struct wake_image image; /* its geometry is cut down to what is there */
    int fd;                  /* -1 for a trace in memory, or if descriptors are scarce */
    bool is_file;
    uint64_t device, inode;
    size_t mapped_size;
    int write_error; /* why the mapping is read-only; 0 if it is not */
    bool is_recorder;
    char output[sizeof((struct wake_header *)NULL)->output];
    enum wake_life life;
    uint32_t mapper; /* a process that was seen to map it, where its sign of life is no help */
    struct trace *next_of_run, *previous_of_run; /* a ring of the run's open traces */
    struct main_process main;                    /* as it was last worked out */
    uint64_t signal_notice; /* the serial of the notice that tells how it ended, or 0 */

    struct wake_rule_cache rules;
    struct site_table sites;
    struct known_block *blocks; /* in order of offset */
    size_t block_count, block_capacity;
    uint32_t blocks_seen;
    uint64_t damage_told;

    struct trace_position position;
    struct batch batch;
    struct batch_reader reader;
    bool is_kernels;
    void *allocated; /* the image's bytes, if it is to free them */
};

static inline struct trace *trace_of(struct target *target)
{
    return (struct trace *)target;
}

static inline struct stream *trace_stream(struct trace *trace, uint32_t writer)
{
    struct trace_position *position = &trace->position;
    if (writer >= position->stream_capacity)
        position->streams = must_grow(position->streams, &position->stream_capacity, writer + 1,
                                      sizeof *position->streams);
    return &position->streams[writer];
}

static inline void stream_add_loss(struct stream *stream, uint64_t count)
{
    uint64_t told = count < stream->foretold ? count : stream->foretold;
    stream->foretold -= told;
    stream->lost += count - told;
}

/* The pages of a large pool are let go after use, so that the reader's memory stays small. */
static inline bool trace_is_large(const struct trace *trace)
{
    const struct wake_image *image = &trace->image;
    return trace->fd >= 0 &&
           (uint64_t)wake_pool_units(image) * image->geometry.unit_size > 16 << 20;
}

/* open.c */
enum status trace_open_file(const char *path, int fd, struct target **target);
/* Says why, if it can be neither switched nor recorded. */
enum status trace_check_writable(const struct trace *trace);
void trace_rest(struct target *target);
void trace_close(struct target *target);
/* Opens its file once more, if the name still leads to it; else -1. */
int trace_reopen(const struct trace *trace, bool writable);

/* run.c: finds the main process again, and describes the state of the traces that it bears on. */
void trace_settle_run(struct trace *trace);
void trace_leave_run(struct trace *trace);

/* state.c */
enum wake_life trace_life_of(struct trace *trace, int fd, const struct wake_identity *identity,
                             const struct wake_header_extra *extra);
/* Whether a clean exit in a full folder has given up all of it since it was opened. */
bool trace_was_emptied(const struct trace *trace);
/* Works out `program` from `life` and `main`. */
void trace_describe_state(struct trace *trace);

/* resize.c */
enum status trace_resize(struct target *target, const struct resize *resize);

/* sites.c */
void trace_load_sites(struct trace *trace);
void trace_read_switches(struct trace *trace);

/* chunk_header.c: false if no whole chunk that may be unread begins at that unit. */
bool trace_find_chunk(struct trace *trace, uint32_t index, struct pending_chunk *chunk);
/* Whether the table of units is there. */
bool trace_has_units(const struct trace *trace);

/* floods.c: `chunk` is the oldest of a stream whose earlier chatter is lost. */
void trace_add_floods(struct trace *trace, const struct pending_chunk *chunk);
void trace_sort_floods(struct trace_position *position);
bool trace_is_before_flood(const struct trace_position *position,
                           const struct wake_context *context, const struct wake_record *record);

/*
 * ended_threads.c: for the first scan, with each chunk that it leaves out and then with the rest.
 */
void trace_pass_over_chunk(struct trace *trace, const struct pending_chunk *chunk);
void trace_foretell_losses(struct trace *trace);

/* scan.c: fills `pending`, by stream and number, and returns the counter up to which to read. */
uint64_t trace_scan_pool(struct trace *trace, uint64_t until, size_t max_bytes);

/* chunk_reader.c: adds a chunk's unread records, up to the counter `cutoff`, to the batch. */
void trace_read_chunk(struct trace *trace, struct batch *batch, const struct pending_chunk *pending,
                      uint64_t cutoff);

/* notices.c: `is_whole` says that nothing before `cutoff` has been left for a later batch. */
void trace_add_notices(struct trace *trace, struct batch *batch, uint64_t cutoff, bool is_whole);

/* collect.c */
void trace_position_free(struct trace_position *position);
void trace_rewind(struct trace *trace, struct reading reading);

/* in_kernel.c */
enum wake_life trace_life_in_kernel(int fd, const struct wake_header_extra *extra);
/* Has wakelog.ko follow the rules, if the trace is its own. `batch` may be NULL. 0 or -errno. */
int trace_tell_kernel(struct trace *trace, const struct wake_rules *batch);

#endif
