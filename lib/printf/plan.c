#include "lib/printf/plan.h"

#include "lib/printf/escape.h"

static enum wake_shortcut shortcut_for(const struct wake_conversion *conversion)
{
    char letter = conversion->letter;
    bool is_bare = !conversion->flags && conversion->width == WAKE_ABSENT;
    if (conversion->text_length > WAKE_STEP_TEXT_MAX || conversion->precision != WAKE_ABSENT)
        return WAKE_SHORTCUT_NONE;
    if (is_bare && (letter == 'd' || letter == 'i'))
        return WAKE_SHORTCUT_SIGNED;
    if (is_bare && letter == 'u')
        return WAKE_SHORTCUT_UNSIGNED;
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
    if (step.shortcut != WAKE_SHORTCUT_NONE) {
        memcpy(step.text, conversion->text, conversion->text_length);
        step.unused_bits = wake_type_info(conversion->type)->unused_bits;
        step.least_digits = conversion->width > 0 ? (uint8_t)conversion->width : 1;
        step.ten = conversion->letter == 'X' ? 'A' : 'a';
    }
    return step;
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
    const char *format = wake_payload_format(site);
    if (site->letters)
        return (struct wake_plan){steps, 0, false};
    size_t length = strlen(format);
    if (length && format[length - 1] == '\n')
        length--;
    struct wake_plan plan = {steps, 0, wake_printable_span(format, length) == length};
    if (site->kind == WAKE_KIND_HEX_)
        plan.needs_no_escapes = false;
    for (struct wake_conversion next; wake_conversion_next(&format, site->traits, &next);) {
        steps[plan.count++] = step_for(&next);
        if (may_need_escapes(next.type))
            plan.needs_no_escapes = false;
    }
    for (size_t i = plan.count, run = 0; i-- > 0;) {
        run = steps[i].shortcut != WAKE_SHORTCUT_NONE ? run + 1 : 0;
        steps[i].shortcuts_ahead = (uint32_t)run;
    }
    return plan;
}
