#include "lib/printf/capture.h"

#include "lib/printf/libc_format.h"
#include "lib/printf/payload.h"
#include "lib/printf/type_list.h"

/* Once long strings have spent a record's allowance, later ones still keep this much each. */
enum { STRING_KEPT_AT_LEAST = 256 };

struct numbered_argument {
    union wake_argument value;
    enum wake_passing passing;
};

/* A format with n$ has its arguments fetched ahead into `numbered`; others take them in turn. */
struct capturing {
    struct wake_payload_writer payload;
    const struct wake_capture_request *call;
    size_t string_bytes;
    int width, precision;            /* the last arguments of a `*` */
    struct wake_arguments arguments; /* those that are left */
    struct wake_buffer *numbered;
    size_t unnumbered;
};

static bool is_in_va_list(enum wake_passing passing)
{
    return passing != WAKE_PASS_NOTHING && passing != WAKE_PASS_ERRNO;
}

static void fetch_from_list(va_list *list, enum wake_passing passing, union wake_argument *value)
{
    if (passing == WAKE_PASS_INT64) /* NOLINTNEXTLINE(bugprone-branch-clone): types differ */
        value->integer = va_arg(*list, unsigned long long);
    else if (passing == WAKE_PASS_POINTER)
        value->pointer = va_arg(*list, const void *);
    else if (passing == WAKE_PASS_DOUBLE)
        value->real = va_arg(*list, double);
    else if (passing == WAKE_PASS_LONG_DOUBLE)
        value->long_real = va_arg(*list, long double);
    else
        value->integer = va_arg(*list, unsigned);
}

/* An argument that the call lacks is 0. */
static void fetch_argument(struct capturing *state, enum wake_passing passing,
                           union wake_argument *value)
{
    struct wake_arguments *left = &state->arguments;
    if (left->list) {
        fetch_from_list(left->list, passing, value);
        return;
    }
    value->integer = left->count ? (left->count--, *left->words++) : 0;
    if (passing == WAKE_PASS_POINTER)
        value->pointer = (const void *)(uintptr_t)value->integer;
    else if (passing == WAKE_PASS_LONG_DOUBLE)
        value->long_real = value->real;
}

/* As in glibc, conversions without a position count from the first argument. */
static struct numbered_argument *numbered_argument(struct capturing *state, size_t position)
{
    struct wake_buffer *table = state->numbered;
    size_t index = position ? position - 1 : state->unnumbered++;
    size_t needed = (index + 1) * sizeof(struct numbered_argument);
    if (needed > table->length && !wake_buffer_add_zeros(table, needed - table->length))
        return NULL;
    return (struct numbered_argument *)(void *)table->data + index;
}

static void declare_argument(struct capturing *state, size_t position, enum wake_passing passing)
{
    struct numbered_argument *argument = numbered_argument(state, position);
    if (argument && argument->passing != WAKE_PASS_POINTER)
        argument->passing = passing;
}

__attribute__((noinline)) static void declare_custom(struct capturing *state,
                                                     const struct wake_conversion *conversion)
{
    struct wake_custom custom;
    wake_custom_describe(&custom, conversion);
    for (size_t i = 0; i < custom.count; i++)
        declare_argument(state, conversion->position ? conversion->position + i : 0,
                         custom.passing[i]);
    if (custom.is_opaque)
        state->arguments = (struct wake_arguments){0};
}

static void fetch_numbered_arguments(struct capturing *state)
{
    struct wake_type_list types = wake_format_types(state->call->format, state->call->traits);
    for (struct wake_parameter next; wake_next_type(&types, &next);)
        if (next.type == WAKE_TYPE_CUSTOM_AS_TEXT)
            declare_custom(state, &types.conversion);
        else if (is_in_va_list(wake_type_info(next.type)->passing))
            declare_argument(state, next.position, wake_type_info(next.type)->passing);
    struct numbered_argument *table = (void *)state->numbered->data;
    for (size_t i = 0; i < state->numbered->length / sizeof *table; i++)
        fetch_argument(state, table[i].passing, &table[i].value);
    state->unnumbered = 0;
}

static void take_argument(struct capturing *state, size_t position, enum wake_passing passing,
                          union wake_argument *value)
{
    if (!state->numbered) {
        fetch_argument(state, passing, value);
        return;
    }
    const struct numbered_argument *argument = numbered_argument(state, position);
    if (argument && !state->numbered->failed)
        memcpy(value, &argument->value, sizeof *value);
    else
        memset(value, 0, sizeof *value);
}

static struct wake_value string_up_to(const void *bytes, size_t length, size_t limit)
{
    return (struct wake_value){.kind = WAKE_VALUE_STRING,
                               .is_cut = length > limit,
                               .text = bytes,
                               .length = length < limit ? length : limit};
}

/* How much of the next string may be kept, if no more than `most` in any case. */
static size_t string_allowance(const struct capturing *state, size_t most)
{
    size_t allowance = STRING_KEPT_AT_LEAST;
    if (state->string_bytes + allowance < WAKE_STRINGS_MAX)
        allowance = WAKE_STRINGS_MAX - state->string_bytes;
    if (allowance > most)
        allowance = most;
    size_t room = wake_payload_room(&state->payload) * sizeof(uint64_t);
    return allowance < room ? allowance : room;
}

static const struct wake_named *name_behind(const struct wake_capture_request *call,
                                            const char *text)
{
    for (size_t i = 0; i < call->name_count; i++)
        if (call->names[i].text == text)
            return &call->names[i];
    return NULL;
}

static void capture_string(struct capturing *state, const char *text, int precision)
{
    if (!text) {
        wake_payload_put_string(&state->payload, &(struct wake_value){.kind = WAKE_VALUE_NULL});
        return;
    }
    size_t limit = string_allowance(state, WAKE_STRING_MAX);
    bool bounded = precision != WAKE_ABSENT && (size_t)precision <= limit;
    size_t length = strnlen(text, bounded ? (size_t)precision : limit + 1);
    struct wake_value value = string_up_to(text, length, limit);
    const struct wake_named *name = name_behind(state->call, text);
    if (name) {
        value.kind = name->is_signed ? WAKE_VALUE_SIGNED : WAKE_VALUE_UNSIGNED;
        value.number = name->number;
    }
    wake_payload_put_string(&state->payload, &value);
    state->string_bytes += value.length;
}

/* A view of nothing may have no address, and is an empty string all the same. */
static void capture_view(struct capturing *state, const struct wake_type_info *info,
                         const struct wake_view_ *view)
{
    struct wake_value value = {.kind = WAKE_VALUE_NULL};
    if (view)
        value = string_up_to(view->wake_text, view->wake_length,
                             string_allowance(state, WAKE_STRING_MAX));
    if (view && info->storage == WAKE_STORE_NAMED_VIEW) {
        value.kind = info->kind;
        value.number = ((const struct wake_named_view_ *)(const void *)view)->wake_number;
    }
    wake_payload_put_string(&state->payload, &value);
    state->string_bytes += value.length;
}

/* Not inlined, so that other calls do not pay for its stack. */
__attribute__((noinline)) static void capture_libc_format(struct capturing *state,
                                                          const struct wake_conversion *conversion,
                                                          const struct wake_format_spec *spec,
                                                          const union wake_argument *argument)
{
    char space[128];
    WAKE_SCOPED_BUFFER text = WAKE_BUFFER_IN(space);
    size_t limit =
        string_allowance(state, conversion->letter == 's' ? WAKE_STRING_MAX : WAKE_STRINGS_MAX);
    wake_add_libc_format(&text, conversion, spec, argument, limit);
    struct wake_value value = string_up_to(text.data, text.length, limit);
    wake_payload_put_string(&state->payload, &value);
    state->string_bytes += value.length;
}

static struct wake_format_spec spec_with_stars(const struct capturing *state,
                                               const struct wake_conversion *conversion)
{
    struct wake_format_spec spec = wake_format_spec_of(conversion);
    if (conversion->width == WAKE_FROM_ARGUMENT)
        wake_format_spec_set_width(&spec, state->width);
    if (conversion->precision == WAKE_FROM_ARGUMENT)
        wake_format_spec_set_precision(&spec, state->precision);
    return spec;
}

/* After arguments of an unknown size, those that follow cannot be found, and count as 0. */
__attribute__((noinline)) static void capture_custom(struct capturing *state,
                                                     const struct wake_conversion *conversion)
{
    char space[128];
    WAKE_SCOPED_BUFFER text = WAKE_BUFFER_IN(space);
    struct wake_format_spec spec = spec_with_stars(state, conversion);
    struct wake_custom custom;
    wake_custom_describe(&custom, conversion);
    /* The program's handler must not get a null pointer that it was never given. */
    custom.is_opaque |= custom.count && !state->arguments.list && !state->arguments.words;
    for (size_t i = 0; i < custom.count; i++)
        take_argument(state, conversion->position ? conversion->position + i : 0, custom.passing[i],
                      &custom.arguments[i]);
    if (custom.is_opaque)
        state->arguments = (struct wake_arguments){0};
    wake_add_custom(&text, &custom, &spec);
    struct wake_value value =
        string_up_to(text.data, text.length, string_allowance(state, WAKE_STRING_MAX));
    wake_payload_put_string(&state->payload, &value);
    state->string_bytes += value.length;
}

static void capture_argument(struct capturing *state, struct wake_parameter parameter,
                             const struct wake_conversion *conversion)
{
    const struct wake_type_info *info = wake_type_info(parameter.type);
    union wake_argument argument = {.integer = (unsigned)state->call->error};
    if (is_in_va_list(info->passing))
        take_argument(state, parameter.position, info->passing, &argument);

    if (info->storage == WAKE_STORE_STRING) {
        capture_string(state, argument.pointer, spec_with_stars(state, conversion).precision);
    } else if (info->storage == WAKE_STORE_VIEW || info->storage == WAKE_STORE_NAMED_VIEW) {
        capture_view(state, info, argument.pointer);
    } else if (parameter.type == WAKE_TYPE_CUSTOM_AS_TEXT) {
        capture_custom(state, conversion);
    } else if (info->storage == WAKE_STORE_TEXT) {
        struct wake_format_spec spec = spec_with_stars(state, conversion);
        capture_libc_format(state, conversion, &spec, &argument);
    } else {
        wake_payload_put_number(&state->payload, parameter.type, argument.integer);
        if (parameter.type == WAKE_TYPE_WIDTH)
            state->width = (int)argument.integer;
        else if (parameter.type == WAKE_TYPE_PRECISION)
            state->precision = (int)argument.integer;
    }
}

static void capture_in_order(struct capturing *state)
{
    const struct wake_capture_request *call = state->call;
    struct wake_type_list types = call->letters ? wake_letter_types(call->letters)
                                                : wake_format_types(call->format, call->traits);
    for (struct wake_parameter next; wake_next_type(&types, &next);) {
        capture_argument(state, next, &types.conversion);
        if (!wake_payload_room(&state->payload) && !wake_type_is_star(next.type))
            return;
    }
}

__attribute__((noinline)) static void capture_numbered(struct capturing *state)
{
    struct numbered_argument space[16];
    WAKE_SCOPED_BUFFER table = WAKE_BUFFER_IN(space);
    state->numbered = &table;
    fetch_numbered_arguments(state);
    capture_in_order(state);
    state->numbered = NULL;
}

void wake_capture(struct wake_buffer *payload, const struct wake_capture_request *call,
                  const struct wake_arguments *arguments)
{
    struct capturing state = {
        .payload = wake_payload_into(payload, call->traits), .call = call, .arguments = *arguments};
    va_list copy;
    if (arguments->list) {
        va_copy(copy, *arguments->list);
        state.arguments.list = &copy;
    }
    if (!call->letters && strchr(call->format, '$'))
        capture_numbered(&state);
    else
        capture_in_order(&state);
    if (arguments->list)
        va_end(copy);
}

void wake_capture_bytes(struct wake_buffer *payload, const void *bytes, size_t length)
{
    struct wake_payload_writer writer = wake_payload_into(payload, 0);
    struct wake_value kept = bytes || !length ? string_up_to(bytes, length, WAKE_STRINGS_MAX)
                                              : (struct wake_value){.kind = WAKE_VALUE_NULL};
    wake_payload_put_number(&writer, WAKE_TYPE_DUMP_LENGTH, length);
    wake_payload_put_string(&writer, &kept);
}

void wake_capture_text(struct wake_buffer *payload, const char *text, size_t length)
{
    struct wake_payload_writer writer = wake_payload_into(payload, 0);
    struct wake_value kept = string_up_to(text, length, WAKE_STRINGS_MAX);
    wake_payload_put_string(&writer, &kept);
}
