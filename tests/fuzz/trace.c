/* The trace reader. Checksums are put right first, so that changes reach the code behind them. */
#include <stdlib.h>

#include "lib/format/chunk.h"
#include "tool/sources/trace/trace.h"

static void mend_checksums(char *bytes, size_t size)
{
    struct wake_header *header = (void *)bytes;
    const struct wake_geometry *geometry = &header->identity.geometry;
    wake_identity_seal(&header->identity);
    if (wake_identity_check(&header->identity) != WAKE_IDENTITY_GOOD)
        return;
    struct wake_image image = {.header = header, .is_format_1 = false};
    for (uint64_t at = geometry->pool; at + geometry->unit_size <= size;
         at += geometry->unit_size) {
        struct wake_chunk *chunk = (void *)(bytes + at);
        if (chunk->units - 1 >= WAKE_CHUNK_UNITS_MAX ||
            chunk->units * geometry->unit_size > size - at)
            continue;
        chunk->check =
            wake_chunk_check(&image, chunk->state, chunk->first, chunk->started, chunk->units);
        *wake_chunk_word(chunk, wake_chunk_room(geometry, (uint32_t)chunk->units)) = chunk->state;
    }
    for (size_t i = 0; i < WAKE_BLOCK_BUCKETS; i++) {
        uint64_t at = header->blocks[i];
        if (!at || at % 8 || at > size - sizeof(struct wake_block))
            continue;
        struct wake_block *block = (void *)(bytes + at);
        if (block->size <= size - at - sizeof *block)
            block->checksum = wake_hash_bytes(block->kind, block + 1, block->size);
    }
}

static void ignore_crash(void *context, const void *body, size_t size)
{
    (void)context;
    (void)body;
    (void)size;
}

static void read_everything(struct target *target, uint64_t tail)
{
    WAKE_SCOPED_RULES rules = {0};
    WAKE_SCOPED_BUFFER message = {0};
    struct site_list sites;
    struct event event;
    target->kind->sites(target, &sites);
    target->kind->rules(target, &rules);
    target->kind->crashes(target, ignore_crash, NULL);
    target->kind->start(target, &(struct reading){.tail = tail});
    while (target->kind->next(target, &event) == NEXT_EVENT) {
        message.length = 0;
        event_add_message(&message, &event);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct target *target = NULL;
    void *bytes = NULL;
    if (!size || posix_memalign(&bytes, 64, size) != 0)
        return 0;
    memcpy(bytes, data, size);
    if (size >= sizeof(struct wake_header) && size % 8 == 0)
        mend_checksums(bytes, size);
    if (trace_open_memory("fuzzed", bytes, size, &target) == STATUS_DONE) {
        read_everything(target, data[size - 1] % 2);
        target->kind->close(target);
    }
    free(bytes);
    return 0;
}
