#include "tool/export/perfetto_details.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "lib/printf/number.h"
#include "tool/export/exporter.h"
#include "tool/export/json.h"

#define EXACT_IN_DOUBLE (UINT64_C(1) << 53)

static void add_text(struct wake_buffer *out, const char *text)
{
    wake_json_add_comma_unless_after(out, '[');
    wake_json_add_text(out, text);
}

/* Some versions of the importer overflow on a long fraction, such as that of 0.000123... */
static void add_with_exponent(struct wake_buffer *out, double value)
{
    wake_json_add_comma_unless_after(out, '[');
    wake_add_double(out, value, 'e',
                    &(struct wake_format_spec){.precision = wake_round_trip_digits(value) - 1});
}

/*
 * The importer would round a wide integer. It would skip a null, and so move the values after it.
 */
static void add_argument(void *out, const struct wake_value *argument)
{
    bool negative = argument->kind == WAKE_VALUE_SIGNED && (int64_t)argument->number < 0;
    uint64_t size = negative ? -argument->number : argument->number;
    if (argument->kind <= WAKE_VALUE_POINTER && size >= EXACT_IN_DOUBLE) {
        char digits[24];
        snprintf(digits, sizeof digits, "%s%" PRIu64, negative ? "-" : "", size);
        add_text(out, digits);
    } else if (argument->kind == WAKE_VALUE_NULL) {
        add_text(out, "(null)");
    } else if (argument->kind == WAKE_VALUE_DOUBLE && isfinite(wake_value_double(argument))) {
        add_with_exponent(out, wake_value_double(argument));
    } else {
        wake_json_add_argument(out, argument);
    }
}

void perfetto_add_details(struct wake_buffer *out, const struct event *event)
{
    const struct wake_field_source source = event_fields(event);
    wake_buffer_add_text(out, ",\"args\":{");
    WAKE_UNROLL_FIELDS
    for (enum wake_field_id id = 0; id < WAKE_FIELDS; id++) {
        if (!(wake_field(id)->flags & WAKE_IN_PERFETTO))
            continue;
        struct wake_field_value value = export_field(id, &source);
        if (value.is_present)
            wake_json_add_field(out, wake_field(id), value);
    }
    if (wake_has_tags(event->entry.tags)) {
        wake_json_add_key(out, "tags");
        wake_json_add_tags(out, event->entry.tags, add_argument);
    }
    wake_json_add_text_member(out, "level", wake_level_name(export_level(event)));
    if (event->kind == EVENT_LOG) {
        wake_json_add_text_member(out, "format", event->site->info.format);
        wake_buffer_add_text(out, ",\"values\":[");
        event_arguments(event, add_argument, out);
        wake_buffer_add_char(out, ']');
    } else {
        wake_json_add_text_member(out, "kind", source.kind);
    }
    wake_buffer_add_text(out, "}}");
}
