#define pr_fmt(format) KBUILD_MODNAME ": " format

#include "kernel/lanes.h"

#include <linux/bitops.h>
#include <linux/slab.h>

enum { SEVERE_SHARE = 16, RARE_SHARE = 8 };

/* Each lane pins a slot, and each context may be taking one more. With none free, no lane moves. */
enum { SLOTS_PER_CPU = LANE_CONTEXTS * (WAKE_WORTHS + 1) };

/* A slot is the place of one chunk. */
struct ring {
    uint32_t first_slot, slot_count;
    atomic64_t cursor;
} ____cacheline_aligned;

DEFINE_PER_CPU(struct cpu_lanes, cpu_lanes);

static struct ring rings[WAKE_WORTHS];
static unsigned long *pinned_slots;
static uint32_t units_per_chunk;
static atomic_t writers_taken;

int lanes_start(void)
{
    const struct wake_image *image = &trace_memory.image;
    units_per_chunk = LANE_CHUNK_SIZE / image->geometry.unit_size;
    uint32_t slots = image->geometry.unit_count / units_per_chunk;
    unsigned cpus = num_present_cpus();
    if (slots < cpus * SLOTS_PER_CPU) {
        pr_err("size is too small for %u CPUs; %uM is enough\n", cpus, 4 + DIV_ROUND_UP(cpus, 4));
        return -EINVAL;
    }
    uint32_t severe = slots / SEVERE_SHARE, rare = slots / RARE_SHARE;
    rings[WAKE_WORTH_SEVERE] = (struct ring){.first_slot = 0, .slot_count = severe};
    rings[WAKE_WORTH_RARE] = (struct ring){.first_slot = severe, .slot_count = rare};
    rings[WAKE_WORTH_CHATTER] =
        (struct ring){.first_slot = severe + rare, .slot_count = slots - severe - rare};
    image->header->units_used = slots * units_per_chunk;
    pinned_slots = bitmap_zalloc(slots, GFP_KERNEL);
    return pinned_slots ? 0 : -ENOMEM;
}

void lanes_stop(void)
{
    bitmap_free(pinned_slots);
}

void lane_count_loss(void)
{
    trace_memory.image.header->dropped++;
}

static bool take_writer(struct lane *lane)
{
    const struct wake_image *image = &trace_memory.image;
    int count = (int)image->geometry.writer_count;
    int index = atomic_fetch_add_unless(&writers_taken, 1, count);
    if (index == count)
        return false;
    lane->writer = (uint32_t)index + 1;
    image->header->writers_used++;
    return true;
}

static bool pin_oldest(struct ring *ring, uint32_t *slot)
{
    for (uint32_t tried = 0; tried < ring->slot_count; tried++) {
        *slot = ring->first_slot + (uint64_t)atomic64_fetch_inc(&ring->cursor) % ring->slot_count;
        if (!test_and_set_bit_lock(*slot, pinned_slots))
            return true;
    }
    return false;
}

/* Steps 1 to 3 of the protocol. Only the holder of the pin writes, so no swap is needed. */
static void begin_chunk(struct lane *lane, enum wake_worth worth, uint32_t slot)
{
    const struct wake_image *image = &trace_memory.image;
    struct wake_writer *writer = wake_writer_at(image, lane->writer - 1);
    uint32_t index = slot * units_per_chunk;
    uint64_t claim = wake_chunk_state(lane->writer - 1, ++lane->number);
    lane->written += lane->fill / WAKE_ONE_RECORD;
    writer->next_number = lane->number + 1;
    for (uint32_t position = 0; position < units_per_chunk; position++)
        atomic_store_explicit(&wake_unit_at(image, index + position)->state,
                              wake_unit_state(claim, position), memory_order_relaxed);
    wake_unit_at(image, index)->keeping = wake_keeping_pack((struct wake_keeping){.worth = worth});
    wake_chunk_begin(image, index, units_per_chunk, claim, lane->written,
                     wake_counter(image->counter_kind));
    writer->written = lane->written;
    writer->chunk = index;
    writer->keep_from = lane->number;
    lane->slot = slot;
    lane->chunk = wake_chunk_at(image, index);
    lane->fill = sizeof(struct wake_chunk);
    lane->room = wake_chunk_room(&image->geometry, units_per_chunk);
}

static bool next_chunk(struct lane *lane, enum wake_worth worth)
{
    uint32_t slot = 0;
    if ((!lane->writer && !take_writer(lane)) ||
        (!pin_oldest(&rings[worth], &slot) && !pin_oldest(&rings[WAKE_WORTH_CHATTER], &slot)))
        return false;
    uint32_t left = lane->slot;
    bool had_chunk = lane->chunk;
    begin_chunk(lane, worth, slot);
    if (had_chunk)
        clear_bit_unlock(left, pinned_slots);
    return true;
}

static void write_context(struct lane *lane, uint32_t tid)
{
    struct wake_image *image = &trace_memory.image;
    struct wake_clock_segment segment;
    wake_clock_current(image, &segment);
    uint64_t *cursor = lane_cursor(lane);
    *cursor = wake_head(WAKE_ID_CONTEXT, WAKE_CONTEXT_WORDS, 0);
    *(struct wake_context *)(cursor + 1) =
        (struct wake_context){0, tid, segment.counter, segment.ns, segment.scale};
    lane->fill += WAKE_CONTEXT_WORDS * sizeof(uint64_t);
    wake_chunk_publish(lane->chunk, lane->fill);
    lane->tid = tid;
    lane->counter = segment.counter;
    lane->window = segment.window;
    if (image->header->active_ns < segment.ns)
        image->header->active_ns = segment.ns;
}

bool lane_renew(struct lane *lane, enum wake_worth worth, uint32_t tid, size_t words)
{
    if (!lane_fits(lane, WAKE_CONTEXT_WORDS + words) && !next_chunk(lane, worth))
        return false;
    write_context(lane, tid);
    lane->ticks = wake_clock_ticks(lane->counter, lane->window,
                                   wake_counter(trace_memory.image.counter_kind));
    return true;
}
