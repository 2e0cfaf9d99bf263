#include "tool/archive/block.h"

#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/hash.h"

enum { WINDOW = 32 * 1024, MARK_SIZE = sizeof BLOCK_MARK - 1 };

uint64_t archive_header_check(const struct archive_header *header)
{
    return wake_hash_bytes(0, header, offsetof(struct archive_header, check));
}

static uint64_t header_check(const struct block_header *header, uint64_t id)
{
    return wake_hash_bytes(id, header, offsetof(struct block_header, check));
}

void block_seal(struct block_header *header, uint64_t id, const void *stored, size_t length)
{
    memcpy(header->mark, BLOCK_MARK, MARK_SIZE);
    header->stored = (uint32_t)length;
    header->body_check = (uint32_t)wake_hash_bytes(id, stored, length);
    header->check = header_check(header, id);
}

uint32_t block_summary_check(const void *summary, size_t length)
{
    return (uint32_t)wake_hash_bytes(0, summary, length);
}

void block_file_measure(struct block_file *file)
{
    struct stat status;
    if (fstat(file->fd, &status) == 0)
        file->size = (uint64_t)status.st_size;
}

void block_file_rest(struct block_file *file)
{
    wake_buffer_free(&file->stored);
    wake_buffer_free(&file->expanded);
    ZSTD_freeDCtx(file->zstd);
    file->zstd = NULL;
}

static enum block_verdict judge(const struct block_file *file, const struct block *block)
{
    const struct block_header *header = &block->header;
    if (header->check != header_check(header, file->id) || header->size > BLOCK_SIZE_MAX ||
        header->summary > header->stored || header->stored - header->summary > header->size)
        return BLOCK_BAD;
    return block_end(block) <= file->size ? BLOCK_WHOLE : BLOCK_CUT;
}

enum block_verdict block_at(struct block_file *file, uint64_t offset, struct block *block)
{
    block->offset = offset;
    if (offset > file->size || file->size - offset < sizeof block->header)
        return BLOCK_CUT;
    ssize_t got = pread(file->fd, &block->header, sizeof block->header, (off_t)offset);
    if (got != (ssize_t)sizeof block->header)
        return got < 0 ? BLOCK_BAD : BLOCK_CUT;
    return judge(file, block);
}

/* Looks at the blocks that start in [from, to), which is at most a window long. */
static bool search_window(struct block_file *file, uint64_t from, uint64_t to, bool last,
                          struct block *found)
{
    char window[WINDOW + sizeof found->header - 1];
    ssize_t got = pread(file->fd, window, to - from + sizeof found->header - 1, (off_t)from);
    if (got < (ssize_t)sizeof found->header)
        return false;
    const char *end = window + got - (sizeof found->header - MARK_SIZE);
    bool any = false;
    for (const char *mark = window;
         (last || !any) && (mark = memmem(mark, (size_t)(end - mark), BLOCK_MARK, MARK_SIZE));
         mark++) {
        struct block block = {.offset = from + (uint64_t)(mark - window)};
        memcpy(&block.header, mark, sizeof block.header);
        if (judge(file, &block) == BLOCK_WHOLE) {
            *found = block;
            any = true;
        }
    }
    return any;
}

bool block_find(struct block_file *file, uint64_t from, uint64_t to, struct block *block)
{
    for (; from < to; from += WINDOW)
        if (search_window(file, from, to - from > WINDOW ? from + WINDOW : to, false, block))
            return true;
    return false;
}

bool block_from(struct block_file *file, uint64_t offset, struct block *block)
{
    return block_at(file, offset, block) == BLOCK_WHOLE ||
           block_find(file, offset, file->size, block);
}

bool block_find_last(struct block_file *file, struct block *block)
{
    for (uint64_t to = file->size, from; to; to = from) {
        from = to > WINDOW ? to - WINDOW : 0;
        if (search_window(file, from, to, true, block))
            return true;
    }
    return false;
}

static uint8_t *fresh_space(struct wake_buffer *buffer, size_t length)
{
    buffer->length = 0;
    return put_space(buffer, length);
}

/* The body lands on a word, whatever the length of the summary before it. */
static uint8_t *read_stored(struct block_file *file, const struct block *block, size_t length)
{
    size_t padding = -(size_t)block->header.summary % sizeof(uint64_t);
    uint8_t *stored = fresh_space(&file->stored, padding + length) + padding;
    off_t offset = (off_t)(block->offset + sizeof block->header);
    return pread(file->fd, stored, length, offset) == (ssize_t)length ? stored : NULL;
}

static const uint8_t *read_checked(struct block_file *file, const struct block *block)
{
    const struct block_header *header = &block->header;
    const uint8_t *stored = read_stored(file, block, header->stored);
    return stored &&
                   (uint32_t)wake_hash_bytes(file->id, stored, header->stored) == header->body_check
               ? stored
               : NULL;
}

bool block_is_sound(struct block_file *file, const struct block *block)
{
    return read_checked(file, block) != NULL;
}

bool block_read_body(struct block_file *file, const struct block *block, struct byte_cursor *body)
{
    const struct block_header *header = &block->header;
    const uint8_t *stored = read_checked(file, block);
    if (!stored)
        return false;
    size_t length = header->stored - header->summary;
    stored += header->summary;
    *body = (struct byte_cursor){stored, header->size, false};
    if (length == header->size)
        return true;

    uint8_t *expanded = fresh_space(&file->expanded, header->size);
    body->next = expanded;
    if (!file->zstd)
        file->zstd = ZSTD_createDCtx();
    return file->zstd &&
           ZSTD_decompressDCtx(file->zstd, expanded, header->size, stored, length) == header->size;
}

bool block_read_summary(struct block_file *file, const struct block *block,
                        struct byte_cursor *summary)
{
    uint32_t check;
    size_t length = block->header.summary;
    const uint8_t *stored = length > sizeof check ? read_stored(file, block, length) : NULL;
    if (!stored)
        return false;
    length -= sizeof check;
    memcpy(&check, stored + length, sizeof check);
    *summary = (struct byte_cursor){stored, length, false};
    return check == block_summary_check(stored, length);
}
