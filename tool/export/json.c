#include "tool/export/json.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "lib/printf/escape.h"
#include "lib/printf/number.h"
#include "tool/base/allocate.h"

static size_t plain_span(const char *text, size_t length)
{
    size_t span = 0;
    while (span < length && text[span] >= ' ' && text[span] <= '~' && text[span] != '"' &&
           text[span] != '\\')
        span++;
    return span;
}

/* Appends the character that `text` starts with, and returns its length. */
__attribute__((noinline)) static size_t add_special(struct wake_buffer *out, const char *text,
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

void json_add_string(struct wake_buffer *out, const char *text, size_t length)
{
    wake_buffer_add_char(out, '"');
    for (size_t done = 0; done < length;) {
        size_t span = plain_span(text + done, length - done);
        wake_buffer_add(out, text + done, span);
        done += span;
        if (done < length)
            done += add_special(out, text + done, length - done);
    }
    wake_buffer_add_char(out, '"');
}

void json_add_text(struct wake_buffer *out, const char *text)
{
    json_add_string(out, text, strlen(text));
}

void json_add_hex(struct wake_buffer *out, const char *bytes, size_t length)
{
    wake_buffer_add_char(out, '"');
    for (size_t i = 0; i < length; i++)
        wake_add_integer(out, (unsigned char)bytes[i], 'x',
                         &(struct wake_format_spec){.precision = 2});
    wake_buffer_add_char(out, '"');
}

void json_add_unsigned(struct wake_buffer *out, uint64_t value)
{
    wake_add_decimal(out, value);
}

void json_add_signed(struct wake_buffer *out, int64_t value)
{
    wake_add_integer(out, (uint64_t)value, 'd',
                     &(struct wake_format_spec){.precision = WAKE_ABSENT});
}

void json_add_double(struct wake_buffer *out, double value)
{
    if (!isfinite(value)) {
        const char *infinity = value < 0 ? "-Infinity" : "Infinity";
        json_add_text(out, isnan(value) ? "NaN" : infinity);
        return;
    }
    size_t start = out->length;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        out->length = start;
        wake_add_double(out, value, 'g', &(struct wake_format_spec){.precision = digits});
        wake_buffer_text(out);
        if (out->failed || strtod(out->data + start, NULL) == value)
            break;
    }
    /* Or a reader would make it an integer, and -0 lose its sign. */
    if (!out->failed && !strpbrk(out->data + start, ".e"))
        wake_buffer_add_text(out, ".0");
}

void json_add_text_member(struct wake_buffer *out, const char *key, const char *text)
{
    json_add_key(out, key);
    json_add_text(out, text);
}

void json_add_number_member(struct wake_buffer *out, const char *key, uint64_t value)
{
    json_add_key(out, key);
    json_add_unsigned(out, value);
}

static void add_integer(struct wake_buffer *out, const struct wake_value *argument)
{
    if (argument->text)
        wake_buffer_add_text(out, "{\"value\":");
    if (argument->kind == WAKE_VALUE_SIGNED)
        json_add_signed(out, (int64_t)argument->number);
    else
        json_add_unsigned(out, argument->number);
    if (argument->text) {
        json_add_key(out, "name");
        json_add_string(out, argument->text, argument->length);
        wake_buffer_add_char(out, '}');
    }
}

void json_add_argument(void *out, const struct wake_value *argument)
{
    json_add_comma_unless_after(out, '[');
    if (argument->kind == WAKE_VALUE_DOUBLE)
        json_add_double(out, wake_value_double(argument));
    else if (argument->kind == WAKE_VALUE_STRING)
        json_add_string(out, argument->text, argument->length);
    else if (argument->kind == WAKE_VALUE_BYTES)
        json_add_hex(out, argument->text, argument->length);
    else if (argument->kind == WAKE_VALUE_NULL)
        wake_buffer_add_text(out, "null");
    else
        add_integer(out, argument);
}

bool json_add_arguments(struct wake_buffer *out, const struct event *event)
{
    wake_buffer_add_char(out, '[');
    bool fits = event_arguments(event, json_add_argument, out);
    wake_buffer_add_char(out, ']');
    return fits;
}

void json_add_field(struct wake_buffer *out, const struct wake_field *field,
                    struct wake_field_value value)
{
    json_add_key(out, field->key);
    if (field->type == WAKE_AS_TEXT) {
        json_add_text(out, value.text);
    } else if (field->type == WAKE_AS_TIME) {
        wake_buffer_add_char(out, '"');
        wake_render_time(out, value.number);
        wake_buffer_add_char(out, '"');
    } else {
        json_add_unsigned(out, value.number);
    }
}

__attribute__((noinline)) static void add_site_members(struct wake_buffer *out,
                                                       const struct wake_site_info *site)
{
    for (enum wake_field_id id = WAKE_SITE_FIELDS_START; id < WAKE_SITE_FIELDS_END; id++) {
        struct wake_field_value value = wake_site_field(id, site);
        if (value.is_present)
            json_add_field(out, wake_field(id), value);
    }
}

static void add_site(struct wake_buffer *out, const struct site *site, struct json_sites *sites)
{
    struct json_site *kept = &sites->kept[(uintptr_t)site / sizeof *site % JSON_SITES_KEPT];
    if (kept->site == site) {
        wake_buffer_add_text(out, kept->members);
        return;
    }
    size_t start = out->length;
    add_site_members(out, &site->info);
    const char *text = wake_buffer_text(out);
    if (!out->failed) {
        free(kept->members);
        *kept = (struct json_site){site, must_copy(text + start)};
    }
}

void json_sites_free(struct json_sites *sites)
{
    for (size_t i = 0; i < JSON_SITES_KEPT; i++)
        free(sites->kept[i].members);
    memset(sites, 0, sizeof *sites);
}

static bool add_message(struct wake_buffer *out, const struct event *event)
{
    char space[8192];
    WAKE_SCOPED_BUFFER message = WAKE_BUFFER_IN(space);
    bool fits = event_add_message(&message, event);
    json_add_string(out, message.data, message.length);
    out->failed |= message.failed;
    return fits;
}

/* False if the payload does not fit. A notice has only what is known of it. */
static bool add_event_field(struct wake_buffer *out, enum wake_field_id id,
                            const struct event *event, const struct wake_field_source *source)
{
    const struct wake_field *field = wake_field(id);
    struct wake_field_value value = wake_field_value(id, source);
    if (!value.is_present ||
        (field->flags & WAKE_NOTICE_MAY_LACK && source->is_notice && !value.number))
        return true;
    if (field->type != WAKE_AS_ARGUMENTS && field->type != WAKE_AS_MESSAGE) {
        json_add_field(out, field, value);
        return true;
    }
    json_add_key(out, field->key);
    return field->type == WAKE_AS_MESSAGE ? add_message(out, event)
                                          : json_add_arguments(out, event);
}

/* Flattened, so that the keys are copied as constants. */
__attribute__((flatten)) bool json_add_event(struct wake_buffer *out, const struct event *event,
                                             struct json_sites *sites)
{
    const struct wake_field_source source = event_fields(event);
    bool fits = true;
    wake_buffer_add_char(out, '{');
    WAKE_UNROLL_FIELDS
    for (enum wake_field_id id = 0; id < WAKE_FIELDS; id++) {
        if (id == WAKE_SITE_FIELDS_START && event->site)
            add_site(out, event->site, sites);
        else if (id < WAKE_SITE_FIELDS_START || id >= WAKE_SITE_FIELDS_END)
            fits &= add_event_field(out, id, event, &source);
    }
    wake_buffer_add_text(out, "}\n");
    return fits;
}
