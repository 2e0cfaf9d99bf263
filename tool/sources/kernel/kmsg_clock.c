#include "tool/sources/kernel/kmsg_clock.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/os/clock.h"
#include "tool/base/allocate.h"
#include "tool/sources/kernel/kmsg_source.h"

enum {
    NS_PER_SECOND = 1000 * 1000 * 1000,
    ANCHOR_SPACING_NS = 50 * 1000 * 1000,
    JITTER_NS = 10 * 1000 * 1000,
    MARKER_WRITES = 4,
    WRITE_NS_MAX = 100 * 1000, /* a longer write was interrupted */
    READ_BACK_MAX = 1000,      /* records: a flood must not keep us looking for the marker */
};

static const int64_t marker_reach_ns = INT64_C(5) * NS_PER_SECOND;
static const char marker[] = "wakelog: wall clock ";

void kmsg_clock_free(struct kmsg_clock *clock)
{
    free(clock->anchors);
    *clock = (struct kmsg_clock){0};
}

static struct kmsg_anchor *last_within(const struct kmsg_clock *clock, int64_t stamp_ns,
                                       int64_t span_ns)
{
    struct kmsg_anchor *last = clock->count ? &clock->anchors[clock->count - 1] : NULL;
    return last && stamp_ns - last->stamp_ns < span_ns ? last : NULL;
}

/* Near a marker other anchors give way: nothing is known of how late they were stamped. */
static void add_anchor(struct kmsg_clock *clock, struct kmsg_anchor anchor)
{
    if (last_within(clock, anchor.stamp_ns, 0))
        return;
    struct kmsg_anchor *last = NULL;
    while ((last = last_within(clock, anchor.stamp_ns, marker_reach_ns)) &&
           last->is_marker != anchor.is_marker) {
        if (last->is_marker)
            return;
        clock->count--;
    }
    /* The wall clock is read before the stamp, so of two neighbours the larger offset is truer. */
    last = last_within(clock, anchor.stamp_ns, ANCHOR_SPACING_NS);
    if (!last) {
        clock->anchors =
            must_grow(clock->anchors, &clock->capacity, clock->count + 1, sizeof anchor);
        clock->anchors[clock->count++] = anchor;
    } else if (anchor.offset_ns > last->offset_ns) {
        last->offset_ns = anchor.offset_ns;
    }
}

/* The number between `opening` and `closing` that ends the text, up to `limit`; else 0. */
static uint64_t final_number(const char *text, const char *opening, const char *closing,
                             uint64_t limit)
{
    const char *found = strstr(text, opening);
    char *end = NULL;
    uint64_t number = found ? strtoull(found + strlen(opening), &end, 10) : 0;
    return number && number <= limit && strcmp(end, closing) == 0 ? number : 0;
}

/* At boot: "rtc_cmos 00:01: setting system clock to 2026-12-25T11:30:42 UTC (1798198242)". */
static void learn_from_boot(struct kmsg_clock *clock, const struct kmsg_record *record)
{
    const char *setting = strstr(record->text, ": setting system clock to ");
    uint64_t seconds = setting ? final_number(setting, " UTC (", ")", UINT32_MAX) : 0;
    if (seconds && !clock->rough_offset_ns)
        clock->rough_offset_ns =
            (int64_t)seconds * NS_PER_SECOND + NS_PER_SECOND / 2 - (int64_t)record->stamp_ns;
}

bool kmsg_clock_learn(struct kmsg_clock *clock, const struct kmsg_record *record)
{
    uint64_t marked_ns = 0;
    if (!record->from_user)
        learn_from_boot(clock, record);
    else if (strncmp(record->text, marker, strlen(marker)) == 0)
        marked_ns = final_number(record->text, marker, " ns", INT64_MAX / 2);
    int64_t stamp_ns = (int64_t)record->stamp_ns;
    int64_t wall_ns = (int64_t)(marked_ns ? marked_ns : record->wall_ns);
    if (wall_ns)
        add_anchor(clock, (struct kmsg_anchor){stamp_ns, wall_ns - stamp_ns, marked_ns != 0});
    return marked_ns != 0;
}

/* Drift is spread over the span. A step (a suspend, a clock that was set) is put in its middle. */
static int64_t offset_between(const struct kmsg_anchor *before, const struct kmsg_anchor *after,
                              int64_t stamp_ns)
{
    int64_t span = after->stamp_ns - before->stamp_ns;
    int64_t change = after->offset_ns - before->offset_ns;
    double share = (double)(stamp_ns - before->stamp_ns) / (double)span;
    if (llabs(change) > JITTER_NS + span / 100)
        return share < 0.5 ? before->offset_ns : after->offset_ns;
    return before->offset_ns + (int64_t)(share * (double)change);
}

static int64_t offset_at(const struct kmsg_clock *clock, int64_t stamp_ns)
{
    if (!clock->count)
        return clock->rough_offset_ns;
    size_t low = 0, high = clock->count - 1;
    if (stamp_ns <= clock->anchors[low].stamp_ns)
        return clock->anchors[low].offset_ns;
    if (stamp_ns >= clock->anchors[high].stamp_ns)
        return clock->anchors[high].offset_ns;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (clock->anchors[middle].stamp_ns <= stamp_ns)
            low = middle;
        else
            high = middle;
    }
    return offset_between(&clock->anchors[low], &clock->anchors[high], stamp_ns);
}

uint64_t kmsg_clock_wall_ns(const struct kmsg_clock *clock, uint64_t stamp_ns)
{
    int64_t wall_ns = (int64_t)stamp_ns + offset_at(clock, (int64_t)stamp_ns);
    return wall_ns < 0 ? 0 : (uint64_t)wall_ns;
}

/*
 * The stamp is taken somewhere within the write, so the last marker names the middle of its own.
 * Those before it warm the path, and tell how long a write takes.
 */
void kmsg_clock_write_marker(void)
{
    int device = open(KMSG_DEVICE, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (device < 0)
        return;
    uint64_t shortest_ns = WRITE_NS_MAX;
    for (int count = 1; count <= MARKER_WRITES; count++) {
        char line[64];
        uint64_t before = wake_wall_ns();
        uint64_t named = before + (count == MARKER_WRITES ? shortest_ns / 2 : 0);
        int length = snprintf(line, sizeof line, "<7>%s%" PRIu64 " ns\n", marker, named);
        if (write(device, line, (size_t)length) < 0)
            break;
        uint64_t took_ns = wake_wall_ns() - before;
        shortest_ns = took_ns < shortest_ns ? took_ns : shortest_ns;
    }
    close(device);
}

void kmsg_clock_measure(struct kmsg_clock *clock)
{
    struct kmsg_source source = {.device = open(KMSG_DEVICE, O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    struct kmsg_record record;
    if (source.device < 0)
        return;
    lseek(source.device, 0, SEEK_END);
    kmsg_clock_write_marker();
    for (int left = READ_BACK_MAX; left && kmsg_source_read(&source, &record); left--)
        if (!source.flaw)
            kmsg_clock_learn(clock, &record);
    kmsg_source_close(&source);
}

void kmsg_clock_estimate(struct kmsg_clock *clock)
{
    uint64_t up_ns = wake_monotonic_ns();
    clock->rough_offset_ns = (int64_t)wake_wall_ns() - (int64_t)up_ns;
}
