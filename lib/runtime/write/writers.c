#include "lib/runtime/write/writers.h"

#include "lib/format/ending.h"
#include "lib/os/thread_end.h"
#include "lib/runtime/state/pool_room.h"

#define END_MARK_LINK (UINT32_C(1) << 31) /* with the index of the writer that has the mark */

enum { CROWD_MIN = 16, CROWD_SHARE = 64, PROBES_FOR_A_CLAIM = 2 };

static uint32_t crowd_size(const struct wake_image *image)
{
    uint32_t share = wake_pool_capacity(image) / CROWD_SHARE;
    share = share < image->geometry.writer_count / 8 ? share : image->geometry.writer_count / 8;
    return share > CROWD_MIN ? share : CROWD_MIN;
}

static uint64_t owner_word(const struct wake_runtime *runtime, uint32_t tid)
{
    return (uint64_t)runtime->process->pid << 32 | tid;
}

/* The chunk that a writer last began, if it is still there. */
static struct wake_chunk *last_chunk(const struct wake_image *image, uint32_t index)
{
    const struct wake_writer *writer = wake_writer_at(image, index);
    uint32_t at = writer->chunk;
    uint64_t state = at < wake_units_used(image) ? wake_unit_at(image, at)->state : 0;
    bool kept = state & WAKE_CHUNK_READY && wake_chunk_writer(state) == index &&
                wake_chunk_number(state) >= writer->keep_from;
    return kept ? wake_chunk_at(image, at) : NULL;
}

uint64_t wake_writer_records(const struct wake_image *image, uint32_t index)
{
    const struct wake_chunk *last = last_chunk(image, index);
    return last ? last->first + last->fill / WAKE_ONE_RECORD
                : wake_writer_at(image, index)->written;
}

void wake_writer_pin(struct wake_image *image, struct wake_writer *writer, uint32_t units)
{
    uint32_t before = writer->units;
    if (units == before)
        return;
    writer->units = (uint16_t)units;
    wake_extra(image)->pinned_units += units - before;
}

static void unpin_writer(struct wake_image *image, uint32_t index)
{
    struct wake_writer *writer = wake_writer_at(image, index);
    struct wake_chunk *last = last_chunk(image, index);
    if (last)
        last->edges |= WAKE_CHUNK_LAST_OF_THREAD;
    /* The count goes first, so that it outlives the chunks. */
    writer->written = wake_writer_records(image, index);
    writer->history = 0;
    writer->keep_from = writer->next_number;
    wake_writer_pin(image, writer, 0);
}

static void free_writer(struct wake_image *image, uint32_t index)
{
    struct wake_writer *writer = wake_writer_at(image, index);
    unpin_writer(image, index);
    writer->pid_namespace = 0;
    writer->death = 0;
    writer->end_mark = 0;
    writer->exited = false;
    writer->generation++;
    writer->owner = 0;
    image->header->writers_active--;
}

void wake_writer_release(struct wake_runtime *runtime, const struct wake_thread *thread,
                         struct wake_lane *lane)
{
    bool has_mark = lane->writer == thread->marked_writer;
    lane->window = 0;
    lane->chunk = NULL;
    if (!has_mark)
        lane->writer = NULL;
    atomic_signal_fence(memory_order_seq_cst);
    (has_mark ? unpin_writer : free_writer)(&runtime->image, lane->writer_index);
}

static bool is_marked_as_ended(const struct wake_image *image, const struct wake_writer *writer)
{
    uint32_t mark = writer->end_mark;
    if (!(mark & END_MARK_LINK))
        return mark & WAKE_END_MARKED;
    if (mark - END_MARK_LINK >= wake_writers_used(image))
        return false;
    /* Only its thread's end frees that one. */
    const struct wake_writer *first = wake_writer_at(image, mark - END_MARK_LINK);
    uint64_t owner = first->owner;
    if (owner && !(owner >> 32))
        return false;
    return owner != writer->owner || first->pid_namespace != writer->pid_namespace ||
           first->end_mark & WAKE_END_MARKED;
}

/* Threads may trace on while their process exits, so `exited` alone is not enough. */
static bool has_exited_and_is_silent(struct wake_image *image, uint32_t index)
{
    return wake_writer_at(image, index)->exited &&
           wake_last_record(image, index).ns + WAKE_NS_PER_S < wake_wall_ns();
}

static bool is_among_latest_deaths(struct wake_image *image, struct wake_writer *writer)
{
    if (!writer->death)
        writer->death = (uint32_t)++image->header->death_serial;
    return (uint32_t)image->header->death_serial - writer->death < crowd_size(image) / 2 &&
           wake_pool_can_pin(image, 1);
}

static bool may_free_writer(struct wake_runtime *runtime, uint32_t index, uint64_t owner)
{
    struct wake_image *image = &runtime->image;
    struct wake_writer *writer = wake_writer_at(image, index);
    const struct wake_process *process = runtime->process;
    uint32_t pid = (uint32_t)(owner >> 32);
    uint32_t tid = (uint32_t)owner;
    uint32_t pid_namespace = writer->pid_namespace;
    if (pid == 0 || pid > INT32_MAX || !pid_namespace)
        return false;
    if (is_marked_as_ended(image, writer))
        return writer->exited || pid != tid || !is_among_latest_deaths(image, writer);
    /* The kernel knows no pid of another namespace, and gives an ended one's number to the next. */
    if (pid_namespace != process->pid_namespace ||
        (pid == process->pid && writer->exited && !process->exited))
        return has_exited_and_is_silent(image, index);
    if (!wake_thread_is_gone(pid, tid))
        return false;
    bool has_died =
        !writer->exited && pid != process->pid && (pid == tid || wake_thread_is_gone(pid, pid));
    return !has_died || !is_among_latest_deaths(image, writer);
}

static void free_if_gone(struct wake_runtime *runtime, uint32_t index, uint32_t tid)
{
    struct wake_writer *writer = wake_writer_at(&runtime->image, index);
    uint8_t generation = writer->generation;
    uint64_t owner = writer->owner;
    if (!may_free_writer(runtime, index, owner) ||
        !atomic_compare_exchange_strong(&writer->owner, &owner, tid))
        return;
    /* Owners of different namespaces look alike, so another may have come since the verdict. */
    if (writer->generation == generation)
        free_writer(&runtime->image, index);
    else
        writer->owner = owner;
}

void wake_writers_sweep(struct wake_runtime *runtime, uint32_t tid, uint32_t count)
{
    struct wake_image *image = &runtime->image;
    uint32_t used = wake_writers_used(image);
    if (image->header->writers_active <= crowd_size(image) &&
        wake_pool_pinned(image) <= wake_pool_capacity(image) / 8)
        return;
    /* Free ones cost no system call, so it passes over several for each that it looks at. */
    uint32_t steps = count * 8 < used ? count * 8 : used;
    while (count && steps-- > 0) {
        uint32_t index = runtime->next_probe++ % used;
        if (wake_writer_at(image, index)->owner) {
            free_if_gone(runtime, index, tid);
            count--;
        }
    }
}

static bool take_writer(struct wake_runtime *runtime, uint32_t index, uint32_t tid)
{
    struct wake_writer *writer = wake_writer_at(&runtime->image, index);
    uint64_t nobody = 0;
    if (writer->owner ||
        !atomic_compare_exchange_strong(&writer->owner, &nobody, owner_word(runtime, tid)))
        return false;
    runtime->image.header->writers_active++;
    return true;
}

/* The search goes on where the last one stopped, so it is short wherever many are free. */
static bool take_freed_writer(struct wake_runtime *runtime, uint32_t tid, uint32_t *index)
{
    struct wake_image *image = &runtime->image;
    uint32_t used = wake_writers_used(image);
    for (uint32_t steps = WAKE_RESERVE_WRITERS; steps < used; steps++) {
        *index =
            WAKE_RESERVE_WRITERS + wake_extra(image)->next_writer++ % (used - WAKE_RESERVE_WRITERS);
        if (take_writer(runtime, *index, tid))
            return true;
    }
    return false;
}

static bool take_new_writer(struct wake_runtime *runtime, uint32_t tid, uint32_t *index)
{
    struct wake_image *image = &runtime->image;
    const struct wake_geometry *geometry = &image->geometry;
    for (*index = wake_writers_used(image); *index < geometry->writer_count; ++*index) {
        uint64_t offset = geometry->writers + *index * sizeof(struct wake_writer);
        uint32_t used = *index;
        if (offset % geometry->page_size == 0 &&
            !wake_image_commit(image, offset, sizeof(struct wake_writer)))
            return false;
        atomic_compare_exchange_strong(&image->header->writers_used, &used, *index + 1);
        if (take_writer(runtime, *index, tid))
            return true;
    }
    return false;
}

static bool take_any_writer(struct wake_runtime *runtime, uint32_t tid, bool severe,
                            uint32_t *index)
{
    struct wake_image *image = &runtime->image;
    uint32_t used = wake_writers_used(image);
    uint32_t taken = image->header->writers_active + WAKE_RESERVE_WRITERS;
    if (wake_pool_can_pin(image, 1) &&
        ((taken + used / 8 < used && take_freed_writer(runtime, tid, index)) ||
         take_new_writer(runtime, tid, index) ||
         (taken < used && take_freed_writer(runtime, tid, index))))
        return true;
    for (*index = 0; severe && *index < used; ++*index) {
        if (take_writer(runtime, *index, tid))
            return true;
    }
    return false;
}

static void watch_for_end(struct wake_runtime *runtime, struct wake_thread *thread,
                          struct wake_writer *writer)
{
    struct wake_image *image = &runtime->image;
    if (thread->marked_writer)
        writer->end_mark =
            END_MARK_LINK | (uint32_t)(thread->marked_writer - wake_writer_at(image, 0));
    else if (wake_end_mark_arm(&writer->end_mark, image->header, image->geometry.heap))
        thread->marked_writer = writer;
}

bool wake_writer_claim(struct wake_runtime *runtime, struct wake_thread *thread,
                       struct wake_lane *lane, bool severe)
{
    struct wake_process *process = runtime->process;
    uint32_t index = 0;
    wake_writers_sweep(runtime, thread->tid, PROBES_FOR_A_CLAIM);
    if (!take_any_writer(runtime, thread->tid, severe, &index))
        return false;
    struct wake_writer *writer = wake_writer_at(&runtime->image, index);
    if (!atomic_exchange(&process->recorded, true))
        wake_extra(&runtime->image)->has_recorded = true;
    process->claimed_writers[index / 32] |= UINT32_C(1) << index % 32;
    process->claimed_groups[index / 32 / 32] |= UINT32_C(1) << index / 32 % 32;
    if (index >= WAKE_RESERVE_WRITERS &&
        process->pid_namespace != runtime->image.header->identity.pid_namespace)
        watch_for_end(runtime, thread, writer);
    writer->pid_namespace = process->pid_namespace;
    if (process->exited)
        writer->exited = true;
    lane->writer_index = index;
    lane->writer = writer;
    return true;
}
