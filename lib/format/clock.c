#include "lib/format/clock.h"

#include "lib/base/hash.h"
#include "lib/format/record.h"

/* NTP may bend the rate by 500 ppm, which is 10 us in a segment. */
#define SEGMENT_NS (20 * WAKE_NS_PER_MS)
#define UNIT_SCALE (UINT64_C(1) << 32)

enum {
    SEGMENT_WORDS = sizeof(struct wake_clock_segment) / sizeof(uint64_t),
    TIGHT_READING_NS = 1000,
    EXTRAPOLATION = 8,       /* a young scale is trusted for this many times its baseline */
    JITTER_NS = 20000,       /* a smaller step back is measuring noise, and is smoothed over */
    SEGMENTS_ON_A_LINE = 50, /* after which the rate is measured anyway */
};

union segment_words {
    struct wake_clock_segment segment;
    uint64_t words[SEGMENT_WORDS];
};

struct clock_reading {
    uint64_t counter, wall_ns, monotonic_ns;
};

uint64_t wake_counter_fenced(uint32_t kind)
{
    uint64_t counter = wake_counter(kind);
    wake_instruction_fence();
    return counter;
}

/* All three clocks at one instant; tried again if something came between them. */
static struct clock_reading read_clocks(uint32_t kind)
{
    struct clock_reading best = {0, 0, 0};
    uint64_t best_spread = UINT64_MAX;
    for (int attempt = 0; attempt < 4 && best_spread > TIGHT_READING_NS; attempt++) {
        uint64_t before = wake_monotonic_ns();
        uint64_t counter = wake_counter_fenced(kind);
        uint64_t wall_ns = wake_wall_ns();
        uint64_t spread = wake_monotonic_ns() - before;
        if (spread <= best_spread) {
            best = (struct clock_reading){counter, wall_ns, before};
            best_spread = spread;
        }
    }
    return best;
}

static uint64_t scale_of(uint64_t ns, uint64_t ticks)
{
    for (; ns >> 31; ns >>= 1)
        ticks >>= 1;
    return ns && ticks && (ns << 32) >= ticks ? (ns << 32) / ticks : UNIT_SCALE;
}

static uint64_t ticks_in(uint64_t ns, uint64_t scale)
{
    uint64_t ticks = (ns << 32) / (scale ? scale : 1);
    return ticks < WAKE_TICKS_MAX ? ticks + 1 : WAKE_TICKS_MAX;
}

static void rebase(struct wake_clock_segment *segment, const struct clock_reading *reading)
{
    segment->base_counter = reading->counter;
    segment->base_monotonic_ns = reading->monotonic_ns;
}

/* Turns `segment` into the one that starts now. */
static void measure_segment(struct wake_clock_segment *segment, uint32_t kind)
{
    struct wake_clock_segment last = *segment;
    struct clock_reading now = read_clocks(kind);
    uint64_t baseline_ns = now.monotonic_ns - last.base_monotonic_ns;
    uint64_t span_ns =
        baseline_ns < SEGMENT_NS / EXTRAPOLATION ? baseline_ns * EXTRAPOLATION : SEGMENT_NS;
    segment->scale = scale_of(baseline_ns, now.counter - last.base_counter);
    if (kind != WAKE_COUNTER_CYCLES) {
        segment->scale = UNIT_SCALE;
        span_ns = SEGMENT_NS;
    }

    /* Across a suspend the two clocks disagree: go on briefly at the old rate, and start afresh. */
    bool settled = last.window >= ticks_in(SEGMENT_NS, last.scale);
    uint64_t change =
        segment->scale > last.scale ? segment->scale - last.scale : last.scale - segment->scale;
    bool upset = settled && change > last.scale / 64;
    if (upset) {
        segment->scale = last.scale;
        span_ns = SEGMENT_NS / 2;
    }
    if (upset || baseline_ns >= SEGMENT_NS)
        rebase(segment, &now);

    uint64_t last_end_ns = last.ns + (last.window * last.scale >> 32);
    segment->counter = now.counter;
    segment->ns = last_end_ns - now.wall_ns < JITTER_NS ? last_end_ns : now.wall_ns;
    segment->window = ticks_in(span_ns, segment->scale);
}

static uint64_t segment_check(const union segment_words *stored)
{
    return wake_hash_bytes(0, stored->words, offsetof(struct wake_clock_segment, check));
}

static bool load_segment(struct wake_header *header, uint64_t claim, union segment_words *stored)
{
    for (size_t i = 0; i < SEGMENT_WORDS; i++)
        stored->words[i] = header->clock[claim % WAKE_CLOCK_SLOTS][i];
    return stored->segment.check == segment_check(stored) &&
           stored->segment.window <= WAKE_TICKS_MAX;
}

static struct wake_clock_line line_from(const struct wake_clock_segment *first, uint64_t claim)
{
    /* A young scale serves for one short segment. */
    bool is_settled = first->window >= ticks_in(SEGMENT_NS, first->scale);
    uint64_t reach = is_settled ? SEGMENTS_ON_A_LINE * first->window : 0;
    return (struct wake_clock_line){first->counter,
                                    first->ns,
                                    first->scale,
                                    (uint32_t)first->window,
                                    reach < UINT32_MAX ? (uint32_t)reach : UINT32_MAX,
                                    (uint32_t)claim};
}

static bool publish_line(struct wake_header *header, uint64_t current, union segment_words *stored,
                         struct wake_clock_line *line)
{
    uint64_t claim = (uint32_t)++header->clock_claims;
    *line = line_from(&stored->segment, claim);
    if (claim % WAKE_CLOCK_SLOTS == current % WAKE_CLOCK_SLOTS)
        return false;
    stored->segment.check = segment_check(stored);
    for (size_t i = 0; i < SEGMENT_WORDS; i++)
        atomic_store_explicit(&header->clock[claim % WAKE_CLOCK_SLOTS][i], stored->words[i],
                              memory_order_relaxed);
    return atomic_compare_exchange_strong(&header->clock_current, &current, claim);
}

uint64_t wake_clock_find(struct wake_image *image, struct wake_clock_line *line)
{
    struct wake_header *header = image->header;
    for (int attempt = 0; attempt < 4; attempt++) {
        union segment_words stored;
        uint64_t current = header->clock_current, start = 0;
        if (load_segment(header, current, &stored)) {
            *line = line_from(&stored.segment, current);
            if (wake_clock_follow(header, image->counter_kind, current, line, &start))
                return start;
            stored.segment.ns = wake_line_ns(line, current >> 32);
        } else {
            struct clock_reading first = read_clocks(image->counter_kind);
            stored = (union segment_words){.words = {0}};
            rebase(&stored.segment, &first);
        }
        measure_segment(&stored.segment, image->counter_kind);
        if (publish_line(header, current, &stored, line))
            break;
    }
    return 0;
}

void wake_clock_current(struct wake_image *image, struct wake_clock_segment *segment)
{
    struct wake_clock_line line;
    uint64_t start = wake_clock_find(image, &line);
    *segment = (struct wake_clock_segment){.counter = line.counter + start,
                                           .ns = wake_line_ns(&line, start),
                                           .scale = line.scale,
                                           .window = line.window};
}

uint64_t wake_clock_cut(const struct wake_image *image)
{
    uint64_t latest = 0, current = image->header->clock_current;
    union segment_words stored;
    for (uint64_t slot = 0; slot < WAKE_CLOCK_SLOTS; slot++) {
        uint64_t start = slot == current % WAKE_CLOCK_SLOTS ? current >> 32 : 0;
        if (load_segment(image->header, slot, &stored) && stored.segment.counter + start > latest)
            latest = stored.segment.counter + start;
    }
    uint64_t now = wake_counter_fenced(image->counter_kind);
    return latest > now + WAKE_SKEW_TICKS ? latest + WAKE_TICKS_MAX : now;
}

uint64_t wake_clock_ticks(uint64_t start, uint64_t window, uint64_t counter)
{
    if (counter < start)
        return 0;
    return counter - start < window ? counter - start : window;
}

struct wake_instant wake_clock_now(struct wake_image *image)
{
    struct wake_clock_segment segment;
    wake_clock_current(image, &segment);
    uint64_t ticks =
        wake_clock_ticks(segment.counter, segment.window, wake_counter_fenced(image->counter_kind));
    return (struct wake_instant){segment.counter + ticks,
                                 segment.ns + (ticks * segment.scale >> 32)};
}
