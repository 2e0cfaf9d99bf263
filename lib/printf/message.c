#include "lib/printf/braces.h"
#include "lib/printf/escape.h"
#include "lib/printf/libc_format.h"
#include "lib/printf/line.h"
#include "lib/printf/number.h"
#include "lib/printf/payload.h"
#include "lib/printf/shortcuts.h"

enum { DUMP_ROW_BYTES = 16 };

static void render_string_value(struct wake_buffer *out, const struct wake_value *value,
                                const struct wake_format_spec *spec, unsigned traits)
{
    if (value->kind == WAKE_VALUE_NULL)
        wake_add_null(out, spec, traits);
    else
        wake_buffer_add(out, value->text, value->length);
    if (value->is_cut)
        wake_buffer_add_text(out, WAKE_CUT_MARK);
}

static void render_value(struct wake_buffer *out, const struct wake_conversion *conversion,
                         const struct wake_value *value, const struct wake_format_spec *spec,
                         unsigned traits)
{
    size_t start = out->length;
    enum wake_type type = conversion->type;
    if (wake_type_is_integer(type) || (type == WAKE_TYPE_POINTER && value->number)) {
        wake_add_integer(out, value->number, conversion->letter, spec);
        return;
    }
    switch (type) {
    case WAKE_TYPE_CHAR:
        wake_buffer_add_char(out, (char)value->number);
        break;
    case WAKE_TYPE_POINTER:
        wake_buffer_add_text(out, "(nil)");
        break;
    case WAKE_TYPE_STRING:
        render_string_value(out, value, spec, traits);
        break;
    case WAKE_TYPE_DOUBLE:
        wake_add_double(out, wake_value_double(value), conversion->letter, spec);
        return;
    case WAKE_TYPE_ERRNO:
        wake_add_stored_error(out, (int)value->number, spec);
        return;
    case WAKE_TYPE_NONE:
        if (conversion->letter != '%')
            wake_add_specification(out, spec);
        wake_buffer_add_char(out, conversion->letter);
        return;
    default:
        if (wake_type_info(type)->storage == WAKE_STORE_TEXT)
            render_string_value(out, value, spec, traits);
        return;
    }
    wake_pad_text(out, start, spec);
}

static inline void render_argument(struct wake_buffer *out,
                                   const struct wake_conversion *conversion,
                                   struct wake_payload_reader *payload, unsigned traits)
{
    struct wake_format_spec spec = wake_format_spec_of(conversion);
    if (conversion->width == WAKE_FROM_ARGUMENT)
        wake_format_spec_set_width(&spec, (int)wake_payload_take(payload, WAKE_TYPE_WIDTH).number);
    if (conversion->precision == WAKE_FROM_ARGUMENT)
        wake_format_spec_set_precision(&spec,
                                       (int)wake_payload_take(payload, WAKE_TYPE_PRECISION).number);
    struct wake_value value = wake_payload_take(payload, conversion->type);
    if (!payload->overrun)
        render_value(out, conversion, &value, &spec, traits);
}

/* False if nothing more is to follow: the message has reached `limit`, or the payload its end. */
__attribute__((noinline)) static bool render_conversion(struct wake_buffer *out,
                                                        const struct wake_conversion *conversion,
                                                        struct wake_payload_reader *payload,
                                                        unsigned traits, size_t limit)
{
    wake_buffer_add(out, conversion->text, conversion->text_length);
    bool is_cut = conversion->letter && wake_payload_is_full(payload);
    if (conversion->letter && !is_cut)
        render_argument(out, conversion, payload, traits);
    if (out->length > limit) {
        out->length = limit;
        is_cut = true;
    }
    if (is_cut)
        wake_buffer_add_text(out, WAKE_CUT_MARK);
    return !is_cut && !payload->overrun;
}

__attribute__((noinline)) static bool render_format(struct wake_buffer *out,
                                                    const struct wake_entry *entry)
{
    struct wake_payload_reader payload =
        wake_payload_of(entry->payload, entry->words, entry->site->traits);
    struct wake_conversion conversion;
    const char *format = wake_payload_format(entry->site);
    size_t limit = out->length + WAKE_MESSAGE_MAX;
    while (wake_conversion_next(&format, entry->site->traits, &conversion) &&
           render_conversion(out, &conversion, &payload, entry->site->traits, limit))
        continue;
    return !payload.overrun;
}

/* Takes a step that has no shortcut, or an unusual value. False if the message ends with it. */
__attribute__((noinline)) static bool render_step(struct wake_buffer *out,
                                                  const struct wake_step *step,
                                                  struct wake_planned_payload *payload,
                                                  unsigned traits, size_t limit)
{
    struct wake_payload_reader reader =
        wake_payload_of(payload->words, step->words_after + payload->spare, traits);
    reader.half_is_due = step->shift;
    reader.next += step->word + reader.half_is_due;
    if (!render_conversion(out, &step->conversion, &reader, traits, limit))
        return false;
    *payload = (struct wake_planned_payload){reader.next - step->words_after,
                                             (size_t)(reader.end - reader.next)};
    return true;
}

/* False near any limit, or if the payload does not fit. What it has added is then of no use. */
static inline bool render_plan(struct wake_buffer *out, const struct wake_entry *entry,
                               const struct wake_plan *plan)
{
    static const uint64_t no_words;
    const size_t room = plan->room + entry->words * sizeof(uint64_t);
    const size_t limit = out->length + WAKE_MESSAGE_MAX;
    if (!plan->count || entry->words < plan->words || entry->words >= WAKE_PAYLOAD_FULL ||
        room > WAKE_MESSAGE_MAX || room > out->capacity - out->length)
        return false;
    struct wake_planned_payload payload = {entry->words ? entry->payload : &no_words,
                                           entry->words - plan->words};
    char *to = out->data + out->length;
    for (const struct wake_step *step = plan->steps, *end = step + plan->count; step < end;
         step++) {
        char *after = wake_take_shortcut(to, step, &payload);
        if (!after) {
            struct wake_planned_payload rest = payload; /* which so can stay in registers */
            out->length = (size_t)(to - out->data);
            if (!render_step(out, step, &rest, entry->site->traits, limit) ||
                room > out->capacity - out->length || out->length + room > limit)
                return false;
            payload = rest;
            after = out->data + out->length;
        }
        to = after;
    }
    out->length = (size_t)(to - out->data);
    return true;
}

static void render_dump_row(struct wake_buffer *out, const char *bytes, size_t offset, size_t count)
{
    wake_buffer_add_char(out, '\n');
    wake_add_integer(out, offset, 'x', &(struct wake_format_spec){.precision = 4});
    wake_buffer_add_char(out, ' ');
    for (size_t i = offset; i < offset + count; i++)
        wake_add_integer(out, (unsigned char)bytes[i], 'x',
                         &(struct wake_format_spec){.width = 3, .precision = 2});
    wake_add_repeated(out, ' ', 3 * (DUMP_ROW_BYTES - count) + 2);
    wake_buffer_add_char(out, '|');
    for (size_t i = offset; i < offset + count; i++)
        wake_buffer_add(out, wake_printable_span(bytes + i, 1) ? bytes + i : ".", 1);
    wake_buffer_add_char(out, '|');
}

__attribute__((noinline)) static bool render_dump(struct wake_buffer *out,
                                                  const struct wake_entry *entry)
{
    struct wake_payload_reader payload =
        wake_payload_of(entry->payload, entry->words, entry->site->traits);
    uint64_t length = wake_payload_take(&payload, WAKE_TYPE_DUMP_LENGTH).number;
    struct wake_value kept = wake_payload_take(&payload, WAKE_TYPE_DUMP_BYTES);
    if (payload.overrun)
        return false;
    wake_buffer_add_text(out, entry->site->format);
    wake_buffer_add_text(out, " (");
    wake_add_decimal(out, length);
    wake_buffer_add_text(out, length == 1 ? " byte)" : " bytes)");
    if (kept.kind == WAKE_VALUE_NULL)
        wake_buffer_add_text(out, " (null)");
    for (size_t offset = 0; offset < kept.length; offset += DUMP_ROW_BYTES) {
        size_t rest = kept.length - offset;
        render_dump_row(out, kept.text, offset, rest < DUMP_ROW_BYTES ? rest : DUMP_ROW_BYTES);
    }
    if (kept.is_cut)
        wake_buffer_add_text(out, "\n" WAKE_CUT_MARK);
    return true;
}

static inline void drop_final_newline(struct wake_buffer *out, size_t start)
{
    if (out->length > start && out->data[out->length - 1] == '\n')
        out->length--;
}

__attribute__((noinline)) bool wake_render_message(struct wake_buffer *out,
                                                   const struct wake_entry *entry)
{
    unsigned kind = entry->site->kind;
    if (kind == WAKE_KIND_HEX_)
        return render_dump(out, entry);
    if (wake_kind_is_marker(kind)) {
        bool leaves = kind == WAKE_KIND_EXIT_ || (kind == WAKE_KIND_SCOPE_ && entry->words);
        wake_buffer_add_char(out, leaves ? ']' : '[');
        return true;
    }
    size_t start = out->length;
    bool fits = entry->site->letters ? wake_render_braces(out, entry) : render_format(out, entry);
    drop_final_newline(out, start);
    return fits;
}

bool wake_render_planned_message(struct wake_buffer *out, const struct wake_entry *entry,
                                 const struct wake_plan *plan)
{
    size_t start = out->length;
    if (!plan || !render_plan(out, entry, plan)) {
        out->length = start;
        return wake_render_message(out, entry);
    }
    if (plan->may_end_in_newline)
        drop_final_newline(out, start);
    return true;
}

/* Flattened, as `show` spends most of its time here; what is rare is marked noinline. */
__attribute__((flatten)) bool wake_render_body(struct wake_buffer *out,
                                               const struct wake_entry *entry,
                                               const struct wake_plan *plan)
{
    size_t start = out->length;
    bool fits = wake_render_planned_message(out, entry, plan);
    if (!plan || !plan->needs_no_escapes)
        wake_escape_lines(out, start);
    return fits;
}
