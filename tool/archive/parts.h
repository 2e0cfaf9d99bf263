/* The files of a rotated archive: the newest is NAME, and part N before it becomes NAME.N. */
#ifndef WAKE_TOOL_ARCHIVE_PARTS_H
#define WAKE_TOOL_ARCHIVE_PARTS_H

#include <stddef.h>
#include <stdint.h>

#include "tool/archive/layout.h"
#include "tool/system/private_file.h"

/* A file that has the name of a part. */
struct listed_part {
    uint64_t number;
    bool is_archive;
    uint64_t id, size, modified_ns;
};

/* Lowest number first. The caller frees the list. */
struct listed_part *parts_list(const struct wake_file_place *place, size_t *count);

/* Gives NAME its number, never over another file. 0 or an errno. */
int parts_retire(const struct wake_file_place *place, uint64_t part);
void parts_restore(const struct wake_file_place *place, uint64_t part);
void parts_drop(const struct wake_file_place *place, uint64_t part);

/* Opens the file to read if it is an archive; or -1. */
int archive_file_open(int folder, const char *name, struct archive_header *header);
/* Opens the oldest part that remains after the one with `*header`, and replaces that; or -1. */
int parts_open_next(const char *path, struct archive_header *header);

#endif
