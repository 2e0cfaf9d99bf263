#include "lib/printf/plan.h"

#include "lib/printf/digits.h"
#include "lib/printf/escape.h"

static enum wake_shortcut shortcut_for(const struct wake_conversion *conversion)
{
    char letter = conversion->letter;
    bool is_bare = !conversion->flags && conversion->width == WAKE_ABSENT;
    if (conversion->precision != WAKE_ABSENT)
        return WAKE_SHORTCUT_NONE;
    if (!letter)
        return WAKE_SHORTCUT_TEXT;
    if (is_bare && conversion->type == WAKE_TYPE_STRING)
        return WAKE_SHORTCUT_STRING;
    if (is_bare && conversion->type == WAKE_TYPE_POINTER)
        return WAKE_SHORTCUT_POINTER;
    if (is_bare && (letter == 'd' || letter == 'i' || letter == 'u'))
        return WAKE_SHORTCUT_DECIMAL;
    if (letter == 'x' && conversion->flags == WAKE_ALTERNATE && conversion->width == WAKE_ABSENT)
        return WAKE_SHORTCUT_PREFIXED;
    bool has_zeros =
        conversion->flags == WAKE_ZEROS && conversion->width > 0 && conversion->width <= 16;
    if ((letter == 'x' || letter == 'X') && (is_bare || has_zeros))
        return WAKE_SHORTCUT_HEX;
    return WAKE_SHORTCUT_NONE;
}

static struct wake_step step_for(const struct wake_conversion *conversion)
{
    struct wake_step step = {*conversion, .shortcut = (uint8_t)shortcut_for(conversion)};
    const struct wake_type_info *info = wake_type_info(conversion->type);
    if (conversion->text_length <= sizeof step.text)
        memcpy(step.text, conversion->text, conversion->text_length);
    step.mask = UINT64_MAX >> info->unused_bits;
    step.sign = info->kind == WAKE_VALUE_SIGNED ? step.mask / 2 + 1 : 0;
    step.least_digits = conversion->width > 0 ? (uint8_t)conversion->width : 1;
    step.ten = conversion->letter == 'X' ? 'A' : 'a';
    return step;
}

/* The end of the arguments so far, as wake_payload_take would find it. */
struct planned_end {
    uint32_t words;
    bool is_packed, half_is_due;
};

static void plan_argument(struct planned_end *end, enum wake_storage storage)
{
    if (storage == WAKE_STORE_NOTHING)
        return;
    bool takes_half = storage == WAKE_STORE_INT && end->half_is_due;
    end->words += !takes_half;
    end->half_is_due = storage == WAKE_STORE_INT && end->is_packed && !takes_half;
}

static void place_step(struct wake_step *step, struct planned_end *end)
{
    const struct wake_conversion *conversion = &step->conversion;
    enum wake_storage storage = wake_type_info(conversion->type)->storage;
    int stars =
        (conversion->width == WAKE_FROM_ARGUMENT) + (conversion->precision == WAKE_FROM_ARGUMENT);
    bool starts_in_half = end->half_is_due && (stars || storage == WAKE_STORE_INT);
    step->word = end->words - starts_in_half;
    step->shift = starts_in_half ? 32 : 0;
    for (; stars; stars--)
        plan_argument(end, WAKE_STORE_INT);
    plan_argument(end, storage);
    step->words_after = end->words;
}

static bool may_need_escapes(enum wake_type type)
{
    enum wake_storage storage = wake_type_info(type)->storage;
    return type == WAKE_TYPE_CHAR || storage == WAKE_STORE_STRING || storage == WAKE_STORE_TEXT;
}

size_t wake_plan_capacity(const struct wake_site_info *site)
{
    size_t count = 1;
    for (const char *at = wake_payload_format(site); (at = strchr(at, '%')); at++)
        count++;
    return count;
}

struct wake_plan wake_plan_make(const struct wake_site_info *site, struct wake_step *steps)
{
    struct wake_plan plan = {.steps = steps, .room = WAKE_STEP_TEXT_MAX};
    if (site->letters || site->kind == WAKE_KIND_HEX_ || wake_kind_is_marker(site->kind))
        return plan;
    const char *format = wake_payload_format(site);
    size_t length = strlen(format);
    bool ends_in_newline = length && format[length - 1] == '\n';
    plan.needs_no_escapes = wake_printable_span(format, length) == length - ends_in_newline;
    struct planned_end end = {.is_packed = site->traits & WAKE_TRAIT_PACKED};
    for (struct wake_conversion next; wake_conversion_next(&format, site->traits, &next);) {
        steps[plan.count] = step_for(&next);
        place_step(&steps[plan.count++], &end);
        plan.room += next.text_length + WAKE_DIGITS_ROOM;
        plan.needs_no_escapes &= !may_need_escapes(next.type);
    }
    plan.words = end.words;
    plan.may_end_in_newline = ends_in_newline || !plan.needs_no_escapes;
    return plan;
}
