/*
 * A list of rules in memory and as a trace stores it: a count (uint64_t), the rules, then a zero
 * byte and each rule's strings in turn.
 */
#include "lib/rules/list.h"

#include "lib/rules/index.h"
#include "lib/rules/keywords.h"
#include "lib/rules/strings.h"

enum { FIELDS_OF_A_RULE = WAKE_KEYWORDS + 2 };

/* The fields are the keywords, the text and the conditions. NULL for one that holds no string. */
static uint32_t *string_of_rule(struct wake_rule *rule, size_t field)
{
    if (field >= WAKE_KEYWORDS)
        return field == WAKE_KEYWORDS ? &rule->text : &rule->conditions;
    const struct wake_keyword *keyword = wake_keywords[field];
    void *place = (char *)&rule->selector + keyword->offset;
    return keyword->field == WAKE_OPERAND_STRING ? place : NULL;
}

void wake_rules_free(struct wake_rules *rules)
{
    wake_buffer_free(&rules->rules);
    wake_buffer_free(&rules->strings);
    wake_buffer_free(&rules->index);
    *rules = (struct wake_rules){0};
}

bool wake_rules_have_conditions(const struct wake_rules *rules)
{
    for (size_t i = 0; i < wake_rules_count(rules); i++)
        if (wake_rules_at(rules, i)->conditions)
            return true;
    return false;
}

void wake_rules_append(struct wake_rules *rules, const struct wake_rules *from)
{
    for (size_t i = 0; i < wake_rules_count(from); i++) {
        struct wake_rule rule = *wake_rules_at(from, i);
        for (size_t field = 0; field < FIELDS_OF_A_RULE; field++) {
            uint32_t *offset = string_of_rule(&rule, field);
            if (!offset || !*offset)
                continue;
            const char *text = wake_rules_string(from, *offset);
            *offset = wake_rules_add_string(rules, (struct wake_span){text, strchr(text, 0)});
        }
        wake_buffer_add(&rules->rules, &rule, sizeof rule);
    }
}

void wake_rules_roll_back(struct wake_rules *rules, const struct wake_rules *before)
{
    rules->rules.length = before->rules.length;
    rules->strings.length = before->strings.length;
    rules->rules.failed = rules->strings.failed = false;
    rules->output = before->output;
    wake_rules_reindex(rules);
}

bool wake_rules_commit(struct wake_rules *rules, const struct wake_rules *before)
{
    bool failed = rules->rules.failed || rules->strings.failed;
    if (failed)
        wake_rules_roll_back(rules, before);
    else
        wake_rules_extend_index(rules);
    return !failed;
}

void wake_rules_save(const struct wake_rules *rules, struct wake_buffer *bytes)
{
    WAKE_SCOPED_RULES packed = {0};
    wake_rules_append(&packed, rules);
    uint64_t count = wake_rules_count(&packed);
    wake_buffer_add(bytes, &count, sizeof count);
    wake_buffer_add(bytes, packed.rules.data, packed.rules.length);
    wake_buffer_add(bytes, packed.strings.data, packed.strings.length);
    bytes->failed |= packed.rules.failed || packed.strings.failed;
}

/* Strings must follow one another, so that a small list cannot grow vast when it is saved again. */
static bool stored_strings_are_sound(const struct wake_rules *rules, struct wake_rule *rule,
                                     size_t *next)
{
    for (size_t field = 0; field < FIELDS_OF_A_RULE; field++) {
        const uint32_t *stored = string_of_rule(rule, field);
        uint32_t offset = stored ? *stored : 0;
        if (!offset)
            continue;
        if (offset != *next || offset >= rules->strings.length)
            return false;
        *next += strnlen(rules->strings.data + offset, rules->strings.length - offset) + 1;
        if (*next > rules->strings.length)
            return false;
    }
    return true;
}

static bool stored_rules_are_sound(const struct wake_rules *rules, size_t first, size_t next)
{
    for (size_t i = first; i < wake_rules_count(rules); i++) {
        struct wake_rule *rule = wake_rules_at(rules, i);
        if (!stored_strings_are_sound(rules, rule, &next) ||
            ((rule->set | rule->clear) & ~WAKE_FLAGS_ALL) || (rule->limit && !rule->period_ms) ||
            rule->origin < WAKE_ORIGIN_MTL_LOG || rule->origin > WAKE_ORIGIN_COMMAND)
            return false;
    }
    return true;
}

/* Moves the strings' offsets of the new rules to where those strings now are. */
static void shift_rule_strings(struct wake_rules *rules, size_t first, size_t shift)
{
    for (size_t i = first; i < wake_rules_count(rules) && shift; i++) {
        for (size_t field = 0; field < FIELDS_OF_A_RULE; field++) {
            uint32_t *offset = string_of_rule(wake_rules_at(rules, i), field);
            if (offset && *offset)
                *offset += (uint32_t)shift;
        }
    }
}

int wake_rules_load(struct wake_rules *rules, const void *bytes, size_t length)
{
    const struct wake_rules before = *rules;
    uint64_t count = 0;
    if (length < sizeof count)
        return length ? -EINVAL : 0;
    memcpy(&count, bytes, sizeof count);
    const char *body = (const char *)bytes + sizeof count;
    length -= sizeof count;
    if (count > length / sizeof(struct wake_rule) || before.strings.length + length > INT32_MAX)
        return -EINVAL;

    /* The copy is what gets checked: others may still be writing to `bytes`. */
    size_t size = (size_t)count * sizeof(struct wake_rule);
    wake_buffer_add(&rules->rules, body, size);
    wake_buffer_add(&rules->strings, body + size, length - size);
    if (!rules->rules.failed && !rules->strings.failed) {
        shift_rule_strings(rules, wake_rules_count(&before), before.strings.length);
        if (!stored_rules_are_sound(rules, wake_rules_count(&before), before.strings.length + 1)) {
            wake_rules_roll_back(rules, &before);
            return -EINVAL;
        }
    }
    return wake_rules_commit(rules, &before) ? 0 : -ENOMEM;
}

void wake_rules_clear(struct wake_rules *rules)
{
    static const struct wake_rules empty;
    wake_rules_roll_back(rules, &empty);
}
