#include "lib/runtime/write/writers.h"

#include "lib/format/chunk.h"
#include "lib/format/ending.h"
#include "lib/os/process.h"

enum { CROWD_MIN = 8, CROWD_SHARE = 16, ADOPTION_PROBES = 8 };

uint32_t wake_pool_capacity(const struct wake_image *image)
{
    return image->header->pool_frozen ? wake_chunks_used(image) : image->geometry.chunk_count;
}

static uint32_t crowd_size(const struct wake_image *image)
{
    uint32_t share = wake_pool_capacity(image) / CROWD_SHARE;
    return share > CROWD_MIN ? share : CROWD_MIN;
}

static uint64_t owner_word(const struct wake_runtime *runtime, uint32_t tid)
{
    return (uint64_t)runtime->process->pid << 32 | tid;
}

static bool is_recent_death(struct wake_runtime *runtime, struct wake_writer *writer, uint32_t pid)
{
    struct wake_header *header = runtime->image.header;
    if (writer->exited || !wake_process_is_gone(pid))
        return false;
    if (!writer->death)
        writer->death = ++header->death_serial;
    return header->death_serial - writer->death < crowd_size(&runtime->image) / 2;
}

/*
 * The writer passes through an owner without a pid, whom nobody judges, so that the old namespace
 * and mark are never taken for the new owner's. Owners of different namespaces may look alike, so a
 * verdict that rests on the mark holds only if that is still there.
 */
static bool change_owner(struct wake_runtime *runtime, struct wake_writer *writer, uint64_t owner,
                         uint32_t tid, bool needs_mark)
{
    if (!atomic_compare_exchange_strong(&writer->owner, &owner, tid))
        return false;
    bool changed = atomic_exchange(&writer->exited, false) || !needs_mark;
    if (changed)
        writer->pid_namespace = 0;
    writer->owner = changed ? owner_word(runtime, tid) : owner;
    return changed;
}

/* Threads may trace on while their process exits, so the mark alone is not enough. */
static bool has_exited_and_is_silent(struct wake_image *image, uint32_t index)
{
    return wake_writer_at(image, index)->exited &&
           wake_last_record(image, index).ns + WAKE_NS_PER_S < wake_wall_ns();
}

/* Makes this thread the owner of a writer whose thread is gone. */
static bool seize_writer(struct wake_runtime *runtime, uint32_t index, uint32_t tid,
                         bool spare_deaths)
{
    struct wake_writer *writer = wake_writer_at(&runtime->image, index);
    const struct wake_process *process = runtime->process;
    uint64_t owner = writer->owner;
    uint32_t pid = (uint32_t)(owner >> 32);
    uint32_t pid_namespace = writer->pid_namespace;
    if (pid == 0 || pid > INT_MAX || !pid_namespace)
        return false;
    /* The kernel knows no pid of another namespace, and gives an ended one's number to the next. */
    if (pid_namespace != process->pid_namespace ||
        (pid == process->pid && writer->exited && !process->exited))
        return has_exited_and_is_silent(&runtime->image, index) &&
               change_owner(runtime, writer, owner, tid, true);
    return wake_thread_is_gone(pid, (uint32_t)owner) &&
           !(spare_deaths && is_recent_death(runtime, writer, pid)) &&
           change_owner(runtime, writer, owner, tid, false);
}

/* The chunk that a writer last began, if it is still there. */
static struct wake_chunk *last_chunk(const struct wake_image *image, uint32_t index)
{
    const struct wake_writer *writer = wake_writer_at(image, index);
    uint32_t at = writer->chunk;
    if (at >= wake_chunks_used(image))
        return NULL;
    struct wake_chunk *chunk = wake_chunk_at(image, at);
    uint64_t state = chunk->state;
    bool kept = state & WAKE_CHUNK_READY && wake_chunk_writer(state) == index &&
                wake_chunk_number(state) >= writer->keep_from;
    return kept ? chunk : NULL;
}

static uint64_t records_written(const struct wake_writer *writer, const struct wake_chunk *last)
{
    return last ? last->first + last->fill / WAKE_ONE_RECORD : writer->written;
}

static void free_writer(struct wake_image *image, uint32_t index)
{
    struct wake_writer *writer = wake_writer_at(image, index);
    /* The count goes first, so that it outlives the chunks. */
    writer->written = records_written(writer, last_chunk(image, index));
    writer->keep_from = writer->next_number;
    writer->pid_namespace = 0;
    writer->owner = 0;
    image->header->writers_active--;
}

void wake_writers_sweep(struct wake_runtime *runtime, uint32_t tid)
{
    struct wake_image *image = &runtime->image;
    uint32_t used = wake_writers_used(image);
    if (!used || image->header->writers_active <= crowd_size(image))
        return;
    uint32_t index = runtime->next_probe++ % used;
    if (seize_writer(runtime, index, tid, true))
        free_writer(image, index);
}

void wake_writers_purge(struct wake_runtime *runtime, uint32_t tid)
{
    struct wake_image *image = &runtime->image;
    for (uint32_t index = wake_writers_used(image); index-- > 0;) {
        if (seize_writer(runtime, index, tid, false))
            free_writer(image, index);
    }
}

static bool adopt_writer(struct wake_runtime *runtime, uint32_t tid, uint32_t *index)
{
    struct wake_image *image = &runtime->image;
    uint32_t used = wake_writers_used(image);
    if (!used || image->header->writers_active < crowd_size(image))
        return false;
    for (int probe = 0; probe < ADOPTION_PROBES; probe++) {
        *index = runtime->next_probe++ % used;
        if (seize_writer(runtime, *index, tid, true))
            return true;
    }
    return false;
}

static bool take_free_writer(struct wake_runtime *runtime, uint32_t tid, uint32_t *index)
{
    struct wake_image *image = &runtime->image;
    struct wake_header *header = image->header;
    uint32_t used = wake_writers_used(image);
    bool some_are_free = header->writers_active < used || used == image->geometry.writer_count;
    for (*index = some_are_free ? 0 : used; *index < image->geometry.writer_count; ++*index) {
        struct wake_writer *writer = wake_writer_at(image, *index);
        uint32_t expected_used = *index;
        uint64_t nobody = 0;
        if (*index >= header->writers_used) {
            if (!wake_image_commit(image, image->geometry.writers + *index * sizeof *writer,
                                   sizeof *writer))
                return false;
            atomic_compare_exchange_strong(&header->writers_used, &expected_used, *index + 1);
        }
        if (!writer->owner &&
            atomic_compare_exchange_strong(&writer->owner, &nobody, owner_word(runtime, tid))) {
            header->writers_active++;
            return true;
        }
    }
    return false;
}

bool wake_writer_claim(struct wake_runtime *runtime, struct wake_lane *lane, uint32_t tid)
{
    uint32_t index = 0;
    if (!adopt_writer(runtime, tid, &index) && !take_free_writer(runtime, tid, &index))
        return false;
    struct wake_writer *writer = wake_writer_at(&runtime->image, index);
    runtime->process->recorded = true;
    writer->death = 0;
    /* Not one assignment, which could undo the mark of a thread that is in exit just now. */
    writer->exited = false;
    writer->pid_namespace = runtime->process->pid_namespace;
    if (runtime->process->exited)
        writer->exited = true;
    lane->writer_index = index;
    lane->writer = writer;
    return true;
}

void wake_writer_resume(struct wake_runtime *runtime, struct wake_lane *lane, bool severe)
{
    struct wake_chunk *chunk = last_chunk(&runtime->image, lane->writer_index);
    uint64_t next_number = lane->writer->next_number;
    uint64_t fill = chunk ? chunk->fill : 0;
    uint32_t used = (uint32_t)fill;
    lane->room = wake_chunk_room(&runtime->image.geometry);
    lane->window = 0;
    lane->number = next_number ? next_number - 1 : 0;
    if (chunk && wake_chunk_number(chunk->state) == lane->number &&
        (chunk->severe != 0) == severe && used >= sizeof *chunk && used <= lane->room &&
        used % sizeof(uint64_t) == 0) {
        lane->first = chunk->first;
        lane->fill = fill;
        lane->unsettled = true;
        lane->chunk = chunk;
    } else {
        lane->first = records_written(lane->writer, chunk);
        lane->fill = 0;
    }
}
