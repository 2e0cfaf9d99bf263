/*
 * The bytes of a vmcore. `makedumpfile -F`, which Debian's kdump runs, writes a "flattened" file:
 * pieces in any order, each with the offset that it would have in an ordinary one.
 */
#ifndef WAKE_TOOL_SOURCES_KERNEL_DUMP_FILE_H
#define WAKE_TOOL_SOURCES_KERNEL_DUMP_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DUMP_FILE_FLATTENED_MAGIC "makedumpfile"

struct dump_piece {
    uint64_t offset, size;
    uint64_t stored_at;
};

struct dump_file {
    int fd;
    uint64_t stored_size;
    bool is_flattened;
    struct dump_piece *pieces; /* by offset */
    size_t piece_count;
};

/* Takes `fd`. */
void dump_file_open(struct dump_file *file, int fd);
void dump_file_close(struct dump_file *file);

/* False if some of the bytes are not in the file. Those are left zero. */
bool dump_file_read(const struct dump_file *file, uint64_t offset, void *to, size_t size);

#endif
