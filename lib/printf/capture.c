#include "lib/printf/capture.h"

#include "lib/printf/field.h"
#include "lib/printf/libc_format.h"

/* Once long strings have spent a record's allowance, later ones still keep this much each. */
enum { STRING_KEPT_AT_LEAST = 256 };

enum argument_type { ARG_NONE, ARG_INT, ARG_LONG, ARG_POINTER, ARG_DOUBLE, ARG_LONG_DOUBLE };

struct numbered_argument {
    union wake_argument value;
    enum argument_type type;
};

/* A format with n$ has its arguments fetched ahead into `numbered`; others take them in turn. */
struct capturing {
    struct wake_buffer *payload;
    const struct wake_capture_request *call;
    size_t start, string_bytes;
    va_list arguments;
    struct wake_buffer *numbered;
    size_t unnumbered;
};

static enum argument_type argument_type_of(const struct wake_conversion *conversion)
{
    if (conversion->storage == WAKE_STORE_NOTHING || conversion->letter == 'm')
        return ARG_NONE;
    if (conversion->storage == WAKE_STORE_INT || conversion->letter == 'c')
        return ARG_INT;
    if (conversion->letter == 's' || conversion->letter == 'p' || conversion->letter == 'n')
        return ARG_POINTER;
    if (conversion->storage == WAKE_STORE_LONG)
        return ARG_LONG;
    return conversion->size == WAKE_SIZE_LONGEST ? ARG_LONG_DOUBLE : ARG_DOUBLE;
}

static void fetch_argument(struct capturing *state, enum argument_type type,
                           union wake_argument *value)
{
    if (type == ARG_LONG) /* NOLINTNEXTLINE(bugprone-branch-clone): it overlooks va_arg's type */
        value->integer = va_arg(state->arguments, unsigned long long);
    else if (type == ARG_POINTER)
        value->pointer = va_arg(state->arguments, const void *);
    else if (type == ARG_DOUBLE)
        value->real = va_arg(state->arguments, double);
    else if (type == ARG_LONG_DOUBLE)
        value->long_real = va_arg(state->arguments, long double);
    else
        value->integer = va_arg(state->arguments, unsigned);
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

static void declare_argument(struct capturing *state, size_t position, enum argument_type type)
{
    struct numbered_argument *argument = numbered_argument(state, position);
    if (argument && argument->type != ARG_POINTER)
        argument->type = type;
}

static void fetch_numbered_arguments(struct capturing *state)
{
    struct wake_conversion conversion;
    const char *format = state->call->format;
    while (wake_conversion_next(&format, state->call->traits, &conversion)) {
        if (conversion.width == WAKE_FROM_ARGUMENT)
            declare_argument(state, conversion.width_position, ARG_INT);
        if (conversion.precision == WAKE_FROM_ARGUMENT)
            declare_argument(state, conversion.precision_position, ARG_INT);
        if (argument_type_of(&conversion) != ARG_NONE)
            declare_argument(state, conversion.position, argument_type_of(&conversion));
    }
    struct numbered_argument *table = (void *)state->numbered->data;
    for (size_t i = 0; i < state->numbered->length / sizeof *table; i++)
        fetch_argument(state, table[i].type, &table[i].value);
    state->unnumbered = 0;
}

static void take_argument(struct capturing *state, size_t position, enum argument_type type,
                          union wake_argument *value)
{
    if (!state->numbered) {
        fetch_argument(state, type, value);
        return;
    }
    const struct numbered_argument *argument = numbered_argument(state, position);
    if (argument && !state->numbered->failed)
        memcpy(value, &argument->value, sizeof *value);
    else
        memset(value, 0, sizeof *value);
}

static void append_word(struct wake_buffer *payload, uint64_t word)
{
    wake_buffer_add(payload, &word, sizeof word);
}

static void append_padded(struct wake_buffer *payload, const void *bytes, size_t length)
{
    size_t padded = wake_words_for(length) * sizeof(uint64_t);
    char *end = length ? wake_buffer_reserve(payload, padded) : NULL;
    if (end) {
        memset(end + padded - sizeof(uint64_t), 0, sizeof(uint64_t));
        memcpy(end, bytes, length);
        payload->length += padded;
    }
}

static size_t append_captured_string(struct wake_buffer *payload, const void *bytes, size_t length,
                                     size_t limit, const struct wake_named *name)
{
    size_t kept = length < limit ? length : limit;
    uint64_t head = kept | (kept < length ? WAKE_STRING_CUT : 0);
    if (name)
        head |= WAKE_STRING_NAMED | (name->is_signed ? WAKE_STRING_SIGNED : 0);
    append_word(payload, head);
    if (name)
        append_word(payload, name->number);
    append_padded(payload, bytes, kept);
    return kept;
}

static size_t words_captured(const struct capturing *state)
{
    return (state->payload->length - state->start) / sizeof(uint64_t);
}

/* How much of the next string may be kept, if no more than `most` in any case. */
static size_t string_allowance(const struct capturing *state, size_t most)
{
    size_t allowance = STRING_KEPT_AT_LEAST;
    if (state->string_bytes + allowance < WAKE_STRINGS_MAX)
        allowance = WAKE_STRINGS_MAX - state->string_bytes;
    if (allowance > most)
        allowance = most;
    size_t used = words_captured(state);
    size_t room = used < WAKE_PAYLOAD_FULL ? (WAKE_PAYLOAD_FULL - used) * sizeof(uint64_t) : 0;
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
        append_word(state->payload, WAKE_STRING_NULL);
        return;
    }
    size_t limit = string_allowance(state, WAKE_STRING_MAX);
    bool bounded = precision != WAKE_ABSENT && (size_t)precision <= limit;
    size_t length = strnlen(text, bounded ? (size_t)precision : limit + 1);
    state->string_bytes +=
        append_captured_string(state->payload, text, length, limit, name_behind(state->call, text));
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
    state->string_bytes +=
        append_captured_string(state->payload, text.data, text.length, limit, NULL);
}

static int capture_star(struct capturing *state, size_t position)
{
    union wake_argument argument;
    take_argument(state, position, ARG_INT, &argument);
    append_word(state->payload, argument.integer);
    return (int)argument.integer;
}

static void capture_conversion(struct capturing *state, const struct wake_conversion *conversion)
{
    struct wake_format_spec spec = wake_format_spec_of(conversion);
    if (conversion->width == WAKE_FROM_ARGUMENT)
        wake_format_spec_set_width(&spec, capture_star(state, conversion->width_position));
    if (conversion->precision == WAKE_FROM_ARGUMENT)
        wake_format_spec_set_precision(&spec, capture_star(state, conversion->precision_position));

    union wake_argument argument = {.integer = (unsigned)state->call->error};
    enum argument_type type = argument_type_of(conversion);
    if (type != ARG_NONE)
        take_argument(state, conversion->position, type, &argument);

    if (conversion->storage == WAKE_STORE_STRING)
        capture_string(state, argument.pointer, spec.precision);
    else if (conversion->storage == WAKE_STORE_TEXT)
        capture_libc_format(state, conversion, &spec, &argument);
    else if (conversion->storage != WAKE_STORE_NOTHING && conversion->storage != WAKE_STORE_SKIP)
        append_word(state->payload, argument.integer);
}

static void capture_in_order(struct capturing *state)
{
    struct wake_conversion conversion;
    const char *format = state->call->format;
    while (words_captured(state) < WAKE_PAYLOAD_FULL &&
           wake_conversion_next(&format, state->call->traits, &conversion))
        capture_conversion(state, &conversion);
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
                  va_list arguments)
{
    struct capturing state = {.payload = payload, .call = call, .start = payload->length};
    va_copy(state.arguments, arguments);
    if (strchr(call->format, '$'))
        capture_numbered(&state);
    else
        capture_in_order(&state);
    va_end(state.arguments);
}

void wake_capture_bytes(struct wake_buffer *payload, const void *bytes, size_t length)
{
    append_word(payload, length);
    if (bytes || !length)
        append_captured_string(payload, bytes, length, WAKE_STRINGS_MAX, NULL);
    else
        append_word(payload, WAKE_STRING_NULL);
}

void wake_capture_text(struct wake_buffer *payload, const char *text, size_t length)
{
    append_captured_string(payload, text, length, WAKE_STRINGS_MAX, NULL);
}
