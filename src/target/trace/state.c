/* Whether a trace's program runs, and how it ended. */
#include "format/chunk.h"
#include "format/folder.h"
#include "format/notes.h"
#include "target/trace/private.h"

/* The counter of the last record in a writer's current chunk; 0 if that cannot be told. */
static uint64_t last_counter_of(struct wake_image *image, uint32_t index)
{
    uint32_t at = wake_writer_at(image, index)->chunk;
    const struct wake_chunk *chunk = NULL;
    if (at < wake_chunks_used(image))
        chunk = wake_image_at(image, wake_chunk_offset(&image->geometry, at),
                              image->geometry.chunk_size);
    if (!chunk || wake_chunk_writer(chunk->state) != index)
        return 0;
    const uint64_t *words = (const void *)chunk;
    uint32_t used = (uint32_t)chunk->fill;
    size_t end = used < image->geometry.chunk_size ? used / sizeof *words : 0;
    uint64_t base = 0;
    uint64_t last = chunk->started;
    for (size_t next = sizeof *chunk / sizeof *words; next < end && wake_head_words(words[next]);
         next += wake_head_words(words[next])) {
        if (wake_head_id(words[next]) != WAKE_ID_CONTEXT)
            last = base + wake_head_ticks(words[next]);
        else if (next + WAKE_CONTEXT_WORDS <= end)
            base = words[next + 2];
    }
    return last;
}

static const struct wake_writer *last_writer(struct wake_image *image)
{
    const struct wake_writer *last = NULL;
    uint64_t latest = 0;
    for (uint32_t index = 0; index < wake_writers_used(image); index++) {
        const struct wake_writer *writer = wake_writer_at(image, index);
        uint64_t counter = writer->owner ? last_counter_of(image, index) : 0;
        if (writer->owner && counter >= latest) {
            last = writer;
            latest = counter;
        }
    }
    return last;
}

static void find_signal(struct trace *trace)
{
    uint64_t count = trace->image.header->note_count;
    for (uint64_t age = 0; age < count && age < trace->image.geometry.note_count; age++) {
        struct wake_note note;
        if (wake_note_read(&trace->image, count - age, &note) && note.kind == WAKE_NOTE_SIGNAL &&
            note.pid == trace->last_pid) {
            trace->target.program.signal = note.signal;
            trace->signal_note = count - age;
            return;
        }
    }
}

static void judge_end(struct trace *trace)
{
    const struct wake_writer *writer = last_writer(&trace->image);
    bool exited = writer ? writer->exited : trace->image.header->clean_exit;
    trace->last_pid = writer ? (uint32_t)(writer->owner >> 32) : trace->identity.pid;
    trace->target.program.state = exited ? STATE_EXITED : STATE_DIED;
    if (!exited)
        find_signal(trace);
}

bool trace_is_running(struct target *target)
{
    struct trace *trace = trace_of(target);
    struct program *program = &target->program;
    const struct wake_header *header = trace->image.header;
    if (program->state == STATE_EXITED || program->state == STATE_DIED)
        return false;
    if (trace->fd >= 0 && wake_trace_is_running(trace->fd))
        program->state = STATE_RUNNING;
    else
        judge_end(trace);
    memcpy(trace->output, header->output, sizeof trace->output - 1);
    program->output = *trace->output ? trace->output : "stderr";
    program->has_sink = header->has_sink;
    program->active_ns = header->active_ns;
    return program->state == STATE_RUNNING;
}

size_t trace_members(struct target *target, uint32_t *pids, size_t capacity)
{
    const struct wake_image *image = &trace_of(target)->image;
    size_t count = 0;
    for (uint32_t index = 0; index < wake_writers_used(image) && count < capacity; index++) {
        uint32_t pid = (uint32_t)(wake_writer_at(image, index)->owner >> 32);
        size_t known = 0;
        while (known < count && pids[known] != pid)
            known++;
        if (pid && known == count)
            pids[count++] = pid;
    }
    return count;
}
