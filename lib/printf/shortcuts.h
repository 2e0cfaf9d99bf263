/* Writes the steps of a plan that have a shortcut. The caller has checked the plan's `room`. */
#ifndef WAKE_PRINTF_SHORTCUTS_H
#define WAKE_PRINTF_SHORTCUTS_H

#include "lib/format/record.h"
#include "lib/printf/digits.h"
#include "lib/printf/plan.h"

/* A payload, as the places in a plan see it. */
struct wake_planned_payload {
    const uint64_t *words; /* moves on by the bytes of each string */
    size_t spare;          /* words that are left for those bytes */
};

static inline char *wake_put_step_text(char *to, const struct wake_step *step)
{
    size_t length = step->conversion.text_length;
    memcpy(to, step->text, sizeof step->text);
    if (length > sizeof step->text)
        memcpy(to, step->conversion.text, length);
    return to + length;
}

static inline char *wake_put_step_string(char *to, const struct wake_step *step,
                                         struct wake_planned_payload *payload)
{
    const uint64_t *header = payload->words + step->word;
    if (*header > payload->spare * sizeof *header) /* as it is with any flag */
        return NULL;
    size_t length = (size_t)*header;
    payload->words += wake_words_for(length);
    payload->spare -= wake_words_for(length);
    return (char *)memcpy(to, header + 1, length) + length;
}

/* Returns the end of what it wrote; or NULL, having taken nothing, if no shortcut serves. */
static inline char *wake_take_shortcut(char *to, const struct wake_step *step,
                                       struct wake_planned_payload *payload)
{
    unsigned shortcut = step->shortcut;
    to = wake_put_step_text(to, step);
    if (shortcut == WAKE_SHORTCUT_STRING)
        return wake_put_step_string(to, step, payload);
    if (shortcut <= WAKE_SHORTCUT_TEXT)
        return shortcut == WAKE_SHORTCUT_TEXT ? to : NULL;
    uint64_t value = payload->words[step->word] >> step->shift & step->mask;
    if (shortcut == WAKE_SHORTCUT_DECIMAL) {
        if (value & step->sign) {
            *to++ = '-';
            value = -value & step->mask;
        }
        return wake_put_decimal(to, value);
    }
    if (shortcut != WAKE_SHORTCUT_HEX && value) {
        *to++ = '0';
        *to++ = 'x';
    } else if (shortcut == WAKE_SHORTCUT_POINTER) {
        return NULL;
    }
    return wake_put_hex(to, value, step->least_digits, step->ten);
}

#endif
