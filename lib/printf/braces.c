#include "lib/printf/braces.h"

#include "lib/printf/number.h"
#include "lib/printf/type_list.h"
#include "lib/printf/wide.h"

/* Fields take values in any order, so each value's place in the payload is found first. */
struct brace_values {
    const struct wake_entry *entry;
    uint16_t places[WAKE_VALUES_MAX_]; /* twice its word, less one if it is the high half before */
    int count;                         /* fewer than the letters, if the payload was full */
    int next_again;                    /* the text for a formatted argument's next later field */
    uint64_t shown;                    /* bit n: argument n has had a field */
};

static bool locate_brace_values(struct brace_values *values)
{
    const struct wake_entry *entry = values->entry;
    struct wake_payload_reader payload =
        wake_payload_of(entry->payload, entry->words, entry->site->traits);
    for (const char *letter = entry->site->letters;
         *letter && values->count < WAKE_VALUES_MAX_ && !wake_payload_is_full(&payload); letter++) {
        values->places[values->count] =
            (uint16_t)(2 * (payload.next - payload.first) - payload.half_is_due);
        wake_payload_take(&payload, wake_type_of_letter(*letter));
        if (payload.overrun)
            return false;
        values->count++;
        if (*letter != WAKE_FORMATTED_AGAIN_)
            values->next_again = values->count;
    }
    return true;
}

static enum wake_type brace_type(const struct brace_values *values, int index)
{
    return index < values->count ? wake_type_of_letter(values->entry->site->letters[index])
                                 : WAKE_TYPE_NONE;
}

static struct wake_value brace_value(const struct brace_values *values, int index)
{
    const struct wake_entry *entry = values->entry;
    struct wake_payload_reader payload =
        wake_payload_of(entry->payload, entry->words, entry->site->traits);
    if (index < values->count && entry->words) {
        payload.next += (values->places[index] + 1) / 2;
        payload.half_is_due = values->places[index] % 2;
    }
    return wake_payload_take(&payload, brace_type(values, index));
}

/* A negative one counts as absent. */
static int brace_amount(const struct brace_values *values, struct wake_amount_ amount)
{
    if (amount.wake_argument == WAKE_NONE_)
        return amount.wake_number < WAKE_MESSAGE_MAX ? amount.wake_number : WAKE_MESSAGE_MAX;
    enum wake_type type = brace_type(values, amount.wake_argument);
    struct wake_value value = brace_value(values, amount.wake_argument);
    if (wake_type_is_wide(type))
        value = wake_narrowed(value, type);
    if (value.kind != WAKE_VALUE_UNSIGNED &&
        (value.kind != WAKE_VALUE_SIGNED || value.number >> 63))
        return WAKE_ABSENT;
    return value.number < WAKE_MESSAGE_MAX ? (int)value.number : WAKE_MESSAGE_MAX;
}

struct brace_integer {
    uint64_t high, low; /* its magnitude */
    bool negative;
};

static struct brace_integer brace_integer_of(enum wake_type type, const struct wake_value *value)
{
    struct brace_integer it = {0, value->number, false};
    if (wake_type_is_wide(type)) {
        it = (struct brace_integer){wake_wide_word(value, 0), wake_wide_word(value, 1), false};
        it.negative = type == WAKE_TYPE_INT128 && it.high >> 63;
    } else if (value->kind == WAKE_VALUE_SIGNED && it.low >> 63) {
        it = (struct brace_integer){UINT64_MAX, it.low, true};
    }
    if (it.negative)
        it = (struct brace_integer){~it.high + !it.low, -it.low, true};
    return it;
}

/* Divides by `base`, in halves of words, and returns the remainder. */
static unsigned take_last_digit(struct brace_integer *number, unsigned base)
{
    uint64_t middle = number->high % base << 32 | number->low >> 32;
    uint64_t last = middle % base << 32 | (uint32_t)number->low;
    number->high /= base;
    number->low = middle / base << 32 | last / base;
    return (unsigned)(last % base);
}

static void add_magnitude(struct wake_buffer *out, struct brace_integer number, char letter)
{
    if (!number.high) {
        wake_add_integer(out, number.low, letter, &(struct wake_format_spec){0, 0, WAKE_ABSENT});
        return;
    }
    unsigned base = letter == 'u' ? 10 : letter == 'o' ? 8 : (letter | 0x20) == 'x' ? 16 : 2;
    const char *alphabet = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    char digits[128], *first = digits + sizeof digits;
    while (number.high || number.low)
        *--first = alphabet[take_last_digit(&number, base)];
    wake_buffer_add(out, first, (size_t)(digits + sizeof digits - first));
}

static bool names_a_base(char type)
{
    return type && strchr("dxXobB", type);
}

static void add_brace_integer(struct wake_buffer *out, struct brace_integer number,
                              const struct wake_brace_field *field)
{
    char type = field->spec.wake_type;
    if (type == 'c') {
        wake_add_brace_char(out, (char)number.low, field);
        return;
    }
    size_t start = out->length;
    char letter = (char)(names_a_base(type) && type != 'd' ? type : 'u');
    wake_add_brace_sign(out, number.negative, field);
    if (field->spec.wake_alternate && letter == 'o' && (number.high || number.low))
        wake_buffer_add_char(out, '0');
    else if (field->spec.wake_alternate && letter != 'o' && letter != 'u')
        wake_buffer_add(out, (char[]){'0', letter}, 2);
    size_t digits = out->length;
    add_magnitude(out, number, letter);
    wake_pad_brace_number(out, start, digits, field);
}

static void add_brace_value(struct wake_buffer *out, enum wake_type type, struct wake_value value,
                            struct wake_brace_field *field)
{
    bool has_base = names_a_base(field->spec.wake_type);
    bool is_enum = type == WAKE_TYPE_SIGNED_ENUM || type == WAKE_TYPE_UNSIGNED_ENUM;
    if (type == WAKE_TYPE_POINTER) {
        field->spec.wake_type = 'x';
        field->spec.wake_alternate = '#';
    } else if (type == WAKE_TYPE_BOOL) {
        wake_name_bool(&value);
    }
    if (value.kind == WAKE_VALUE_DOUBLE || type == WAKE_TYPE_FLOAT80 || type == WAKE_TYPE_FLOAT128)
        wake_add_brace_real(out, type, &value, field);
    else if (type == WAKE_TYPE_CHAR && !has_base)
        wake_add_brace_char(out, (char)value.number, field);
    else if (type == WAKE_TYPE_STRING || type == WAKE_TYPE_VIEW ||
             ((type == WAKE_TYPE_BOOL || is_enum) && !has_base && value.length))
        wake_add_brace_string(out, &value, field);
    else
        add_brace_integer(out, brace_integer_of(type, &value), field);
}

static bool add_plain_field(struct wake_buffer *out, struct wake_scan_ *in,
                            const struct brace_values *values, int index)
{
    struct wake_brace_field field = {.spec = wake_scan_spec_(in)};
    if (in->wake_fault || index >= values->count)
        return false;
    int width = brace_amount(values, field.spec.wake_width);
    field.width = width > 0 ? (size_t)width : 0;
    field.precision = brace_amount(values, field.spec.wake_precision);
    add_brace_value(out, brace_type(values, index), brace_value(values, index), &field);
    return true;
}

/* Its spec has done its work, but may have taken arguments. */
static bool add_formatted_field(struct wake_buffer *out, struct wake_scan_ *in,
                                struct brace_values *values, int index)
{
    while (wake_spec_goes_on_(in))
        if (wake_scan_nested_(in) == WAKE_NONE_)
            in->wake_at++;
    int source = values->shown >> index & 1 ? values->next_again++ : index;
    values->shown |= UINT64_C(1) << index;
    struct wake_value value = brace_value(values, source);
    wake_add_brace_string(out, &value, &(struct wake_brace_field){.precision = WAKE_ABSENT});
    return source < values->count;
}

/* False if the payload lacks its value, or the format is damaged. */
static bool add_brace_field(struct wake_buffer *out, struct wake_scan_ *in,
                            struct brace_values *values)
{
    int index = wake_open_field_(in);
    bool is_whole = brace_type(values, index) == WAKE_TYPE_FORMATTED
                        ? add_formatted_field(out, in, values, index)
                        : add_plain_field(out, in, values, index);
    wake_close_field_(in);
    return is_whole && !in->wake_fault;
}

bool wake_render_braces(struct wake_buffer *out, const struct wake_entry *entry)
{
    struct brace_values values = {.entry = entry};
    struct wake_scan_ in = {.wake_at = entry->site->format};
    bool fits = locate_brace_values(&values), is_cut = false;
    size_t limit = out->length + WAKE_MESSAGE_MAX;
    while (*in.wake_at && !is_cut) {
        const char *start = in.wake_at, *end = wake_scan_text_(&in);
        wake_buffer_add(out, start, (size_t)(end - start));
        is_cut = end == start && !add_brace_field(out, &in, &values);
        if (out->length > limit) {
            out->length = limit;
            is_cut = true;
        }
    }
    if (is_cut && fits)
        wake_buffer_add_text(out, WAKE_CUT_MARK);
    return fits;
}
