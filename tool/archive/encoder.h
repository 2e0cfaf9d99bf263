/* Turns runs and notices into the rows of one block, and those into its body. */
#ifndef WAKE_TOOL_ARCHIVE_ENCODER_H
#define WAKE_TOOL_ARCHIVE_ENCODER_H

#include "tool/archive/catalog.h"
#include "tool/archive/column.h"
#include "tool/archive/dictionary.h"
#include "tool/archive/pack.h"
#include "tool/archive/process_names.h"
#include "tool/archive/summary.h"
#include "tool/archive/thread_records.h"

/* The most for `word_limit`: the record that reaches the limit may pass it, and so may a run. */
enum { ENCODER_WORDS_MAX = BLOCK_WORDS_MAX - 4 * WAKE_RECORD_WORDS_MAX };

/* One trace, whose site ids and stream numbers mean nothing beside another's. */
struct source_trace {
    const struct site_table *sites;
    const struct program *program;     /* may be NULL */
    const struct process_names *names; /* instead, for a source of several programs; may be NULL */
    uint32_t first_stream;
    struct row_schema **schemas; /* by the trace's id */
    size_t capacity;
    uint64_t last_counter; /* of its records so far */
    struct thread_records thread_records;
};

void source_trace_free(struct source_trace *source);

struct block_totals {
    uint64_t records;
    uint64_t lost;     /* calls that it counts as lost */
    uint64_t left_out; /* and as limited or skipped */
    uint64_t first_counter, last_counter, earliest_ns, latest_ns;
};

struct encoder {
    struct catalog *catalog;
    size_t words, word_limit;
    struct block_totals totals;

    uint64_t *cells;
    uint32_t *order; /* for each row, the place of its schema */
    uint32_t *rows;  /* where each row starts in `cells`, grouped by schema */
    struct row_schema **schemas;
    size_t cell_count, row_count, schema_count;
    struct row_schema *fixed[SCHEMA_NOTICE + 1];
    struct row_schema *meta[META_IDS][META_WIDTH_MAX + 1]; /* by length; made at first use */
    struct summary summary;
    struct wake_buffer lengths, names; /* parts of the body */
    struct dictionary dictionary;
    struct column_writer columns;
    struct process_names process_names;
};

void encoder_open(struct encoder *encoder, struct catalog *catalog, size_t word_limit);
void encoder_close(struct encoder *encoder);
/* Drops the rows so far. */
void encoder_start_block(struct encoder *encoder);

static inline bool encoder_is_full(const struct encoder *encoder)
{
    return encoder->words >= encoder->word_limit ||
           encoder->process_names.added >= PROCESS_NAMES_MAX / 2;
}

/*
 * These two need a block that is not full. The first takes from `run`, whose words are in `batch`,
 * until the block is full, and leaves the rest in it.
 */
void encoder_add_run(struct encoder *encoder, struct source_trace *source,
                     const struct batch *batch, struct run *run);
/* Without a source the notice has no site. */
void encoder_add_notice(struct encoder *encoder, struct source_trace *source,
                        const struct notice *notice);

/*
 * Packs the rows into `block`, and starts an empty one. When `hurried`,
 * time is worth more than size.
 */
struct block_totals encoder_seal(struct encoder *encoder, struct packed_block *block, bool hurried);

#endif
