/* Which cells a kind of row has, and which rows of a block are of that kind. */
#ifndef WAKE_TOOL_ARCHIVE_ROW_SCHEMA_H
#define WAKE_TOOL_ARCHIVE_ROW_SCHEMA_H

#include "tool/archive/rows.h"

enum { QUICK_CELLS = 4 };

struct form {
    uint32_t id;          /* a site's, or FORM_RUN and the like */
    uint32_t width;       /* cells in a row, with the ticks */
    uint32_t place;       /* among the forms of the block that is being filled */
    uint32_t rows;        /* in that block */
    bool plain;           /* each cell is one word of the record */
    uint16_t quick_width; /* `width` if it is plain and at most QUICK_CELLS; else no record's */
    uint64_t signs[QUICK_CELLS]; /* the highest bit that counts in each of its first words */
    struct form *next;           /* for the site's records that do not have this form */
    uint8_t kinds[];             /* enum cell_kind */
};

/* A chain that ends in a form which any record has. */
struct form *forms_of_site(uint32_t id, const struct wake_site_info *site);
/* For FORM_RUN, FORM_CONTEXT or FORM_NOTICE. */
struct form *form_of_no_site(uint32_t id);
void forms_free(struct form *chain);

/* The width that rows of no site must have. */
uint32_t fixed_width(uint32_t id);

/*
 * Finds where each row starts among the block's cells, from `order`: the places of their forms.
 * `rows` gets those of the first form, then of the second, and so on. Overwrites each `place`.
 */
void group_rows(struct form *const *forms, size_t form_count, const uint32_t *order,
                size_t row_count, uint32_t *rows);

#endif
