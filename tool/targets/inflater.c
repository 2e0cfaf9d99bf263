#include "tool/targets/inflater.h"

#include <errno.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

#include "tool/base/allocate.h"

enum { PACKED_BLOCK = 64 * 1024, GZIP_ONLY = 16 };

static const unsigned char gzip_magic[] = {0x1f, 0x8b, Z_DEFLATED};
static const unsigned char zstd_magic[] = {0x28, 0xb5, 0x2f, 0xfd};

/* A file may hold several members of gzip, or frames of zstd, one after the other. */
struct inflater {
    struct inflow *packed;
    ZSTD_DCtx *zstd; /* NULL for gzip */
    z_stream gzip;
    ZSTD_inBuffer in;
    const char *damage;
    bool is_between_frames, has_ended;
    unsigned char block[PACKED_BLOCK];
};

static bool starts_with(const struct inflow *packed, const unsigned char *magic, size_t length)
{
    return packed->head_length >= length && memcmp(packed->head, magic, length) == 0;
}

static void give_up(struct inflater *inflater, const char *why)
{
    inflater->damage = why ? why : "it is malformed";
    inflater->has_ended = true;
}

struct inflater *inflater_open(struct inflow *packed)
{
    bool is_zstd = starts_with(packed, zstd_magic, sizeof zstd_magic);
    if (!is_zstd && !starts_with(packed, gzip_magic, sizeof gzip_magic))
        return NULL;
    struct inflater *inflater = must_allocate(1, sizeof *inflater);
    inflater->packed = packed;
    inflater->in.src = inflater->block;
    inflater->zstd = is_zstd ? ZSTD_createDCtx() : NULL;
    if (inflater->zstd)
        ZSTD_DCtx_setParameter(inflater->zstd, ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    else if (is_zstd || inflateInit2(&inflater->gzip, GZIP_ONLY + MAX_WBITS) != Z_OK)
        give_up(inflater, strerror(ENOMEM));
    return inflater;
}

void inflater_close(struct inflater *inflater)
{
    if (!inflater)
        return;
    if (inflater->damage)
        inflow_set_damage(inflater->packed, inflater->damage);
    ZSTD_freeDCtx(inflater->zstd);
    inflateEnd(&inflater->gzip);
    free(inflater);
}

static void unpack_zstd(struct inflater *inflater, ZSTD_outBuffer *out)
{
    size_t result = ZSTD_decompressStream(inflater->zstd, out, &inflater->in);
    inflater->is_between_frames = result == 0;
    if (ZSTD_isError(result))
        give_up(inflater, ZSTD_getErrorName(result));
}

static void unpack_gzip(struct inflater *inflater, ZSTD_outBuffer *out)
{
    z_stream *gzip = &inflater->gzip;
    /* As gzip does, it ignores what follows the last member, such as padding. */
    if (inflater->is_between_frames && inflater->block[inflater->in.pos] != *gzip_magic) {
        inflater->has_ended = true;
        return;
    }
    gzip->next_in = inflater->block + inflater->in.pos;
    gzip->avail_in = (uInt)(inflater->in.size - inflater->in.pos);
    gzip->next_out = out->dst;
    gzip->avail_out = (uInt)out->size;
    int result = inflate(gzip, Z_NO_FLUSH);
    inflater->in.pos = inflater->in.size - gzip->avail_in;
    out->pos = out->size - gzip->avail_out;
    inflater->is_between_frames = result == Z_STREAM_END;
    if (result == Z_STREAM_END)
        inflateReset(gzip);
    else if (result != Z_OK && result != Z_BUF_ERROR)
        give_up(inflater, gzip->msg);
}

/* False if the file has no more bytes. */
static bool have_input(struct inflater *inflater)
{
    if (inflater->in.pos == inflater->in.size) {
        inflater->in.size = inflow_read(inflater->packed, inflater->block, sizeof inflater->block);
        inflater->in.pos = 0;
    }
    return inflater->in.size != 0;
}

size_t inflater_read(struct inflater *inflater, void *bytes, size_t size)
{
    ZSTD_outBuffer out = {bytes, size, 0};
    while (!out.pos && !inflater->has_ended) {
        bool has_input = have_input(inflater);
        if (!has_input && inflater->is_between_frames)
            break;
        (inflater->zstd ? unpack_zstd : unpack_gzip)(inflater, &out);
        if (!has_input && !out.pos && !inflater->is_between_frames)
            give_up(inflater, "it is cut short");
    }
    return out.pos;
}
