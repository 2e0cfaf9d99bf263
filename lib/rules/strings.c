#include "lib/rules/strings.h"

uint32_t wake_rules_begin_string(struct wake_rules *rules)
{
    if (rules->strings.length == 0)
        wake_buffer_add_char(&rules->strings, '\0');
    if (rules->strings.length > INT32_MAX)
        rules->strings.failed = true;
    return (uint32_t)rules->strings.length;
}

uint32_t wake_rules_add_string(struct wake_rules *rules, struct wake_span text)
{
    uint32_t offset = wake_rules_begin_string(rules);
    wake_buffer_add(&rules->strings, text.start, wake_span_length(text));
    wake_buffer_add_char(&rules->strings, '\0');
    return offset;
}
