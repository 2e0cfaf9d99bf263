#include "tool/sources/core/unpack.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#include "tool/sources/core/dump.h"
#include "tool/system/scratch.h"

enum { BLOCK = 128 * 1024, PAGE = 4096 };

struct unpacker {
    ZSTD_DStream *stream;
    int packed, plain;
    off_t size;
    const char *damage;
    ZSTD_inBuffer in;
    bool frame_is_open;
    unsigned char input[BLOCK], output[BLOCK];
};

bool unpack_has_magic(struct byte_cursor head)
{
    uint32_t magic = 0;
    return take_copy(&head, &magic, sizeof magic) &&
           (magic == ZSTD_MAGICNUMBER ||
            (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START);
}

/* Fills `output`. Gives less only at the end, or at damage. */
static size_t unpack_block(struct unpacker *unpacker)
{
    ZSTD_outBuffer out = {unpacker->output, BLOCK, 0};
    while (out.pos < out.size && !unpacker->damage) {
        if (unpacker->in.pos == unpacker->in.size) {
            ssize_t got = read(unpacker->packed, unpacker->input, BLOCK);
            unpacker->in = (ZSTD_inBuffer){unpacker->input, got > 0 ? (size_t)got : 0, 0};
            if (got < 0)
                unpacker->damage = strerror(errno);
        }
        bool starved = unpacker->in.size == 0;
        if (starved && !unpacker->frame_is_open)
            break;
        size_t before = out.pos;
        size_t result = ZSTD_decompressStream(unpacker->stream, &out, &unpacker->in);
        unpacker->frame_is_open = result != 0;
        if (ZSTD_isError(result))
            unpacker->damage = ZSTD_getErrorName(result);
        else if (starved && unpacker->frame_is_open && out.pos == before)
            unpacker->damage = "it is cut short";
    }
    return out.pos;
}

static bool write_whole(int fd, const unsigned char *bytes, size_t size, off_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(fd, bytes + done, size - done, offset + (off_t)done);
        if (written <= 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

/* Most of a core is zeros, which become holes. */
static bool write_block(struct unpacker *unpacker, size_t size)
{
    static const unsigned char zeros[PAGE];
    size_t from = 0;
    for (size_t at = 0; at + PAGE <= size; at += PAGE) {
        if (memcmp(unpacker->output + at, zeros, PAGE) != 0)
            continue;
        if (!write_whole(unpacker->plain, unpacker->output + from, at - from,
                         unpacker->size + (off_t)from))
            return false;
        from = at + PAGE;
    }
    off_t offset = unpacker->size + (off_t)from;
    unpacker->size += (off_t)size;
    return write_whole(unpacker->plain, unpacker->output + from, size - from, offset);
}

static bool unpack_all(struct unpacker *unpacker, struct target *target)
{
    size_t size = unpack_block(unpacker);
    if (!dump_has_magic((struct byte_cursor){.next = unpacker->output, .left = size})) {
        if (unpacker->damage && size == 0)
            report(STATUS_REFUSED, "%s: cannot be decompressed: %s", target->path,
                   unpacker->damage);
        else
            report(STATUS_REFUSED, "%s: is compressed with zstd, but holds no core file",
                   target->path);
        return false;
    }
    unpacker->plain = scratch_open(NULL);
    bool written = unpacker->plain >= 0;
    for (; written && size; size = written ? unpack_block(unpacker) : 0)
        written = write_block(unpacker, size);
    if (!written || ftruncate(unpacker->plain, unpacker->size) != 0) {
        report(STATUS_REFUSED, "%s: cannot decompress it into %s: %s; TMPDIR names another folder",
               target->path, scratch_folder(), strerror(errno));
        return false;
    }
    if (unpacker->damage)
        report_damage(target, "decompression stopped after %lld bytes: %s",
                      (long long)unpacker->size, unpacker->damage);
    return true;
}

int unpack_core(struct target *target, int packed)
{
    struct unpacker *unpacker = must_allocate(1, sizeof *unpacker);
    unpacker->stream = ZSTD_createDStream();
    unpacker->packed = packed;
    unpacker->plain = -1;
    if (!unpacker->stream)
        unpacker->damage = "out of memory";
    bool done = unpack_all(unpacker, target);
    int plain = unpacker->plain;
    ZSTD_freeDStream(unpacker->stream);
    free(unpacker);
    if (!done && plain >= 0)
        close(plain);
    return done ? plain : -1;
}
