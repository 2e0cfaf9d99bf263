/* The runs that an archive describes one by one. Each is also a target, with only its events. */
#include <stdlib.h>

#include "lib/os/clock.h"
#include "tool/base/tree.h"
#include "tool/sources/archive/reader.h"

/* The wall clock may have been set back since a run began. */
#define START_SLACK_NS (86400 * WAKE_NS_PER_S)

struct member_view {
    struct target target;
    struct member member;
    struct archive *archive;
    void *body;
};

static struct member_view *view_of(struct target *target)
{
    return (struct member_view *)target;
}

static bool has_event(const struct member *member, const struct event *event)
{
    return event->origin - member->first_stream < member->stream_count;
}

/* The counts of skipped threads cannot be told apart by member, so none is skipped. */
static enum status start_view(struct target *target, const struct reading *reading)
{
    struct reading own = *reading;
    own.thread_tail = own.tail = 0;
    if (!target->program.saved_ns && target->program.start_ns > own.since_ns + START_SLACK_NS)
        own.since_ns = target->program.start_ns - START_SLACK_NS;
    return archive_kind.start(&view_of(target)->archive->target, &own);
}

static enum next next_of_view(struct target *target, struct event *event)
{
    const struct member_view *view = view_of(target);
    enum next next;
    do
        next = archive_kind.next(&view->archive->target, event);
    while (next == NEXT_EVENT && !has_event(&view->member, event));
    view->archive->target.damaged |= target->damaged;
    return next;
}

static void visit_crashes(struct target *target, void (*visit)(void *, const void *, size_t),
                          void *context)
{
    struct byte_cursor in = view_of(target)->member.crashes, body;
    while (in.left && take_part(&in, take_number(&in), &body))
        visit(context, body.next, body.left);
}

static const struct target_kind view_kind = {
    .noun = "a run in an archive",
    .start = start_view,
    .next = next_of_view,
    .crashes = visit_crashes,
};

static void add_view(void *context, const void *body, size_t size)
{
    struct archive *archive = context;
    struct member_views *views = &archive->members;
    struct member_view view = {.archive = archive, .body = must_allocate(size, 1)};
    if (!member_read(&view.member,
                     (struct byte_cursor){memcpy(view.body, body, size), size, false})) {
        report_damage(&archive->target, "the description of a run is malformed");
        free(view.body);
        return;
    }
    view.target = (struct target){
        .kind = &view_kind, .path = archive->parts->path, .program = view.member.program};
    views->items = must_grow(views->items, &views->capacity, views->count + 1, sizeof view);
    views->items[views->count++] = view;
}

struct stream_start {
    uint64_t first_stream;
    size_t index;
};

size_t archive_member_count(struct target *target)
{
    if (target->kind != &archive_kind)
        return 0;
    struct member_views *views = &archive_of(target)->members;
    if (views->starts)
        return views->count;
    archive_visit_blocks(target, BLOCK_MEMBER, add_view, target);
    views->starts = must_allocate(views->count + 1, sizeof *views->starts);
    for (size_t i = 0; i < views->count; i++)
        views->starts[i] = (struct stream_start){views->items[i].member.first_stream, i};
    qsort(views->starts, views->count, sizeof *views->starts, by_first_number);
    return views->count;
}

struct target *archive_member_at(struct target *target, size_t index)
{
    return &archive_of(target)->members.items[index].target;
}

size_t archive_member_index(struct target *target, const struct event *event)
{
    size_t count = archive_member_count(target);
    if (!count)
        return 0;
    const struct member_views *views = &archive_of(target)->members;
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(views->starts[middle].first_stream <= event->origin ? &low : &high) = middle;
    }
    size_t index = views->starts[low].index;
    return has_event(&views->items[index].member, event) ? index : count;
}

const struct member *target_member(const struct target *target)
{
    return target->kind == &view_kind ? &((const struct member_view *)target)->member : NULL;
}

void member_views_free(struct member_views *views)
{
    for (size_t i = 0; i < views->count; i++)
        free(views->items[i].body);
    free(views->items);
    free(views->starts);
}
