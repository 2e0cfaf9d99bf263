#include "tool/model/event.h"

#include "lib/base/hash.h"
#include "lib/printf/arguments.h"
#include "lib/printf/escape.h"
#include "lib/printf/number.h"
#include "lib/printf/type_list.h"
#include "tool/base/allocate.h"

void entry_keep(struct wake_entry *entry, uint64_t *room)
{
    if (entry->words)
        entry->payload = memcpy(room, entry->payload, entry->words * sizeof *room);
    if (entry->tags.count)
        entry->tags.words =
            memcpy(room + entry->words, entry->tags.words, entry->tags.count * sizeof *room);
}

const char *event_kind_name(enum event_kind kind)
{
    static const char *const names[] = {"log",     "enter",   "exit", "lost",
                                        "limited", "control", "end",  "skipped"};
    return names[kind];
}

/* The wall clock is believed where the counter bears it out, so that stamps and spans agree. */
uint64_t time_between(struct moment earlier, struct moment later)
{
    enum { STAMP_ERROR_NS = 100000, RATE_ERROR = 1024 };
    uint64_t by_wall = later.ns > earlier.ns ? later.ns - earlier.ns : 0;
    if (!later.scale || !earlier.counter || later.counter < earlier.counter)
        return by_wall;
    double measured = (double)(later.counter - earlier.counter) * (double)later.scale * 0x1p-32;
    uint64_t by_counter = measured < 0x1p63 ? (uint64_t)measured : by_wall;
    uint64_t error = by_wall > by_counter ? by_wall - by_counter : by_counter - by_wall;
    return later.ns >= earlier.ns && error <= STAMP_ERROR_NS + by_counter / RATE_ERROR ? by_wall
                                                                                       : by_counter;
}

/* The label and the types follow the steps. */
struct site_text_block {
    struct site_text text;
    struct wake_step steps[];
};

__attribute__((noinline)) static struct site_text_block *
make_site_block(const struct wake_site_info *site)
{
    char space[256];
    WAKE_SCOPED_BUFFER label = WAKE_BUFFER_IN(space);
    wake_render_label(&label, site);
    char type_space[64];
    WAKE_SCOPED_BUFFER types = WAKE_BUFFER_IN(type_space);
    struct wake_type_list list = wake_site_types(site);
    for (struct wake_parameter next; wake_next_type(&list, &next);)
        wake_buffer_add_char(&types, (char)next.type);

    size_t capacity = wake_plan_capacity(site);
    struct site_text_block *block = must_allocate(
        1, sizeof *block + capacity * sizeof *block->steps + label.length + types.length);
    block->text.plan = wake_plan_make(site, block->steps);
    char *label_at = (char *)(block->steps + capacity);
    block->text.label = memcpy(label_at, label.data, label.length);
    block->text.label_length = label.length;
    block->text.types = memcpy(label_at + label.length, types.data, types.length);
    block->text.type_count = types.length;
    block->text.function_hash = wake_hash_text(wake_hash_text(0, site->func), site->file) | 1;
    return block;
}

const struct site_text *site_text(struct site *site)
{
    if (!site->cache)
        site->cache = make_site_block(&site->info);
    return site->cache;
}

static void add_count(struct wake_buffer *out, uint64_t count, const char *what)
{
    wake_add_decimal(out, count);
    wake_buffer_add_text(out, count == 1 ? " record " : " records ");
    wake_buffer_add_text(out, what);
}

static void add_notice(struct wake_buffer *out, const struct event *event)
{
    if (event->from_ns) {
        wake_buffer_add_text(out, "since ");
        wake_render_time(out, event->from_ns);
        wake_buffer_add_text(out, ", ");
    }
    if (event->kind == EVENT_LOST) {
        add_count(out, event->count, "lost");
    } else if (event->kind == EVENT_SKIPPED) {
        add_count(out, event->count, "skipped");
    } else if (event->kind == EVENT_LIMITED) {
        add_count(out, event->count, "held back by a limit");
        if (event->site) {
            wake_buffer_add_text(out, " at ");
            wake_buffer_add_text(out, wake_base_name(event->site->info.file));
            wake_buffer_add_char(out, ':');
            wake_add_decimal(out, event->site->info.line);
        }
    } else if (event->text) {
        wake_buffer_add_text(out, event->text);
    }
    if (event->is_later)
        wake_buffer_add_text(out, " (at an unknown time after this)");
}

bool event_add_message(struct wake_buffer *out, const struct event *event)
{
    if (event_is_record(event))
        return wake_render_planned_message(out, &event->entry, &site_text(event->site)->plan);
    add_notice(out, event);
    return true;
}

__attribute__((noinline)) static void add_notice_line(struct wake_buffer *out,
                                                      const struct event *event)
{
    wake_buffer_add_text(out, "-- ");
    if (event->entry.ns) {
        wake_render_time(out, event->entry.ns);
        wake_buffer_add_char(out, ' ');
    }
    if (event->entry.pid && event->kind != EVENT_END) { /* whose text names the process */
        wake_add_decimal(out, event->entry.pid);
        if (event->entry.tid) {
            wake_buffer_add_char(out, '/');
            wake_add_decimal(out, event->entry.tid);
        }
        wake_buffer_add_char(out, ' ');
    }
    char space[256];
    WAKE_SCOPED_BUFFER text = WAKE_BUFFER_IN(space);
    add_notice(&text, event);
    wake_add_escaped(out, text.data, text.length);
    wake_buffer_add_char(out, '\n');
}

bool event_add_line(struct wake_buffer *out, const struct event *event, struct wake_stamp *stamp)
{
    if (!event_is_record(event)) {
        add_notice_line(out, event);
        return true;
    }
    const struct site_text *text = site_text(event->site);
    return wake_render_planned_line(out, &event->entry, stamp, text->label, text->label_length,
                                    &text->plan);
}

bool event_arguments(const struct event *event, void (*visit)(void *, const struct wake_value *),
                     void *context)
{
    const struct site_text *text = site_text(event->site);
    return wake_visit_arguments(&event->entry, wake_given_types(text->types, text->type_count),
                                visit, context);
}

void event_lend_site_text(const struct event *event, struct wake_field_source *source)
{
    const struct site_text *text = site_text(event->site);
    source->plan = &text->plan;
    source->types = text->types;
    source->type_count = text->type_count;
}
