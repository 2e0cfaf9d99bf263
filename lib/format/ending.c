#include "lib/format/ending.h"

#include "lib/format/chunk.h"
#include "lib/format/record.h"

static uint64_t word_in_chunk(struct wake_chunk *chunk, size_t index)
{
    return atomic_load_explicit(wake_chunk_word(chunk, 0) + index, memory_order_relaxed);
}

struct wake_instant wake_last_record(struct wake_image *image, uint32_t writer)
{
    uint32_t at = wake_writer_at(image, writer)->chunk;
    struct wake_chunk *chunk = NULL;
    if (at < wake_chunks_used(image))
        chunk = wake_image_at(image, wake_chunk_offset(&image->geometry, at),
                              image->geometry.chunk_size);
    if (!chunk || wake_chunk_writer(chunk->state) != writer)
        return (struct wake_instant){0, 0};
    uint32_t used = (uint32_t)chunk->fill;
    size_t end = used < image->geometry.chunk_size ? used / sizeof(uint64_t) : 0;
    struct wake_context context = {0};
    struct wake_instant last = {chunk->started, 0};
    for (size_t next = sizeof *chunk / sizeof(uint64_t), words = 1; words && next < end;
         next += words) {
        uint64_t head = word_in_chunk(chunk, next);
        words = wake_head_words(head);
        if (wake_head_id(head) != WAKE_ID_CONTEXT) {
            last.counter = context.counter + wake_head_ticks(head);
            last.ns = wake_context_ns(&context, wake_head_ticks(head));
        } else if (next + WAKE_CONTEXT_WORDS <= end) {
            context.counter = word_in_chunk(chunk, next + 2);
            context.ns = word_in_chunk(chunk, next + 3);
            context.scale = word_in_chunk(chunk, next + 4);
        }
    }
    return last;
}

const struct wake_writer *wake_last_writer(struct wake_image *image)
{
    const struct wake_writer *last = NULL;
    uint64_t latest = 0;
    for (uint32_t index = 0; index < wake_writers_used(image); index++) {
        const struct wake_writer *writer = wake_writer_at(image, index);
        uint64_t counter = writer->owner ? wake_last_record(image, index).counter : 0;
        if (writer->owner && counter >= latest) {
            last = writer;
            latest = counter;
        }
    }
    return last;
}
