#include "tool/model/event.h"

#include "lib/printf/escape.h"
#include "lib/printf/field.h"
#include "lib/printf/number.h"
#include "tool/base/allocate.h"

const char *event_kind_name(enum event_kind kind)
{
    static const char *const names[] = {"log",     "enter",   "exit", "lost",
                                        "limited", "control", "end"};
    return names[kind];
}

/* The label follows the steps. */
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
    size_t capacity = wake_plan_capacity(site);
    struct site_text_block *block =
        must_allocate(1, sizeof *block + capacity * sizeof *block->steps + label.length);
    block->text.plan = wake_plan_make(site, block->steps);
    block->text.label = memcpy(block->steps + capacity, label.data, label.length);
    block->text.label_length = label.length;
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
    if (event->kind == EVENT_LOST) {
        add_count(out, event->count, "lost");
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
    wake_render_stamp(out, &event->entry, stamp);
    wake_buffer_add(out, text->label, text->label_length);
    bool fits = wake_render_body(out, &event->entry, &text->plan);
    wake_buffer_add_char(out, '\n');
    return fits;
}

static struct argument string_argument(const struct wake_field *field, enum argument_kind kind)
{
    if (field->marks & WAKE_STRING_NULL)
        return (struct argument){.kind = ARGUMENT_NULL};
    if (field->marks & WAKE_STRING_NAMED)
        kind = field->marks & WAKE_STRING_SIGNED ? ARGUMENT_SIGNED : ARGUMENT_UNSIGNED;
    return (struct argument){
        .kind = kind, .number = field->value, .text = field->bytes, .length = field->length};
}

/* False for a conversion that has none. */
static bool argument_of(const struct wake_field *field, struct argument *argument)
{
    const struct wake_conversion *conversion = field->conversion;
    switch (conversion->storage) {
    case WAKE_STORE_INT:
    case WAKE_STORE_LONG:
        *argument = (struct argument){.kind = ARGUMENT_UNSIGNED, .number = field->value};
        if (conversion->letter == 'p')
            argument->kind = ARGUMENT_POINTER;
        else if (conversion->letter == 'c')
            argument->number = (unsigned char)field->value;
        else if (wake_conversion_is_signed(conversion))
            argument->kind = ARGUMENT_SIGNED;
        return true;
    case WAKE_STORE_DOUBLE:
        *argument = (struct argument){.kind = ARGUMENT_DOUBLE, .real = wake_field_double(field)};
        return true;
    case WAKE_STORE_STRING:
    case WAKE_STORE_TEXT:
        *argument = string_argument(field, ARGUMENT_STRING);
        return conversion->letter != 'm';
    default:
        return false;
    }
}

static bool visit_bytes(const struct event *event, void (*visit)(void *, const struct argument *),
                        void *context)
{
    struct wake_payload payload = wake_payload_of(&event->entry);
    struct wake_field kept;
    wake_payload_word(&payload);
    wake_payload_string(&payload, &kept);
    struct argument argument = string_argument(&kept, ARGUMENT_BYTES);
    if (!payload.overrun)
        visit(context, &argument);
    return !payload.overrun;
}

bool event_arguments(const struct event *event, void (*visit)(void *, const struct argument *),
                     void *context)
{
    if (event->site->info.kind == WAKE_KIND_HEX_)
        return visit_bytes(event, visit, context);
    const struct wake_plan *plan = &site_text(event->site)->plan;
    struct wake_payload payload = wake_payload_of(&event->entry);
    for (size_t i = 0; i < plan->count && !wake_payload_is_full(&payload); i++) {
        const struct wake_conversion *conversion = &plan->steps[i].conversion;
        const uint64_t *stars = payload.next;
        struct wake_field field;
        struct argument argument = {.kind = ARGUMENT_SIGNED};
        if (!wake_payload_field(&payload, conversion, &field))
            return false;
        int count = (conversion->width == WAKE_FROM_ARGUMENT) +
                    (conversion->precision == WAKE_FROM_ARGUMENT);
        for (int star = 0; star < count; star++) {
            argument.number = (uint64_t)(int64_t)(int)stars[star];
            visit(context, &argument);
        }
        if (argument_of(&field, &argument))
            visit(context, &argument);
    }
    return true;
}
