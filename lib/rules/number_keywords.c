/* The keywords whose value is a range or a set of bits: line, level, detail and mask. */
#include "lib/base/hash.h"
#include "lib/rules/keyword.h"

static bool parse_rule_number(struct wake_span digits, uint32_t *number)
{
    uint64_t value = 0;
    bool fits = wake_span_to_integer(digits, &value) && value <= UINT32_MAX;
    *number = (uint32_t)value;
    return fits;
}

static void write_rule_number(struct wake_buffer *out, uint32_t number)
{
    char digits[10];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    wake_buffer_add(out, digits + first, sizeof digits - first);
}

static bool bits_cover(const struct wake_operand *wide, const struct wake_operand *narrow)
{
    return narrow->given && !(narrow->number & ~wide->number);
}

/* Nothing at all stands for 0, which is no bound. */
static bool parse_line_number(struct wake_span text, uint32_t *line)
{
    if (text.start == text.end)
        return true;
    text.start += *text.start == '+';
    /* The kernel reads lines in decimal alone. */
    return !memchr(text.start, 'x', wake_span_length(text)) &&
           !memchr(text.start, 'X', wake_span_length(text)) && parse_rule_number(text, line);
}

static bool parse_line_value(struct wake_parser *parser, struct wake_pair pair,
                             struct wake_operand *value)
{
    struct wake_span first, last;
    bool is_range = wake_span_split(pair.value, '-', &first, &last);
    if (!parse_line_number(first, &value->number) || !parse_line_number(last, &value->last))
        return wake_parser_refuse(parser, "bad line number", pair.value,
                                  "give one such as 358, or a range such as 300-400");
    if (!value->last)
        value->last = is_range ? UINT32_MAX : value->number;
    return value->number <= value->last ||
           wake_parser_refuse(parser, "bad range", pair.value, "it ends before it starts");
}

static void write_line_value(struct wake_buffer *out, const struct wake_operand *value)
{
    write_rule_number(out, value->number);
    if (value->last != value->number) {
        wake_buffer_add_char(out, '-');
        write_rule_number(out, value->last);
    }
}

static bool lines_cover(const struct wake_operand *wide, const struct wake_operand *narrow)
{
    /* One less turns a last line of 0, which is no bound, into the largest. */
    return wide->number <= narrow->number && wide->last - 1 >= narrow->last - 1;
}

static struct wake_operand line_value_of(const struct wake_site_info *site)
{
    return (struct wake_operand){true, "", site->line, site->line};
}

static bool is_one_line(const struct wake_operand *value)
{
    return value->last && value->number == value->last;
}

static uint64_t key_of_line(const struct wake_operand *value)
{
    return wake_hash_word(0, value->number);
}

const struct wake_keyword wake_keyword_line = {
    .name = "line",
    .field = WAKE_OPERAND_RANGE,
    .offset = offsetof(struct wake_selector, first_line),
    .parse = parse_line_value,
    .write = write_line_value,
    .covers = lines_cover,
    .of_site = line_value_of,
    .is_exact = is_one_line,
    .key = key_of_line,
};

static bool parse_level_value(struct wake_parser *parser, struct wake_pair pair,
                              struct wake_operand *value)
{
    struct wake_span first, last;
    bool is_range = wake_span_split(pair.value, '-', &first, &last);
    unsigned from = wake_parse_level(first), to = is_range ? wake_parse_level(last) : from;
    if (!from || !to)
        return wake_parser_refuse(parser, "unknown level", pair.value,
                                  "use error, warn, info, debug or trace, or a range such as "
                                  "error-info");
    value->number = from < to ? wake_level_range(from, to) : wake_level_range(to, from);
    return true;
}

static void write_level_value(struct wake_buffer *out, const struct wake_operand *value)
{
    wake_buffer_add_text(out, wake_level_name((unsigned)__builtin_ctz(value->number)));
    if (!(value->number & (value->number - 1)))
        return;
    wake_buffer_add_char(out, '-');
    wake_buffer_add_text(out, wake_level_name(31U - (unsigned)__builtin_clz(value->number)));
}

const struct wake_keyword wake_keyword_level = {
    .name = "level",
    .field = WAKE_OPERAND_8,
    .offset = offsetof(struct wake_selector, levels),
    .parse = parse_level_value,
    .write = write_level_value,
    .covers = bits_cover,
};

static bool parse_detail_value(struct wake_parser *parser, struct wake_pair pair,
                               struct wake_operand *value)
{
    uint16_t details;
    if (pair.value.start == pair.value.end)
        return wake_parser_refuse(parser, "no digits after", pair.keyword,
                                  "give some from 1 to 9, as in 134");
    if (!wake_parse_details(parser, pair.value, &details))
        return false;
    value->number = details;
    return true;
}

static void write_detail_value(struct wake_buffer *out, const struct wake_operand *value)
{
    for (unsigned detail = 1; detail <= 9; detail++)
        if (value->number >> detail & 1)
            write_rule_number(out, detail);
}

const struct wake_keyword wake_keyword_detail = {
    .name = "detail",
    .field = WAKE_OPERAND_16,
    .offset = offsetof(struct wake_selector, details),
    .parse = parse_detail_value,
    .write = write_detail_value,
    .covers = bits_cover,
};

static bool parse_mask_value(struct wake_parser *parser, struct wake_pair pair,
                             struct wake_operand *value)
{
    return parse_rule_number(pair.value, &value->number) ||
           wake_parser_refuse(parser, "bad mask", pair.value,
                              "give a number of up to 32 bits, such as 0x9");
}

static void write_mask_value(struct wake_buffer *out, const struct wake_operand *value)
{
    write_rule_number(out, value->number);
}

const struct wake_keyword wake_keyword_mask = {
    .name = "mask",
    .field = WAKE_OPERAND_32,
    .offset = offsetof(struct wake_selector, mask),
    .option = WAKE_OPTION_MASK,
    .parse = parse_mask_value,
    .write = write_mask_value,
    .covers = bits_cover,
};
