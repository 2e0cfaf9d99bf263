/* The files of a rotated archive: the newest is PATH, and part N before it becomes PATH.N. */
#ifndef WAKE_TOOL_ARCHIVE_PARTS_H
#define WAKE_TOOL_ARCHIVE_PARTS_H

#include <stdbool.h>
#include <stdint.h>

#include "tool/archive/layout.h"
#include "tool/base/report.h"

/* Refuses files that have the name of a part; with `force`, only those that are no archives. */
enum status parts_check(const char *path, bool force);
/* Removes the parts of an earlier recording. */
void parts_remove(const char *path);

/* Gives PATH its number, never over another file. 0 or an errno. */
int parts_retire(const char *path, uint64_t part);
void parts_restore(const char *path, uint64_t part);
void parts_drop(const char *path, uint64_t part);

/* Opens the oldest part that remains after the one with `*header`, and replaces that; or -1. */
int parts_open_next(const char *path, struct archive_header *header);

#endif
