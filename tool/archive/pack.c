#include "tool/archive/pack.h"

/* A part of this size earns back the cost of an entropy table of its own. */
enum { OWN_FRAME_SIZE = 1024 };

static void tune(ZSTD_CCtx *zstd, enum compression_hint hint)
{
    /* Levels 1 and 2 can miss a short cycle, as of a loop's index, and are then 20 times slower. */
    static const int levels[] = {[HINT_TEXT] = 1, [HINT_NUMBERS] = 3, [HINT_WORTH_TIME] = 7};
    ZSTD_CCtx_reset(zstd, ZSTD_reset_session_and_parameters);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, levels[hint]);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_contentSizeFlag, 0);
    if (hint == HINT_NUMBERS)
        ZSTD_CCtx_setParameter(zstd, ZSTD_c_minMatch, 7);
}

/*
 * A frame of raw blocks (RFC 8878). libzstd writes one only after it has tried for better, which at
 * its fastest level still adds 3 to 5% to the instructions of a recorder that writers wait for.
 */
static void add_raw_frame(struct wake_buffer *out, const struct wake_buffer *bytes)
{
    static const uint8_t magic_and_window[] = {0x28, 0xb5, 0x2f, 0xfd, 0, 0x38};
    put_bytes(out, magic_and_window, sizeof magic_and_window);
    for (size_t at = 0, length; at < bytes->length; at += length) {
        size_t left = bytes->length - at;
        length = left < ZSTD_BLOCKSIZE_MAX ? left : ZSTD_BLOCKSIZE_MAX;
        uint32_t header = (uint32_t)length << 3 | (length == left);
        put_bytes(out, &header, 3);
        put_bytes(out, bytes->data + at, length);
    }
}

static bool add_frame(struct packed_block *block, const struct wake_buffer *bytes,
                      enum compression_hint hint)
{
    if (!bytes->length)
        return true;
    if (hint == HINT_AS_IT_IS) {
        add_raw_frame(&block->bytes, bytes);
        return true;
    }
    size_t room = ZSTD_compressBound(bytes->length);
    uint8_t *frame = put_space(&block->bytes, room);
    tune(block->zstd, hint);
    size_t size = ZSTD_compress2(block->zstd, frame, room, bytes->data, bytes->length);
    block->bytes.length -= ZSTD_isError(size) ? room : room - size;
    return !ZSTD_isError(size);
}

static bool add_pending(struct packed_block *block)
{
    bool added = add_frame(block, &block->pending, HINT_TEXT);
    block->pending.length = 0;
    return added;
}

static bool compress_parts(struct packed_block *block, const struct body_part *parts, size_t count)
{
    if (!block->zstd)
        block->zstd = ZSTD_createCCtx();
    if (!block->zstd)
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct body_part *part = &parts[i];
        if (part->bytes->length < OWN_FRAME_SIZE)
            put_bytes(&block->pending, part->bytes->data, part->bytes->length);
        else if (!add_pending(block) || !add_frame(block, part->bytes, part->hint))
            return false;
    }
    return add_pending(block);
}

static void start_body(struct packed_block *block)
{
    block->bytes.length = block->pending.length = 0;
    put_space(&block->bytes, sizeof block->header);
    put_bytes(&block->bytes, block->summary.data, block->summary.length);
}

void block_pack(struct packed_block *block, enum block_kind kind, const struct body_part *parts,
                size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += parts[i].bytes->length;
    block->header = (struct block_header){
        .kind = (uint16_t)kind, .summary = (uint16_t)block->summary.length, .size = (uint32_t)size};
    start_body(block);
    size_t body_start = block->bytes.length;
    if (compress_parts(block, parts, count) && block->bytes.length - body_start < size)
        return;
    start_body(block);
    for (size_t i = 0; i < count; i++)
        put_bytes(&block->bytes, parts[i].bytes->data, parts[i].bytes->length);
}

void packed_block_free(struct packed_block *block)
{
    wake_buffer_free(&block->summary);
    wake_buffer_free(&block->bytes);
    wake_buffer_free(&block->pending);
    ZSTD_freeCCtx(block->zstd);
}
