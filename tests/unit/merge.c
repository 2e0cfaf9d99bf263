#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "lib/os/clock.h"
#include "tool/targets/merge.h"

enum { SCRIPTS_MAX = 9, TIMES_MAX = 64 };
#define HOUR_NS (UINT64_C(3600) * 1000000000)

/* A target that gives the times of its script, and then ends unless it is `open`. */
struct script {
    struct target target;
    uint64_t times[TIMES_MAX];
    size_t count, next;
    bool open;
};

static enum status start_script(struct target *target, const struct reading *reading)
{
    (void)reading;
    ((struct script *)target)->next = 0;
    return STATUS_DONE;
}

static enum next next_of_script(struct target *target, struct event *event)
{
    struct script *script = (struct script *)target;
    if (script->next == script->count)
        return script->open ? NEXT_IDLE : NEXT_END;
    *event = (struct event){.entry.ns = script->times[script->next], .count = script->next};
    script->next++;
    return NEXT_EVENT;
}

static const struct target_kind script_kind = {.start = start_script, .next = next_of_script};

struct stage {
    struct script scripts[SCRIPTS_MAX];
    struct target *items[SCRIPTS_MAX];
    struct targets targets;
};

static void start_stage(struct stage *stage, size_t count, struct merge *merge)
{
    for (size_t i = 0; i < count; i++) {
        stage->scripts[i].target.kind = &script_kind;
        stage->items[i] = &stage->scripts[i].target;
    }
    stage->targets = (struct targets){.items = stage->items, .count = count};
    assert_int_equal(merge_start(merge, &stage->targets, &(struct reading){0}), STATUS_DONE);
}

static void check_random_merge(unsigned *seed)
{
    struct stage stage = {0};
    SCOPED_MERGE merge = {0};
    size_t count = (size_t)rand_r(seed) % (SCRIPTS_MAX + 1), given[SCRIPTS_MAX] = {0};
    for (struct script *script = stage.scripts; script < stage.scripts + count; script++) {
        script->count = (size_t)rand_r(seed) % TIMES_MAX;
        for (size_t i = 0; i < script->count; i++)
            script->times[i] = (i ? script->times[i - 1] : 0) + (uint64_t)rand_r(seed) % 4;
    }
    start_stage(&stage, count, &merge);

    struct event event;
    uint64_t last_rank = 0;
    while (merge_next(&merge, &event) == NEXT_EVENT) {
        size_t source = (size_t)((struct script *)merge.source - stage.scripts);
        uint64_t rank = event.entry.ns * SCRIPTS_MAX + source;
        assert_true(rank >= last_rank);
        assert_int_equal(event.count, given[source]++);
        last_rank = rank;
    }
    assert_int_equal(merge_next(&merge, &event), NEXT_END);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(given[i], stage.scripts[i].count);
}

static void gives_each_event_once_by_time_then_target(void **state)
{
    (void)state;
    unsigned seed = 1;
    for (int round = 0; round < 500; round++)
        check_random_merge(&seed);
}

static uint64_t next_time(struct merge *merge)
{
    struct event event;
    enum next next;
    while ((next = merge_next(merge, &event)) == NEXT_IDLE)
        continue;
    assert_int_equal(next, NEXT_EVENT);
    return event.entry.ns;
}

static void holds_a_fresh_event_back_for_a_quiet_target(void **state)
{
    (void)state;
    struct event event;
    struct stage stage;
    SCOPED_MERGE merge = {0};
    uint64_t now = 0;
    /* A stall of this test would let the event grow old, so it gets several tries. */
    int tries = 0;
    do {
        assert_true(++tries < 50);
        now = wake_wall_ns();
        stage = (struct stage){.scripts = {{.times = {now}, .count = 1}, {.open = true}}};
        start_stage(&stage, 2, &merge);
    } while (merge_next(&merge, &event) != NEXT_IDLE);

    stage.scripts[1].times[stage.scripts[1].count++] = now - 1;
    assert_int_equal(next_time(&merge), now - 1);
    assert_int_equal(next_time(&merge), now);
    assert_int_equal(merge_next(&merge, &event), NEXT_IDLE);
    stage.scripts[1].open = false;
    assert_int_equal(merge_next(&merge, &event), NEXT_END);
}

static void waits_neither_for_the_past_nor_for_a_clock_that_is_ahead(void **state)
{
    (void)state;
    struct event event;
    uint64_t now = wake_wall_ns();
    struct stage stage = {
        .scripts = {{.times = {now - HOUR_NS, now + HOUR_NS}, .count = 2}, {.open = true}}};
    SCOPED_MERGE merge = {0};
    start_stage(&stage, 2, &merge);
    assert_int_equal(merge_next(&merge, &event), NEXT_EVENT);
    assert_int_equal(merge_next(&merge, &event), NEXT_EVENT);
    assert_int_equal(merge_next(&merge, &event), NEXT_IDLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_each_event_once_by_time_then_target),
        cmocka_unit_test(holds_a_fresh_event_back_for_a_quiet_target),
        cmocka_unit_test(waits_neither_for_the_past_nor_for_a_clock_that_is_ahead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
