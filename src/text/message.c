#include "text/escape.h"
#include "text/field.h"
#include "text/number.h"
#include "text/rare.h"

enum { DUMP_ROW_BYTES = 16 };

static void render_string_field(struct wake_buffer *out, const struct wake_field *field,
                                unsigned traits)
{
    if (field->marks & WAKE_STRING_NULL)
        wake_add_null(out, &field->shape, traits);
    else
        wake_buffer_add(out, field->bytes, field->length);
    if (field->marks & WAKE_STRING_CUT)
        wake_buffer_add_text(out, WAKE_CUT_MARK);
}

/* Everything but an integer. */
static void render_other_field(struct wake_buffer *out, const struct wake_field *field,
                               unsigned traits)
{
    size_t start = out->length;
    char letter = field->conversion->letter;
    switch (field->conversion->storage) {
    case WAKE_STORE_INT:
        wake_buffer_add_char(out, (char)field->value);
        break;
    case WAKE_STORE_LONG:
        wake_buffer_add_text(out, "(nil)");
        break;
    case WAKE_STORE_DOUBLE:
        wake_add_double(out, wake_field_double(field), letter, &field->shape);
        return;
    case WAKE_STORE_STRING:
        render_string_field(out, field, traits);
        break;
    case WAKE_STORE_TEXT:
        render_string_field(out, field, traits);
        return;
    case WAKE_STORE_ERRNO:
        wake_add_error(out, (int)field->value, &field->shape);
        return;
    case WAKE_STORE_NOTHING:
        if (letter != '%')
            wake_add_specification(out, &field->shape);
        wake_buffer_add_char(out, letter);
        return;
    default:
        return;
    }
    wake_pad_text(out, start, &field->shape);
}

static inline bool field_is_integer(const struct wake_field *field)
{
    const struct wake_conversion *conversion = field->conversion;
    if (conversion->storage == WAKE_STORE_INT)
        return conversion->letter != 'c';
    return conversion->storage == WAKE_STORE_LONG && (field->value || conversion->letter != 'p');
}

/* The conversions of a format: from its plan, or parsed one by one. */
struct conversion_source {
    const struct wake_conversion *planned, *planned_end;
    const char *format;
    struct wake_conversion parsed;
};

static inline const struct wake_conversion *next_conversion(struct conversion_source *source,
                                                            unsigned traits)
{
    if (source->planned != source->planned_end)
        return source->planned++;
    if (source->format && wake_conversion_next(&source->format, traits, &source->parsed))
        return &source->parsed;
    return NULL;
}

static bool render_format(struct wake_buffer *out, const struct wake_entry *entry,
                          const struct wake_plan *plan)
{
    struct conversion_source source;
    source.planned = plan ? plan->conversions : NULL;
    source.planned_end = plan ? plan->conversions + plan->count : NULL;
    source.format = plan ? NULL : entry->site->format;

    unsigned traits = entry->site->traits;
    struct wake_payload payload = wake_payload_of(entry);
    size_t limit = out->length + WAKE_MESSAGE_MAX;
    for (const struct wake_conversion *conversion;
         (conversion = next_conversion(&source, traits));) {
        struct wake_field field;
        wake_buffer_add(out, conversion->text, conversion->text_length);
        if (!conversion->letter)
            break;
        if (wake_payload_is_full(&payload)) {
            wake_buffer_add_text(out, WAKE_CUT_MARK);
            break;
        }
        if (!wake_payload_field(&payload, conversion, &field))
            return false;
        if (field_is_integer(&field))
            wake_add_integer(out, field.value, conversion->letter, &field.shape);
        else
            render_other_field(out, &field, traits);
        if (out->length > limit)
            break;
    }
    if (out->length > limit) {
        out->length = limit;
        wake_buffer_add_text(out, WAKE_CUT_MARK);
    }
    return true;
}

static void render_dump_row(struct wake_buffer *out, const char *bytes, size_t offset, size_t count)
{
    wake_buffer_add_char(out, '\n');
    wake_add_integer(out, offset, 'x', &(struct wake_shape){.precision = 4});
    wake_buffer_add_char(out, ' ');
    for (size_t i = offset; i < offset + count; i++)
        wake_add_integer(out, (unsigned char)bytes[i], 'x',
                         &(struct wake_shape){.width = 3, .precision = 2});
    wake_add_repeated(out, ' ', 3 * (DUMP_ROW_BYTES - count) + 2);
    wake_buffer_add_char(out, '|');
    for (size_t i = offset; i < offset + count; i++)
        wake_buffer_add(out, wake_printable_span(bytes + i, 1) ? bytes + i : ".", 1);
    wake_buffer_add_char(out, '|');
}

static bool render_dump(struct wake_buffer *out, const struct wake_entry *entry)
{
    struct wake_payload payload = wake_payload_of(entry);
    struct wake_field kept;
    uint64_t length = wake_payload_word(&payload);
    wake_payload_string(&payload, &kept);
    if (payload.overrun)
        return false;
    wake_buffer_add_text(out, entry->site->format);
    wake_buffer_add_text(out, " (");
    wake_add_decimal(out, length);
    wake_buffer_add_text(out, length == 1 ? " byte)" : " bytes)");
    if (kept.marks & WAKE_STRING_NULL)
        wake_buffer_add_text(out, " (null)");
    for (size_t offset = 0; offset < kept.length; offset += DUMP_ROW_BYTES) {
        size_t rest = kept.length - offset;
        render_dump_row(out, kept.bytes, offset, rest < DUMP_ROW_BYTES ? rest : DUMP_ROW_BYTES);
    }
    if (kept.marks & WAKE_STRING_CUT)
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
    bool fits = render_format(out, entry, plan);
    if (out->length > start && out->data[out->length - 1] == '\n')
        out->length--;
    return fits;
}

bool wake_render_message(struct wake_buffer *out, const struct wake_entry *entry)
{
    return wake_render_planned_message(out, entry, NULL);
}

bool wake_render_body(struct wake_buffer *out, const struct wake_entry *entry,
                      const struct wake_plan *plan)
{
    size_t start = out->length;
    bool fits = wake_render_planned_message(out, entry, plan);
    if (!plan || !plan->needs_no_escapes)
        wake_escape_lines(out, start);
    return fits;
}

size_t wake_plan_capacity(const struct wake_site_info *site)
{
    size_t count = 1;
    for (const char *at = site->format; (at = strchr(at, '%')); at++)
        count++;
    return count;
}

struct wake_plan wake_plan_make(const struct wake_site_info *site,
                                struct wake_conversion *conversions)
{
    const char *format = site->format;
    size_t length = strlen(format);
    if (length && format[length - 1] == '\n')
        length--;
    struct wake_plan plan = {conversions, 0, wake_printable_span(format, length) == length};
    if (site->kind == WAKE_KIND_HEX_)
        plan.needs_no_escapes = false;
    for (struct wake_conversion next; wake_conversion_next(&format, site->traits, &next);) {
        conversions[plan.count++] = next;
        if (next.letter == 's' || next.letter == 'c' || next.storage == WAKE_STORE_TEXT)
            plan.needs_no_escapes = false;
    }
    return plan;
}
