#include "tool/cli/stream/cursor.h"

#include <stdlib.h>

#include "lib/base/hash.h"
#include "lib/os/clock.h"
#include "tool/base/tree.h"
#include "tool/sources/archive/archive.h"
#include "tool/sources/trace/trace.h"

enum { MARKS_MAX = 1 << 16 };

/* Streams are numbered from 1. A notice without one has a hash, with the top bit set. */
#define LATEST_MARK (UINT64_C(1) << 32)       /* the target's latest record, and their count */
#define MERGED_MARK ((UINT64_C(1) << 32) + 1) /* stands for the marks that were dropped */
#define NOTICE_MARK (UINT64_C(1) << 63)

static int compare_marks(const void *left, const void *right)
{
    const struct mark *a = left, *b = right;
    return a->target_id != b->target_id ? compare_numbers(a->target_id, b->target_id)
                                        : compare_numbers(a->stream, b->stream);
}

struct mark *cursor_mark(struct cursor *cursor, uint64_t target_id, uint64_t stream)
{
    struct mark key = {.target_id = target_id, .stream = stream};
    struct mark *mark = tree_find(&cursor->marks, &key, compare_marks);
    if (mark)
        return mark;
    mark = memcpy(must_allocate(1, sizeof key), &key, sizeof key);
    cursor->count++;
    return tree_add(&cursor->marks, mark, compare_marks);
}

static struct mark *recent_mark(struct cursor *cursor, struct mark **recent, uint64_t target_id,
                                uint64_t stream)
{
    if (!*recent || (*recent)->target_id != target_id || (*recent)->stream != stream)
        *recent = cursor_mark(cursor, target_id, stream);
    return *recent;
}

void cursor_free(struct cursor *cursor)
{
    tdestroy(cursor->marks, free);
    *cursor = (struct cursor){0};
}

static void restart_mark(const void *node, VISIT visit, void *target_id)
{
    struct mark *mark = *(struct mark *const *)node;
    if ((visit == postorder || visit == leaf) && mark->target_id == *(uint64_t *)target_id) {
        mark->start = mark->reached;
        mark->passed = 0;
    }
}

enum status cursor_begin(struct cursor *cursor, const struct target *target,
                         struct reading *reading)
{
    uint64_t id = target->id;
    if (!id && cursor->path)
        return report(STATUS_REFUSED, "%s is %s; --cursor keeps a place in traces and archives",
                      target->path, target->kind->noun);
    const struct mark *latest = cursor_mark(cursor, id, LATEST_MARK);
    if (latest->passed)
        twalk_r(cursor->marks, restart_mark, &id);
    reading->counts_streams = true;
    /* An archive skips only blocks that hold nothing as late as this. */
    uint64_t since_ns = latest->reached.ns - WAKE_NS_PER_S;
    if (target->kind != &trace_kind && latest->reached.ns > WAKE_NS_PER_S &&
        since_ns > reading->since_ns)
        reading->since_ns = since_ns;
    return STATUS_DONE;
}

bool cursor_pass_removed(struct cursor *cursor, struct target *target, struct event *loss)
{
    struct place *latest = &cursor_mark(cursor, target->id, LATEST_MARK)->reached;
    uint64_t gone = target->kind == &archive_kind ? archive_records_before(target) : 0;
    if (gone <= latest->count)
        return false;
    *loss = (struct event){.kind = EVENT_LOST,
                           .host = target->program.host,
                           .count = gone - latest->count,
                           .from_ns = latest->ns};
    latest->count = gone;
    cursor->has_moved = true;
    return latest->ns != 0;
}

static uint64_t stream_of(const struct event *event)
{
    if (event->stream)
        return event->stream;
    uint64_t hash = wake_hash_word(event->kind, event->entry.pid | (uint64_t)event->origin << 32);
    if (event->site)
        hash = wake_hash_word(hash + site_text(event->site)->function_hash, event->site->info.line);
    return hash | NOTICE_MARK;
}

static bool is_counted(const struct target *source, const struct event *event)
{
    return source->kind == &trace_kind && event->kind != EVENT_CONTROL && event->kind != EVENT_END;
}

static bool is_new_by_count(struct mark *mark, struct event *event)
{
    uint64_t count = event_is_record(event) ? 1 : event->count;
    mark->passed += count;
    if (mark->passed <= mark->start.count)
        return false;
    if (mark->passed - mark->start.count < count) {
        event->count = mark->passed - mark->start.count;
        event->from_ns = event->from_ns ? mark->start.ns : 0;
    }
    return true;
}

/*
 * By either clock, since the counter starts again at a reboot and the wall clock may be set back.
 */
static bool is_after(const struct event *event, const struct place *place)
{
    return event->counter > place->counter || event->entry.ns > place->ns || !place->count;
}

static bool is_new_by_time(struct cursor *cursor, struct mark *mark, const struct event *event)
{
    if (!mark->reached.count &&
        !is_after(event, &cursor_mark(cursor, mark->target_id, MERGED_MARK)->start))
        return false;
    return is_after(event, &mark->start) ||
           (event->counter == mark->start.counter && ++mark->passed > mark->start.count);
}

static void reach(struct place *place, uint64_t counter, uint64_t ns)
{
    place->count = counter > place->counter ? 1 : place->count + (counter == place->counter);
    place->counter = counter > place->counter ? counter : place->counter;
    place->ns = ns > place->ns ? ns : place->ns;
}

bool cursor_pass(struct cursor *cursor, const struct target *source, struct event *event,
                 uint64_t until_ns)
{
    if (!source->id)
        return true;
    struct mark *mark = recent_mark(cursor, &cursor->recent, source->id, stream_of(event));
    struct mark *latest = recent_mark(cursor, &cursor->recent_summary, source->id, LATEST_MARK);
    latest->passed = 1;
    bool counted = is_counted(source, event);
    if (counted ? !is_new_by_count(mark, event) : !is_new_by_time(cursor, mark, event))
        return false;
    mark->is_held |= event->entry.ns > until_ns;
    if (mark->is_held)
        return false;
    if (counted)
        mark->reached = (struct place){0, event->entry.ns, mark->passed};
    else
        reach(&mark->reached, event->counter, event->entry.ns);
    if (event_is_record(event)) {
        latest->reached.count++;
        if (event->entry.ns > latest->reached.ns)
            latest->reached.ns = event->entry.ns;
    }
    cursor->has_moved = true;
    return true;
}

struct mark_list {
    struct mark **marks;
    size_t count;
};

static void list_mark(const void *node, VISIT visit, void *state)
{
    struct mark_list *list = state;
    if (visit == postorder || visit == leaf)
        list->marks[list->count++] = *(struct mark *const *)node;
}

static struct mark_list list_marks(const struct cursor *cursor)
{
    struct mark_list list = {(struct mark **)must_allocate(cursor->count + 1, sizeof(void *)), 0};
    twalk_r(cursor->marks, list_mark, &list);
    return list;
}

static int newest_first(const void *left, const void *right)
{
    uint64_t a = (*(struct mark *const *)left)->reached.ns;
    uint64_t b = (*(struct mark *const *)right)->reached.ns;
    return compare_numbers(b, a);
}

/* A stream of a trace keeps its count in memory, for it may go on. */
static void merge_mark(struct cursor *cursor, struct mark *mark)
{
    if (!mark->reached.counter || mark->stream == LATEST_MARK || mark->stream == MERGED_MARK)
        return;
    struct mark *merged = cursor_mark(cursor, mark->target_id, MERGED_MARK);
    reach(&merged->reached, mark->reached.counter, mark->reached.ns);
    merged->start = merged->reached;
    tdelete(mark, &cursor->marks, compare_marks);
    free(mark);
    cursor->count--;
}

struct mark **cursor_list(struct cursor *cursor, size_t *count)
{
    struct mark_list list = list_marks(cursor);
    if (list.count > MARKS_MAX) {
        qsort((void *)list.marks, list.count, sizeof(void *), newest_first);
        for (size_t i = MARKS_MAX / 2; i < list.count; i++)
            merge_mark(cursor, list.marks[i]);
        cursor->recent = NULL;
        free((void *)list.marks);
        list = list_marks(cursor);
        qsort((void *)list.marks, list.count, sizeof(void *), newest_first);
    }
    *count = list.count < MARKS_MAX ? list.count : MARKS_MAX;
    return list.marks;
}
