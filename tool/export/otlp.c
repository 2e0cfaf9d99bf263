/* OpenTelemetry logs as OTLP/JSON. Each line is a whole request, as in a collector's files. */
#include <stdio.h>

#include "tool/export/exporter.h"
#include "tool/export/json.h"

enum {
    /* A collector's file receiver splits a line at 1 MiB. This leaves room to close the request. */
    REQUEST_BYTES = (1 << 20) - 64,
    BODY_BYTES = 768 << 10, /* the rest is for the attributes */
    ESCAPE_BYTES = 6,       /* that one byte of text can grow to */
};

struct otlp {
    size_t request_bytes; /* 0 while no request is open */
    bool any_request;
    /* The open resource. */
    const char *host;
    char program[64];
    uint32_t pid;
};

static void open_attribute(struct wake_buffer *out, const char *key)
{
    wake_json_add_comma_unless_after(out, '[');
    wake_buffer_add_text(out, "{\"key\":\"");
    wake_buffer_add_text(out, key);
    wake_buffer_add_text(out, "\",\"value\":{");
}

static void add_text_attribute(struct wake_buffer *out, const char *key, const char *text)
{
    open_attribute(out, key);
    wake_json_add_text_member(out, "stringValue", text);
    wake_buffer_add_text(out, "}}");
}

/* The schema wants 64-bit integers in quotes. */
static void add_quoted_member(struct wake_buffer *out, const char *key, uint64_t number,
                              bool is_signed)
{
    wake_json_add_key(out, key);
    wake_buffer_add_char(out, '"');
    if (is_signed)
        wake_json_add_signed(out, (int64_t)number);
    else
        wake_json_add_unsigned(out, number);
    wake_buffer_add_char(out, '"');
}

/* Its integers are signed, so the largest unsigned ones stay exact only as text. */
static void add_integer_value(struct wake_buffer *out, uint64_t number, bool is_signed)
{
    add_quoted_member(out, is_signed || number <= INT64_MAX ? "intValue" : "stringValue", number,
                      is_signed);
}

static void add_number_attribute(struct wake_buffer *out, const char *key, uint64_t number)
{
    open_attribute(out, key);
    add_integer_value(out, number, false);
    wake_buffer_add_text(out, "}}");
}

static void add_argument_value(struct wake_buffer *out, const struct wake_value *argument)
{
    if (argument->kind == WAKE_VALUE_DOUBLE) {
        wake_json_add_key(out, "doubleValue");
        wake_json_add_double(out, wake_value_double(argument));
    } else if (argument->kind == WAKE_VALUE_BYTES) {
        wake_json_add_key(out, "stringValue");
        wake_json_add_hex(out, argument->text, argument->length);
    } else if (argument->kind == WAKE_VALUE_STRING) {
        wake_json_add_key(out, "stringValue");
        wake_json_add_string(out, argument->text, argument->length);
    } else if (argument->kind == WAKE_VALUE_BOOL) {
        wake_json_add_key(out, "boolValue");
        wake_buffer_add(out, argument->text, argument->length);
    } else if (argument->kind != WAKE_VALUE_NULL) {
        add_integer_value(out, argument->number, argument->kind == WAKE_VALUE_SIGNED);
    }
}

static void add_argument(void *buffer, const struct wake_value *argument)
{
    struct wake_buffer *out = buffer;
    wake_json_add_comma_unless_after(out, '[');
    wake_buffer_add_char(out, '{');
    add_argument_value(out, argument);
    wake_buffer_add_char(out, '}');
}

static void add_arguments(struct wake_buffer *out, const char *key, const struct event *event)
{
    open_attribute(out, key);
    wake_buffer_add_text(out, "\"arrayValue\":{\"values\":[");
    event_arguments(event, add_argument, out);
    wake_buffer_add_text(out, "]}}}");
}

static void add_tags(struct wake_buffer *out, struct wake_tags tags)
{
    for (struct wake_tag_item tag; wake_take_tag(&tags, &tag);) {
        char key[sizeof "wakelog.tag." + UINT8_MAX];
        struct wake_value value = wake_value_of_tag(&tag);
        snprintf(key, sizeof key, "wakelog.tag.%.*s", (int)tag.key_length, tag.key);
        wake_json_add_comma_unless_after(out, '[');
        wake_buffer_add_char(out, '{');
        wake_json_add_text_member(out, "key", key);
        wake_buffer_add_text(out, ",\"value\":{");
        add_argument_value(out, &value);
        wake_buffer_add_text(out, "}}");
    }
}

/* Flattened, so that the keys are copied as constants. */
__attribute__((flatten)) static void add_attributes(struct wake_buffer *out,
                                                    const struct event *event)
{
    const struct wake_field_source source = event_fields(event);
    wake_buffer_add_text(out, ",\"attributes\":[");
    WAKE_UNROLL_FIELDS
    for (enum wake_field_id id = 0; id < WAKE_FIELDS; id++) {
        const struct wake_field *field = wake_field(id);
        struct wake_field_value value = export_field(id, &source);
        if (!field->otlp || !value.is_present)
            continue;
        if (field->type == WAKE_AS_TEXT)
            add_text_attribute(out, field->otlp, value.text);
        else if (field->type != WAKE_AS_ARGUMENTS)
            add_number_attribute(out, field->otlp, value.number);
        else if (event->kind == EVENT_LOG)
            add_arguments(out, field->otlp, event);
    }
    add_tags(out, event->entry.tags);
    wake_buffer_add_char(out, ']');
}

static unsigned severity_number(unsigned level)
{
    static const uint8_t numbers[] = {[WAKE_LEVEL_ERROR] = 17,
                                      [WAKE_LEVEL_WARN] = 13,
                                      [WAKE_LEVEL_INFO] = 9,
                                      [WAKE_LEVEL_DEBUG] = 5,
                                      [WAKE_LEVEL_TRACE] = 1};
    return level < sizeof numbers ? numbers[level] : 0;
}

/* Only a huge width makes a message this long, and the format and the arguments still tell it. */
static void add_body(struct wake_buffer *out, const struct export_item *item)
{
    size_t start = out->length;
    wake_json_add_string(out, item->message, item->length);
    if (out->failed || out->length - start <= BODY_BYTES)
        return;
    out->length = start;
    wake_json_add_string(out, item->message, BODY_BYTES / ESCAPE_BYTES - 1);
    out->length--; /* its closing quote */
    wake_buffer_add_text(out, "...[cut]\"");
}

static void add_log_record(struct wake_buffer *out, const struct export_item *item)
{
    unsigned level = export_level(item->event);
    wake_buffer_add_char(out, '{');
    add_quoted_member(out, "timeUnixNano", item->event->entry.ns, false);
    add_quoted_member(out, "observedTimeUnixNano", item->event->entry.ns, false);
    wake_json_add_number_member(out, "severityNumber", severity_number(level));
    wake_json_add_text_member(out, "severityText", wake_level_name(level));
    wake_buffer_add_text(out, ",\"body\":{\"stringValue\":");
    add_body(out, item);
    wake_buffer_add_char(out, '}');
    add_attributes(out, item->event);
    wake_buffer_add_char(out, '}');
}

static void open_resource(struct otlp *otlp, struct wake_buffer *out,
                          const struct export_item *item)
{
    otlp->host = item->event->host;
    otlp->pid = item->event->entry.pid;
    snprintf(otlp->program, sizeof otlp->program, "%s", item->program);

    wake_buffer_add_text(out,
                         "{\"resource\":{\"attributes\":[{\"key\":\"service.name\",\"value\":{");
    wake_json_add_text_member(out, "stringValue", item->program);
    wake_buffer_add_text(out, "}}");
    if (*otlp->host)
        add_text_attribute(out, "host.name", otlp->host);
    if (otlp->pid)
        add_number_attribute(out, "process.pid", otlp->pid);
    wake_buffer_add_text(out, "]},\"scopeLogs\":[{\"scope\":{\"name\":\"wakelog\","
                              "\"version\":\"" WAKELOG_VERSION "\"},\"logRecords\":[");
}

static void close_resource(struct wake_buffer *out)
{
    wake_buffer_add_text(out, "]}]}");
}

static bool is_same_resource(const struct otlp *otlp, const struct export_item *item)
{
    return otlp->pid == item->event->entry.pid && strcmp(otlp->host, item->event->host) == 0 &&
           strcmp(otlp->program, item->program) == 0;
}

static void close_request(void *state, struct wake_buffer *out)
{
    struct otlp *otlp = state;
    if (!otlp->request_bytes)
        return;
    close_resource(out);
    wake_buffer_add_text(out, "]}\n");
    otlp->request_bytes = 0;
}

static void add_to_request(struct otlp *otlp, struct wake_buffer *out,
                           const struct export_item *item)
{
    size_t start = out->length;
    if (!otlp->request_bytes) {
        wake_buffer_add_text(out, "{\"resourceLogs\":[");
        open_resource(otlp, out, item);
    } else if (is_same_resource(otlp, item)) {
        wake_buffer_add_char(out, ',');
    } else {
        close_resource(out);
        wake_buffer_add_char(out, ',');
        open_resource(otlp, out, item);
    }
    add_log_record(out, item);
    otlp->any_request = true;
    otlp->request_bytes += out->length - start;
}

static void add_item(void *state, struct wake_buffer *out, const struct export_item *item)
{
    struct otlp *otlp = state;
    size_t start = out->length;
    bool is_first = !otlp->request_bytes;
    add_to_request(otlp, out, item);
    if (is_first || otlp->request_bytes <= REQUEST_BYTES)
        return;
    out->length = start;
    close_request(otlp, out);
    add_to_request(otlp, out, item);
}

static void end_logs(void *state, struct wake_buffer *out)
{
    const struct otlp *otlp = state;
    close_request(state, out);
    if (!otlp->any_request)
        wake_buffer_add_text(out, "{\"resourceLogs\":[]}\n");
}

const struct exporter otlp_exporter = {.name = "otlp",
                                       .state_size = sizeof(struct otlp),
                                       .add = add_item,
                                       .pause = close_request,
                                       .end = end_logs};
