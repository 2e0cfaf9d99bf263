#include "lib/printf/output_list.h"

#include "lib/format/site.h"
#include "lib/os/text.h"
#include "lib/printf/typed_text.h"

enum { NO_OUTPUT_LEVEL = -1 };

static int output_level_named(struct wake_typed_text word)
{
    for (unsigned level = WAKE_LEVEL_ERROR; level <= WAKE_LEVEL_TRACE; level++)
        if (wake_typed_is(word, wake_level_name(level)))
            return (int)level;
    if (wake_typed_is(word, "warning"))
        return WAKE_LEVEL_WARN;
    return wake_typed_is(word, "off") ? 0 : NO_OUTPUT_LEVEL;
}

static struct wake_output_item output_named(struct wake_typed_text name, unsigned level)
{
    static const char keywords[][9] = {"stderr", "stdout", "debugger", "", "syslog", "journal"};
    struct wake_typed_text word = wake_typed_between(name.start, name.start + name.length);
    for (enum wake_output_kind kind = 0; kind <= WAKE_TO_JOURNAL; kind++) {
        size_t length = kind != WAKE_TO_DEBUGGER || WAKE_HAS_DEBUGGER ? strlen(keywords[kind]) : 0;
        if (!length || word.length < length || memcmp(word.start, keywords[kind], length) != 0)
            continue;
        if (word.length == length)
            return (struct wake_output_item){kind, level, word.start, length, NULL};
        if (kind > WAKE_TO_FILE && word.start[length] == ':')
            return (struct wake_output_item){kind, level, word.start, word.length,
                                             word.start + length + 1};
    }
    return (struct wake_output_item){WAKE_TO_FILE, level, name.start, name.length, name.start};
}

void wake_output_list_of_one(struct wake_output_list *list, const char *text)
{
    text = *text ? text : "stderr";
    list->items[0] = output_named((struct wake_typed_text){text, strlen(text)}, WAKE_LEVEL_TRACE);
    list->count = 1;
}

struct listed_output {
    struct wake_typed_text name;
    int level;
    bool has_bad_level;
};

/* In app@1.log and logs@host/app the @ is part of a path. */
static bool could_be_level(struct wake_typed_text word)
{
    return !memchr(word.start, '.', word.length) && !memchr(word.start, '/', word.length);
}

static struct listed_output next_listed_output(const char **rest)
{
    const char *start = *rest, *end = wake_find_or_end(start, ',');
    const char *at = wake_find_last(start, '@', (size_t)(end - start));
    *rest = *end ? end + 1 : NULL;
    if (!at || !could_be_level(wake_typed_between(at + 1, end)))
        return (struct listed_output){wake_typed_between(start, end), NO_OUTPUT_LEVEL, false};
    int level = output_level_named(wake_typed_between(at + 1, end));
    return (struct listed_output){wake_typed_between(start, at), level, level == NO_OUTPUT_LEVEL};
}

/* As in stderr@warn;app.log@info, or where a file of variables has kept the quotes. */
static bool has_level_within(struct wake_typed_text text)
{
    const char *limit = text.start + text.length;
    for (const char *at = text.start; (at = memchr(at, '@', (size_t)(limit - at))); at++) {
        const char *end = at + 1 + strcspn(at + 1, " ;\"'");
        if (end < limit && output_level_named(wake_typed_between(at + 1, end)) != NO_OUTPUT_LEVEL)
            return true;
    }
    return false;
}

static bool is_output_list(const char *text)
{
    if (has_level_within((struct wake_typed_text){text, strlen(text)}))
        return true;
    while (text) {
        struct listed_output next = next_listed_output(&text);
        if (next.level != NO_OUTPUT_LEVEL ||
            (next.has_bad_level && output_named(next.name, 0).kind != WAKE_TO_FILE &&
             !output_named(next.name, 0).path))
            return true;
    }
    return false;
}

const char *wake_output_list_parse(struct wake_output_list *list, const char *text)
{
    if (!is_output_list(text)) {
        wake_output_list_of_one(list, text);
        return NULL;
    }
    for (list->count = 0; text;) {
        struct listed_output next = next_listed_output(&text);
        if (next.has_bad_level)
            return "after @ comes error, warn, info, debug, trace or off";
        if (has_level_within(next.name))
            return "separate outputs with commas";
        if (!next.name.length && next.level == NO_OUTPUT_LEVEL)
            continue;
        if (!next.name.length)
            return "before @ comes an output, as in stderr@warn";
        if (list->count == WAKE_OUTPUTS_MAX)
            return "there can be 8 outputs at most";
        list->items[list->count++] = output_named(
            next.name, next.level == NO_OUTPUT_LEVEL ? WAKE_LEVEL_TRACE : (unsigned)next.level);
    }
    return NULL;
}
