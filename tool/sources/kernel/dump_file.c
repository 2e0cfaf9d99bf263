#include "tool/sources/kernel/dump_file.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/base/allocate.h"
#include "tool/base/tree.h"

enum { FIRST_PIECE_AT = 4096 };

static bool read_stored(const struct dump_file *file, uint64_t at, void *to, size_t size)
{
    return pread(file->fd, to, size, (off_t)at) == (ssize_t)size;
}

/* Of two pieces for one offset, the later one counts. */
static int compare_pieces(const void *left, const void *right)
{
    const struct dump_piece *a = left, *b = right;
    if (a->offset != b->offset)
        return compare_numbers(a->offset, b->offset);
    return compare_numbers(a->stored_at, b->stored_at);
}

/* Each piece follows its offset and size, which are big-endian. An offset of -1 ends the file. */
static void find_pieces(struct dump_file *file)
{
    size_t capacity = 0;
    uint64_t head[2];
    for (uint64_t at = FIRST_PIECE_AT; read_stored(file, at, head, sizeof head);) {
        struct dump_piece piece = {be64toh(head[0]), be64toh(head[1]), at + sizeof head};
        if (piece.offset > INT64_MAX || piece.size > INT64_MAX - piece.stored_at || !piece.size)
            break;
        file->pieces = must_grow(file->pieces, &capacity, file->piece_count + 1, sizeof piece);
        file->pieces[file->piece_count++] = piece;
        at = piece.stored_at + piece.size;
    }
    if (file->piece_count)
        qsort(file->pieces, file->piece_count, sizeof *file->pieces, compare_pieces);
}

void dump_file_open(struct dump_file *file, int fd)
{
    struct stat stored;
    char magic[sizeof DUMP_FILE_FLATTENED_MAGIC];
    *file = (struct dump_file){.fd = fd};
    file->stored_size = fstat(fd, &stored) == 0 ? (uint64_t)stored.st_size : 0;
    file->is_flattened = read_stored(file, 0, magic, sizeof magic) &&
                         memcmp(magic, DUMP_FILE_FLATTENED_MAGIC, sizeof magic) == 0;
    if (file->is_flattened)
        find_pieces(file);
}

void dump_file_close(struct dump_file *file)
{
    free(file->pieces);
    close(file->fd);
}

/* The last piece that starts at or before `offset`, or else the first of all. */
static size_t piece_near(const struct dump_file *file, uint64_t offset)
{
    size_t low = 0, high = file->piece_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(file->pieces[middle].offset <= offset ? &low : &high) = middle;
    }
    return low;
}

bool dump_file_read(const struct dump_file *file, uint64_t offset, void *to, size_t size)
{
    memset(to, 0, size);
    if (offset > INT64_MAX)
        return false;
    if (!file->is_flattened)
        return read_stored(file, offset, to, size);
    uint64_t end = offset + size, found = 0;
    for (size_t i = piece_near(file, offset); i < file->piece_count; i++) {
        const struct dump_piece *piece = &file->pieces[i];
        if (piece->offset >= end)
            break;
        uint64_t from = piece->offset > offset ? piece->offset : offset;
        uint64_t until = piece->offset + piece->size < end ? piece->offset + piece->size : end;
        if (from < until && read_stored(file, piece->stored_at + (from - piece->offset),
                                        (char *)to + (from - offset), until - from))
            found += until - from;
    }
    return found >= size;
}
