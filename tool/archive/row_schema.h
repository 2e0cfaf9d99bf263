/* Which cells a kind of row has, and which rows of a block are of that kind. */
#ifndef WAKE_TOOL_ARCHIVE_ROW_SCHEMA_H
#define WAKE_TOOL_ARCHIVE_ROW_SCHEMA_H

#include "tool/archive/rows.h"

enum { QUICK_CELLS = 4 };

/* Where one of the first cells lies in a record. */
struct quick_cell {
    uint64_t mask;   /* the bits that count */
    uint32_t sign;   /* the highest of them, if it is to be extended */
    uint32_t offset; /* in bytes */
};

struct row_schema {
    uint32_t id;          /* a site's, or SCHEMA_RUN and the like */
    uint32_t width;       /* cells in a row, with the ticks */
    uint32_t place;       /* among the schemas of the block that is being filled */
    uint32_t rows;        /* in that block */
    bool plain;           /* each cell is a number */
    bool refers_back;     /* only in the decoder: some cell has a back reference */
    uint16_t quick_width; /* words in a record, if plain and of at most QUICK_CELLS; else none's */
    struct quick_cell quick[QUICK_CELLS];
    struct row_schema *next; /* for the site's records that do not have this schema */
    uint8_t kinds[];         /* enum cell_kind */
};

/* A chain that ends in a schema which any record has. */
struct row_schema *schemas_of_site(uint32_t id, const struct wake_site_info *site);
/* For SCHEMA_RUN, SCHEMA_CONTEXT or SCHEMA_NOTICE. */
struct row_schema *schema_of_no_site(uint32_t id);
/* For meta records of `words` words, or of any length above META_WIDTH_MAX. */
struct row_schema *schema_of_meta(uint32_t id, size_t words);
/* Sets the members that serve the hot paths, from the kinds and `plain`. */
void schema_plan_quick_cells(struct row_schema *schema);
void schemas_free(struct row_schema *chain);

/* Whether rows of SCHEMA_RUN, SCHEMA_CONTEXT or SCHEMA_NOTICE can have this width. */
bool fits_fixed_schema(uint32_t id, uint32_t width);

/*
 * Finds where each row starts among the block's cells, from `order`: the places of their schemas.
 * `rows` gets those of the first schema, then of the second, and so on. Overwrites each `place`.
 */
void group_rows(struct row_schema *const *schemas, size_t schema_count, const uint32_t *order,
                size_t row_count, uint32_t *rows);

#endif
