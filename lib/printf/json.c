#include "lib/printf/json.h"

#include <math.h>

#include "lib/printf/escape.h"
#include "lib/printf/number.h"

static size_t json_plain_span(const char *text, size_t length)
{
    size_t span = 0;
    while (span < length && text[span] >= ' ' && text[span] <= '~' && text[span] != '"' &&
           text[span] != '\\')
        span++;
    return span;
}

/* Appends the character that `text` starts with, and returns its length. */
__attribute__((noinline)) static size_t add_json_special(struct wake_buffer *out, const char *text,
                                                         size_t length)
{
    static const char specials[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    const char *special = memchr(specials, *text, sizeof specials - 1);
    uint32_t code;
    size_t size = wake_decode_utf8(text, length, &code);
    if (special) {
        wake_buffer_add_char(out, '\\');
        wake_buffer_add_char(out, letters[special - specials]);
    } else if (!size || wake_is_control(code)) {
        wake_buffer_add_text(out, "\\u");
        wake_add_integer(out, size ? code : 0xfffd, 'x',
                         &(struct wake_format_spec){.precision = 4});
    } else {
        wake_buffer_add(out, text, size);
    }
    return size ? size : 1;
}

__attribute__((noinline)) void wake_json_add_string(struct wake_buffer *out, const char *text,
                                                    size_t length)
{
    wake_buffer_add_char(out, '"');
    for (size_t done = 0; done < length;) {
        size_t span = json_plain_span(text + done, length - done);
        wake_buffer_add(out, text + done, span);
        done += span;
        if (done < length)
            done += add_json_special(out, text + done, length - done);
    }
    wake_buffer_add_char(out, '"');
}

void wake_json_add_text(struct wake_buffer *out, const char *text)
{
    wake_json_add_string(out, text, strlen(text));
}

void wake_json_add_hex(struct wake_buffer *out, const char *bytes, size_t length)
{
    wake_buffer_add_char(out, '"');
    for (size_t i = 0; i < length; i++)
        wake_add_integer(out, (unsigned char)bytes[i], 'x',
                         &(struct wake_format_spec){.precision = 2});
    wake_buffer_add_char(out, '"');
}

void wake_json_add_unsigned(struct wake_buffer *out, uint64_t value)
{
    wake_add_decimal(out, value);
}

void wake_json_add_signed(struct wake_buffer *out, int64_t value)
{
    wake_add_integer(out, (uint64_t)value, 'd',
                     &(struct wake_format_spec){.precision = WAKE_ABSENT});
}

void wake_json_add_double(struct wake_buffer *out, double value)
{
    if (!isfinite(value)) {
        const char *infinity = value < 0 ? "-Infinity" : "Infinity";
        wake_json_add_text(out, isnan(value) ? "NaN" : infinity);
        return;
    }
    size_t start = out->length;
    wake_add_double(out, value, 'g',
                    &(struct wake_format_spec){.precision = wake_round_trip_digits(value)});
    wake_buffer_text(out);
    /* Or a reader would make it an integer, and -0 lose its sign. */
    if (!out->failed && !strpbrk(out->data + start, ".e"))
        wake_buffer_add_text(out, ".0");
}

void wake_json_add_text_member(struct wake_buffer *out, const char *key, const char *text)
{
    wake_json_add_key(out, key);
    wake_json_add_text(out, text);
}

void wake_json_add_number_member(struct wake_buffer *out, const char *key, uint64_t value)
{
    wake_json_add_key(out, key);
    wake_json_add_unsigned(out, value);
}

static void add_json_integer(struct wake_buffer *out, const struct wake_value *argument)
{
    if (argument->text)
        wake_buffer_add_text(out, "{\"value\":");
    if (argument->kind == WAKE_VALUE_SIGNED)
        wake_json_add_signed(out, (int64_t)argument->number);
    else
        wake_json_add_unsigned(out, argument->number);
    if (argument->text) {
        wake_json_add_key(out, "name");
        wake_json_add_string(out, argument->text, argument->length);
        wake_buffer_add_char(out, '}');
    }
}

void wake_json_add_argument(void *out, const struct wake_value *argument)
{
    wake_json_add_comma_unless_after(out, '[');
    if (argument->kind == WAKE_VALUE_DOUBLE)
        wake_json_add_double(out, wake_value_double(argument));
    else if (argument->kind == WAKE_VALUE_STRING)
        wake_json_add_string(out, argument->text, argument->length);
    else if (argument->kind == WAKE_VALUE_BYTES)
        wake_json_add_hex(out, argument->text, argument->length);
    else if (argument->kind == WAKE_VALUE_BOOL)
        wake_buffer_add_text(out, argument->number ? "true" : "false");
    else if (argument->kind == WAKE_VALUE_NULL)
        wake_buffer_add_text(out, "null");
    else
        add_json_integer(out, argument);
}

bool wake_json_add_arguments(struct wake_buffer *out, const struct wake_entry *entry,
                             struct wake_type_list types)
{
    wake_buffer_add_char(out, '[');
    bool fits = wake_visit_arguments(entry, types, wake_json_add_argument, out);
    wake_buffer_add_char(out, ']');
    return fits;
}

static void add_json_scalar(struct wake_buffer *out, const struct wake_field *field,
                            struct wake_field_value value)
{
    if (field->type == WAKE_AS_TEXT) {
        wake_json_add_text(out, value.text);
    } else if (field->type == WAKE_AS_TIME) {
        wake_buffer_add_char(out, '"');
        wake_render_time(out, value.number);
        wake_buffer_add_char(out, '"');
    } else {
        wake_json_add_unsigned(out, value.number);
    }
}

void wake_json_add_field(struct wake_buffer *out, const struct wake_field *field,
                         struct wake_field_value value)
{
    wake_json_add_key(out, field->key);
    add_json_scalar(out, field, value);
}

__attribute__((noinline)) void wake_json_add_site(struct wake_buffer *out,
                                                  const struct wake_site_info *site)
{
    for (enum wake_field_id id = WAKE_SITE_FIELDS_START; id < WAKE_SITE_FIELDS_END; id++) {
        struct wake_field_value value = wake_site_field(id, site);
        if (value.is_present)
            wake_json_add_field(out, wake_field(id), value);
    }
}

/* Makes a string of what was appended since `start`, which follows its opening quote. */
static void close_json_string(struct wake_buffer *out, size_t start)
{
    if (out->failed)
        return;
    size_t length = out->length - start;
    if (json_plain_span(out->data + start, length) == length) {
        wake_buffer_add_char(out, '"');
        return;
    }
    /* The text moves beyond where its escaped form can reach: a byte grows to six at most. */
    size_t distance = 6 * length + 1;
    if (!wake_buffer_reserve(out, distance))
        return;
    out->length = start - 1;
    wake_json_add_string(out, memcpy(out->data + start + distance, out->data + start, length),
                         length);
}

static bool add_json_message(struct wake_buffer *out, const struct wake_field_source *source)
{
    if (source->is_notice) {
        wake_json_add_text(out, source->notice_text);
        return true;
    }
    wake_buffer_add_char(out, '"');
    size_t start = out->length;
    bool fits = wake_render_planned_message(out, source->entry, source->plan);
    close_json_string(out, start);
    return fits;
}

void wake_json_add_tags(struct wake_buffer *out, struct wake_tags tags,
                        void (*add_value)(void *out, const struct wake_value *value))
{
    wake_buffer_add_char(out, '{');
    for (struct wake_tag_item tag; wake_take_tag(&tags, &tag);) {
        struct wake_value value = wake_value_of_tag(&tag);
        wake_json_add_comma_unless_after(out, '{');
        wake_json_add_string(out, tag.key, tag.key_length);
        /* An element of an array starts with a comma, where a member has its colon. */
        size_t colon = out->length;
        add_value(out, &value);
        if (!out->failed)
            out->data[colon] = ':';
    }
    wake_buffer_add_char(out, '}');
}

bool wake_json_add_value(struct wake_buffer *out, enum wake_field_id id,
                         const struct wake_field_source *source)
{
    const struct wake_field *field = wake_field(id);
    if (field->type == WAKE_AS_MESSAGE)
        return add_json_message(out, source);
    if (field->type == WAKE_AS_ARGUMENTS)
        return wake_json_add_arguments(out, source->entry,
                                       source->types
                                           ? wake_given_types(source->types, source->type_count)
                                           : wake_site_types(source->site));
    if (field->type == WAKE_AS_TAGS)
        wake_json_add_tags(out, source->entry->tags, wake_json_add_argument);
    else
        add_json_scalar(out, field, wake_field_value(id, source));
    return true;
}

/* A notice has only what is known of it. */
static bool add_json_member(struct wake_buffer *out, enum wake_field_id id,
                            const struct wake_field_source *source)
{
    const struct wake_field *field = wake_field(id);
    struct wake_field_value value = wake_field_value(id, source);
    if (!value.is_present ||
        (field->flags & WAKE_NOTICE_MAY_LACK && source->is_notice && !value.number))
        return true;
    wake_json_add_key(out, field->key);
    return wake_json_add_value(out, id, source);
}

/* Flattened, so that the keys are copied as constants. */
__attribute__((flatten)) bool wake_json_add_event(struct wake_buffer *out,
                                                  const struct wake_field_source *source,
                                                  const char *site_members)
{
    bool fits = true;
    wake_buffer_add_char(out, '{');
    WAKE_UNROLL_FIELDS
    for (enum wake_field_id id = 0; id < WAKE_FIELDS; id++) {
        if (id < WAKE_SITE_FIELDS_START || id >= WAKE_SITE_FIELDS_END)
            fits &= add_json_member(out, id, source);
        else if (id == WAKE_SITE_FIELDS_START && site_members)
            wake_buffer_add_text(out, site_members);
        else if (id == WAKE_SITE_FIELDS_START && source->site)
            wake_json_add_site(out, source->site);
    }
    wake_buffer_add_text(out, "}\n");
    return fits;
}
