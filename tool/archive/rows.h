/*
 * The body of BLOCK_RECORDS, as the encoder and the decoder both see it.
 *
 * Everything in a batch becomes a row of numbers, and rows of one schema (nearly: of one site) have
 * the same columns. A row's first number is its ticks since the row before. A string stands in a
 * row as its place in the block's dictionary. Each column is stored by itself: see column.h.
 */
#ifndef WAKE_TOOL_ARCHIVE_ROWS_H
#define WAKE_TOOL_ARCHIVE_ROWS_H

#include "tool/archive/layout.h"
#include "tool/model/batch.h"

/* Bytes that look alike share a section, and so an entropy table. */
enum section {
    SECTION_HEADS,
    SECTION_ORDER,
    SECTION_DICTIONARY,
    SECTION_TICKS_LOW,
    SECTION_TICKS_HIGH,
    SECTION_PLANES, /* four of them: for bytes that use up to 2, 4, 6 and 8 bits */
    SECTION_COUNT = SECTION_PLANES + 4,
};

enum cell_kind {
    CELL_NUMBER,
    CELL_STRING,
    CELL_PAYLOAD, /* a string's bytes alone: a whole payload that does not follow its format */
    CELL_HIGH,    /* a number in the high 32 bits of the word before */
    CELL_INT,     /* only in the encoder: a number in the low 32 bits of its word */
};

/*
 * Row schemas of no site. The ticks of the first two are those of the record after them. A reader
 * ignores cells beyond those that it knows, so that more can follow.
 */
enum { SCHEMA_RUN, SCHEMA_CONTEXT, SCHEMA_NOTICE };

/*
 * A meta record keeps its id, and has a cell for each word up to this width, or else one for all.
 */
enum { META_WIDTH_MAX = 128, META_IDS = WAKE_ID_FIRST_SITE - SCHEMA_NOTICE - 1 };
enum {
    CONTEXT_THREAD = 1,
    CONTEXT_COUNTER,
    CONTEXT_NS,
    CONTEXT_SCALE,
    CONTEXT_WIDTH,
    RUN_STREAM = CONTEXT_WIDTH,
    RUN_LOST,
    RUN_WIDTH,
};
enum {
    NOTICE_KIND = 1,
    NOTICE_COUNTER,
    NOTICE_NS,
    NOTICE_COUNT,
    NOTICE_PID,
    NOTICE_SITE,
    NOTICE_SIGNAL,
    NOTICE_TEXT,
    NOTICE_FROM_NS, /* version 1 ends before this */
    NOTICE_IS_LATER,
    NOTICE_TID,
    NOTICE_TOPIC,
    NOTICE_WIDTH,
};

/* What rows count against BLOCK_WORDS_MAX; a record counts as its words, or its cells if more. */
enum { RUN_COST = 16, NOTICE_COST = 48 };

/* Zeros in front of a block's first number, so that any number can refer to one this far back. */
enum { BACK_REFERENCE_MAX = 64 };

#endif
