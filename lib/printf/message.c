#include "lib/printf/braces.h"
#include "lib/printf/digits.h"
#include "lib/printf/escape.h"
#include "lib/printf/libc_format.h"
#include "lib/printf/line.h"
#include "lib/printf/number.h"
#include "lib/printf/payload.h"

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

enum { SHORTCUT_ROOM = WAKE_STEP_TEXT_MAX + 2 + WAKE_DIGITS_ROOM };

static inline char *take_shortcut(char *to, const struct wake_step *step, uint64_t word)
{
    memcpy(to, step->text, sizeof step->text);
    to += step->conversion.text_length;
    if (step->shortcut == WAKE_SHORTCUT_SIGNED) {
        uint64_t value = wake_extend_int(word, step->unused_bits, true);
        bool negative = (int64_t)value < 0;
        *to = '-';
        return wake_put_decimal(to + negative, negative ? -value : value);
    }
    uint64_t value = wake_extend_int(word, step->unused_bits, false);
    if (step->shortcut == WAKE_SHORTCUT_UNSIGNED)
        return wake_put_decimal(to, value);
    if (step->shortcut == WAKE_SHORTCUT_PREFIXED && value) {
        *to++ = '0';
        *to++ = 'x';
    }
    return wake_put_hex(to, value, step->least_digits, step->ten);
}

/* Takes `count` of them, unless a limit is near. Returns the next step. */
static inline const struct wake_step *take_shortcuts(struct wake_buffer *out,
                                                     const struct wake_step *step, size_t count,
                                                     struct wake_payload_reader *payload,
                                                     size_t limit)
{
    size_t room = count * SHORTCUT_ROOM;
    if (out->length + room > limit || payload->end - payload->first > WAKE_PAYLOAD_FULL)
        return step;
    char *to = wake_buffer_reserve(out, room);
    if (!to)
        return step;
    struct wake_payload_reader rest = *payload;
    for (const struct wake_step *end = step + count; step < end; step++) {
        uint64_t word = step->unused_bits ? wake_payload_int(&rest) : wake_payload_word(&rest);
        if (rest.overrun)
            break;
        to = take_shortcut(to, step, word);
    }
    *payload = rest;
    out->length = (size_t)(to - out->data);
    return step;
}

static inline bool render_plan(struct wake_buffer *out, const struct wake_entry *entry,
                               const struct wake_plan *plan)
{
    struct wake_payload_reader payload =
        wake_payload_of(entry->payload, entry->words, entry->site->traits);
    size_t limit = out->length + WAKE_MESSAGE_MAX;
    for (const struct wake_step *step = plan->steps, *end = step + plan->count; step < end;
         step++) {
        if (step->shortcuts_ahead)
            step = take_shortcuts(out, step, step->shortcuts_ahead, &payload, limit);
        if (step == end ||
            !render_conversion(out, &step->conversion, &payload, entry->site->traits, limit))
            break;
    }
    return !payload.overrun;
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

bool wake_render_planned_message(struct wake_buffer *out, const struct wake_entry *entry,
                                 const struct wake_plan *plan)
{
    unsigned kind = entry->site->kind;
    if (kind == WAKE_KIND_HEX_)
        return render_dump(out, entry);
    if (kind == WAKE_KIND_ENTER_ || kind == WAKE_KIND_EXIT_ || kind == WAKE_KIND_SCOPE_) {
        bool leaves = kind == WAKE_KIND_EXIT_ || (kind == WAKE_KIND_SCOPE_ && entry->words);
        wake_buffer_add_char(out, leaves ? ']' : '[');
        return true;
    }
    size_t start = out->length;
    bool fits = entry->site->letters ? wake_render_braces(out, entry)
                : plan               ? render_plan(out, entry, plan)
                                     : render_format(out, entry);
    if (out->length > start && out->data[out->length - 1] == '\n')
        out->length--;
    return fits;
}

bool wake_render_message(struct wake_buffer *out, const struct wake_entry *entry)
{
    return wake_render_planned_message(out, entry, NULL);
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
