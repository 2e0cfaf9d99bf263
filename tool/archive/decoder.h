/* Turns the body of a BLOCK_RECORDS back into runs and notices. */
#ifndef WAKE_TOOL_ARCHIVE_DECODER_H
#define WAKE_TOOL_ARCHIVE_DECODER_H

#include "tool/archive/column.h"
#include "tool/archive/dictionary.h"
#include "tool/archive/row_schema.h"

/* All zero is a new one. */
struct decoder {
    uint64_t *cells, *column;
    uint32_t *order, *rows;
    struct row_schema **schemas;
    char *schema_space;
    size_t row_count, schema_count;
    struct dictionary dictionary;
    struct column_reader columns;
};

/* Appends to `batch`, and leaves the process names in `body`. If that is bad, it returns false and
 * adds nothing. */
bool decoder_read(struct decoder *decoder, struct byte_cursor *body, struct batch *batch);
void decoder_free(struct decoder *decoder);

#endif
