#include "tool/archive/thread_records.h"

#include <stdlib.h>
#include <string.h>

#include "tool/base/allocate.h"

enum { STREAMS_MAX = 1 << 17 };

struct kept_thread_record {
    uint32_t stream, pid, tid;
    uint64_t *words;
    size_t length, capacity;
};

/* High streams come out of an archive, where each run starts with its own. They share a slot. */
static size_t slot_of(uint32_t stream)
{
    return stream < STREAMS_MAX ? stream + 1 : 0;
}

void thread_records_keep(struct thread_records *kept, uint32_t stream,
                         const struct wake_context *context, const struct wake_record *record)
{
    size_t slot = slot_of(stream);
    kept->by_stream =
        must_grow(kept->by_stream, &kept->capacity, slot + 1, sizeof *kept->by_stream);
    struct kept_thread_record *own = &kept->by_stream[slot];
    if (own->capacity < record->length) {
        free(own->words);
        own->words = must_allocate(own->capacity = record->length, sizeof *own->words);
    }
    memcpy(own->words, record->words, record->length * sizeof *own->words);
    own->length = record->length;
    own->stream = stream;
    own->pid = context->pid;
    own->tid = context->tid;
}

void thread_records_forget(struct thread_records *kept, uint32_t stream)
{
    if (slot_of(stream) < kept->capacity)
        kept->by_stream[slot_of(stream)].length = 0;
}

bool thread_records_find(const struct thread_records *kept, uint32_t stream,
                         const struct wake_context *context, struct wake_record *record)
{
    const struct kept_thread_record *own =
        slot_of(stream) < kept->capacity ? &kept->by_stream[slot_of(stream)] : NULL;
    if (!own || !own->length || own->stream != stream || own->pid != context->pid ||
        own->tid != context->tid)
        return false;
    *record = (struct wake_record){.kind = WAKE_RECORD_RESERVED,
                                   .id = WAKE_ID_TAGS,
                                   .words = own->words,
                                   .length = own->length};
    return true;
}

void thread_records_free(struct thread_records *kept)
{
    for (size_t i = 0; i < kept->capacity; i++)
        free(kept->by_stream[i].words);
    free(kept->by_stream);
    *kept = (struct thread_records){0};
}
