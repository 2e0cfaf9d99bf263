#include "tool/recorder/spool.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "tool/system/scratch.h"

bool spool_open(struct spool *spool)
{
    *spool = (struct spool){.files = {{.fd = scratch_open(NULL)}, {.fd = scratch_open(NULL)}}};
    return spool->files[0].fd >= 0 && spool->files[1].fd >= 0;
}

void spool_close(struct spool *spool)
{
    for (size_t i = 0; i < 2; i++) {
        block_file_rest(&spool->files[i]);
        if (spool->files[i].fd >= 0)
            close(spool->files[i].fd);
    }
    free(spool->blocks);
}

struct spooled_block *spool_add(struct spool *spool, struct packed_block *packed,
                                const struct block_totals *totals)
{
    if (!spool->held[!spool->filling])
        spool->filling = !spool->filling;
    struct block_file *file = &spool->files[spool->filling];
    struct block block = {file->size, packed->header};
    const char *stored = packed->bytes.data + sizeof block.header;
    size_t length = packed->bytes.length - sizeof block.header;
    block_seal(&block.header, file->id, stored, length);
    errno = ENOSPC; /* for a short write */
    if (pwrite(file->fd, stored, length, (off_t)(block.offset + sizeof block.header)) !=
        (ssize_t)length)
        return NULL;
    file->size = block_end(&block);
    spool->held[spool->filling]++;
    spool->blocks =
        must_grow(spool->blocks, &spool->capacity, spool->end + 1, sizeof *spool->blocks);
    spool->blocks[spool->end] =
        (struct spooled_block){.block = block, .totals = *totals, .file = spool->filling};
    return &spool->blocks[spool->end++];
}

bool spool_read(struct spool *spool, const struct spooled_block *spooled, struct byte_cursor *body)
{
    return block_read_body(&spool->files[spooled->file], &spooled->block, body);
}

void spool_trim(struct spool *spool)
{
    for (; spool->first < spool->end && spool->blocks[spool->first].is_done; spool->first++) {
        unsigned index = spool->blocks[spool->first].file;
        if (!--spool->held[index] && ftruncate(spool->files[index].fd, 0) == 0)
            spool->files[index].size = 0;
    }
    if (spool->first > spool->end / 2) {
        spool->end -= spool->first;
        memmove(spool->blocks, spool->blocks + spool->first, spool->end * sizeof *spool->blocks);
        spool->first = 0;
    }
}
