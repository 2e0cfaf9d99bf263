#include "kernel/capture.h"

#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/slab.h>

#include "lib/format/site.h"
#include "lib/printf/conversion.h"

enum { STEPS_MAX = 64, STEP_WORDS_MAX = 4 /* two stars, a length and padding */ };

/* printk differs from printf in how these flags and a precision combine, and lacks the rest. */
static bool reads_as_printk(const struct wake_conversion *conversion)
{
    unsigned flags = conversion->flags;
    if (conversion->position || conversion->width_position || conversion->precision_position)
        return false;
    if (conversion->letter == 'p')
        return true;
    if (conversion->type == WAKE_TYPE_STRING)
        return conversion->precision != 0; /* printk may take "%.s" for "%s" */
    if (conversion->precision != WAKE_ABSENT && (conversion->precision <= 0 || flags & WAKE_ZEROS))
        return false;
    if (conversion->letter == 'x' || conversion->letter == 'X')
        flags &= ~(unsigned)(WAKE_ALTERNATE | WAKE_PREFIX_ZERO);
    return (strchr("diuxXo", conversion->letter) || conversion->type == WAKE_TYPE_CHAR) &&
           !(flags & ~(unsigned)(WAKE_LEFT | WAKE_ZEROS));
}

/* `end` is where the conversion stops in its format. */
static bool plan_step(struct capture_step *step, const struct wake_conversion *conversion,
                      const char *end)
{
    const char *start = conversion->text + conversion->text_length;
    *step = (struct capture_step){
        .mask = U64_MAX >> wake_type_info(conversion->type)->unused_bits,
        .type = conversion->type,
        .has_width_star = conversion->width == WAKE_FROM_ARGUMENT,
        .has_precision_star = conversion->precision == WAKE_FROM_ARGUMENT,
        .precision = conversion->precision,
    };
    if (end - start >= sizeof step->text)
        return false;
    memcpy(step->text, start, end - start);
    return reads_as_printk(conversion);
}

static bool is_plain_number(const struct capture_step *step)
{
    return step->type != WAKE_TYPE_STRING && step->type != WAKE_TYPE_POINTER_AS_TEXT &&
           !step->has_width_star && !step->has_precision_star;
}

static bool plan_steps(struct capture_plan *plan, const char *format)
{
    struct wake_conversion conversion;
    plan->has_only_numbers = true;
    while (wake_conversion_next(&format, WAKE_TRAIT_PRINTK, &conversion)) {
        if (!conversion.letter || conversion.letter == '%')
            continue;
        struct capture_step *step = &plan->steps[plan->step_count++];
        if (!plan_step(step, &conversion, format))
            return false;
        if (plan->step_count <= ARRAY_SIZE(plan->masks))
            plan->masks[plan->step_count - 1] = step->mask;
        plan->has_only_numbers &= is_plain_number(step);
    }
    plan->words = plan->has_only_numbers ? plan->step_count
                                         : plan->step_count * STEP_WORDS_MAX + CAPTURE_TEXT_WORDS;
    return true;
}

struct capture_plan *capture_plan_make(const char *format)
{
    size_t most = 0;
    for (const char *at = format; (at = strchr(at, '%')); at++)
        most++;
    struct capture_plan *plan =
        most <= STEPS_MAX ? kzalloc(struct_size(plan, steps, most), GFP_KERNEL) : NULL;
    if (plan && plan_steps(plan, format))
        return plan;
    kfree(plan);
    return NULL;
}

/* The text lies behind `to`, and is `wanted` bytes long unless `room` has cut it. */
static uint64_t *finish_string(uint64_t *to, size_t wanted, size_t *room)
{
    size_t length = min(wanted, *room), words = wake_words_for(length);
    *to++ = length | (wanted > length ? WAKE_STRING_CUT : 0);
    memset((char *)to + length, 0, words * sizeof *to - length);
    *room -= length;
    return to + words;
}

static uint64_t *put_string(uint64_t *to, const char *text, int precision, size_t *room)
{
    if ((unsigned long)text < PAGE_SIZE || IS_ERR(text))
        text = text ? "(efault)" : "(null)";
    size_t length = strnlen(text, precision >= 0 && precision <= *room ? precision : *room + 1);
    memcpy(to + 1, text, min(length, *room));
    return finish_string(to, length, room);
}

/* What a pointer leads to may be gone later, and its value must stay hashed. */
static uint64_t *put_pointer(uint64_t *to, const struct capture_step *step, const int *stars,
                             const void *pointer, size_t *room)
{
    char *text = (char *)(to + 1);
    size_t size = *room + 1;
    int count = step->has_width_star + step->has_precision_star;
    int length = count == 0   ? snprintf(text, size, step->text, pointer)
                 : count == 1 ? snprintf(text, size, step->text, stars[0], pointer)
                              : snprintf(text, size, step->text, stars[0], stars[1], pointer);
    return finish_string(to, (size_t)length, room);
}

uint64_t *capture_arguments(uint64_t *to, const struct capture_plan *plan, va_list *arguments)
{
    size_t room = CAPTURE_TEXT_MAX;
    for (uint32_t i = 0; i < plan->step_count; i++) {
        const struct capture_step *step = &plan->steps[i];
        int stars[2], count = 0, precision = step->precision;
        if (step->has_width_star)
            *to++ = (unsigned)(stars[count++] = va_arg(*arguments, int));
        /* printk takes a negative precision for 0. */
        if (step->has_precision_star) {
            precision = va_arg(*arguments, int);
            *to++ = (unsigned)(stars[count++] = precision = max(precision, 0));
        }
        if (step->type == WAKE_TYPE_STRING)
            to = put_string(to, va_arg(*arguments, const char *), precision, &room);
        else if (step->type == WAKE_TYPE_POINTER_AS_TEXT)
            to = put_pointer(to, step, stars, va_arg(*arguments, const void *), &room);
        else if (step->mask > U32_MAX)
            *to++ = va_arg(*arguments, uint64_t);
        else
            *to++ = va_arg(*arguments, unsigned) & step->mask;
    }
    return to;
}

uint64_t *capture_text(uint64_t *to, const char *format, ...)
{
    size_t room = CAPTURE_TEXT_MAX;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf((char *)(to + 1), room + 1, format, arguments);
    va_end(arguments);
    return finish_string(to, (size_t)length, &room);
}

uint64_t *capture_bytes(uint64_t *to, const void *bytes, size_t length)
{
    size_t room = WAKE_STRING_MAX;
    *to++ = length;
    if (!bytes) {
        *to++ = WAKE_STRING_NULL;
        return to;
    }
    memcpy(to + 1, bytes, min(length, room));
    return finish_string(to, length, &room);
}
