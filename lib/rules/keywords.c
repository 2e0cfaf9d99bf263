#include "lib/rules/keywords.h"

const struct wake_keyword *const wake_keywords[WAKE_KEYWORDS] = {
    WAKE_EACH_KEYWORD(WAKE_KEYWORD_ADDRESS)};

const struct wake_keyword *wake_keyword_named(struct wake_span word)
{
    for (size_t id = 0; id < WAKE_KEYWORDS; id++)
        if (wake_span_is(word, wake_keywords[id]->name))
            return wake_keywords[id];
    return NULL;
}

void wake_keyword_write(struct wake_buffer *out, const struct wake_keyword *keyword,
                        struct wake_operand value)
{
    wake_buffer_add_text(out, keyword->name);
    wake_buffer_add_char(out, ' ');
    keyword->write(out, &value);
    wake_buffer_add_char(out, ' ');
}

struct wake_selector wake_selector_part(const struct wake_selector *selector, unsigned keywords)
{
    struct wake_selector part = {0};
    for (size_t id = 0; id < WAKE_KEYWORDS; id++) {
        if (!(keywords >> id & 1))
            continue;
        struct wake_operand value = wake_selector_get(NULL, selector, wake_keywords[id]);
        if (value.given)
            wake_selector_set(&part, wake_keywords[id], value);
    }
    return part;
}

void wake_selector_set(struct wake_selector *selector, const struct wake_keyword *keyword,
                       struct wake_operand value)
{
    void *field = (char *)selector + keyword->offset;
    if (keyword->field == WAKE_OPERAND_8)
        *(uint8_t *)field = (uint8_t)value.number;
    else if (keyword->field == WAKE_OPERAND_16)
        *(uint16_t *)field = (uint16_t)value.number;
    else
        *(uint32_t *)field = value.number;
    if (keyword->field == WAKE_OPERAND_RANGE)
        ((uint32_t *)field)[1] = value.last;
    selector->options |= keyword->option;
}

bool wake_path_matches(const char *pattern, const char *path)
{
    if (wake_wildcard_match(pattern, path))
        return true;
    if (!strchr(pattern, '/'))
        return wake_wildcard_match(pattern, wake_base_name(path));
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (wake_wildcard_match(pattern, slash + (*pattern != '/')))
            return true;
    return false;
}

bool wake_full_name_matches(const char *pattern, const char *name)
{
    name = strstr(pattern, "::") ? name : NULL;
    while (name && !wake_wildcard_match(pattern, name))
        name = (name = strstr(name, "::")) ? name + 2 : NULL;
    return name;
}
