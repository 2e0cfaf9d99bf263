/*
 * Reads any bytes as an archive. No fuzzer gets past a checksum or far into zstd, so blocks are
 * expanded before they are mutated, and read both as they are and with fresh checksums.
 */

#include "tests/fuzz/support.h"
#include "tool/archive/block.h"
#include "tool/model/target.h"

enum { EVENTS_MAX = 2000 };

extern const struct target_kind archive_kind;
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static void touch_crash(void *context, const void *body, size_t size)
{
    put_bytes(context, body, size);
}

static void read_events(struct target *target, const struct reading *reading)
{
    char space[4096];
    struct event event;
    target->kind->start(target, reading);
    for (int i = 0; i < EVENTS_MAX && target->kind->next(target, &event) == NEXT_EVENT; i++) {
        WAKE_SCOPED_BUFFER line = WAKE_BUFFER_IN(space);
        if (event_is_record(&event))
            wake_render_line(&line, &event.entry, 0);
        else if (event.text)
            put_text(&line, event.text);
    }
}

static void read_archive(const void *bytes, size_t size)
{
    int fd = file_of(bytes, size);
    struct target *target = NULL;
    if (archive_kind.open("/proc/self/archive", fd, &target) != STATUS_DONE)
        return;
    struct site_list sites;
    WAKE_SCOPED_BUFFER crashes = {0};
    target->kind->sites(target, &sites);
    target->kind->crashes(target, touch_crash, &crashes);
    read_events(target, &(struct reading){.follow = true});
    read_events(target, &(struct reading){.tail = 3, .since_ns = 1});
    target->kind->close(target);
}

static void reseal(struct byte_cursor in, struct wake_buffer *out, bool expand)
{
    static uint8_t expanded[1 << 16];
    struct archive_header file;
    struct block_header header;
    const uint8_t *bytes = take_bytes(&in, sizeof file);
    if (!bytes)
        return;
    memcpy(&file, bytes, sizeof file);
    file.check = archive_header_check(&file);
    put_bytes(out, &file, sizeof file);
    while ((bytes = take_bytes(&in, sizeof header))) {
        memcpy(&header, bytes, sizeof header);
        size_t length = header.stored < in.left ? header.stored : in.left;
        const uint8_t *body = take_bytes(&in, length);
        if (expand && length < header.size &&
            ZSTD_decompress(expanded, sizeof expanded, body, length) == header.size) {
            body = expanded;
            length = header.size;
        }
        block_seal(&header, file.id, body, length);
        put_bytes(out, &header, sizeof header);
        put_bytes(out, body, length);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    WAKE_SCOPED_BUFFER sealed = {0};
    reseal((struct byte_cursor){data, size, false}, &sealed, false);
    if (sealed.length)
        read_archive(sealed.data, sealed.length);
    read_archive(data, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    WAKE_SCOPED_BUFFER plain = {0};
    if (seed % 8)
        reseal((struct byte_cursor){data, size, false}, &plain, true);
    if (plain.length && plain.length <= room) {
        memcpy(data, plain.data, plain.length);
        size = plain.length;
    }
    return LLVMFuzzerMutate(data, size, room);
}
