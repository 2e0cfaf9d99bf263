/*
 * A thread's name and tags, as the payload of a record with id WAKE_ID_TAGS. That record holds for
 * the records after it in its stream, up to the next such record.
 *
 * The payload is a list of items. Each is a word (kind in bits 0-7, length of the key in 8-15,
 * length of the value in 16-23), the key, and the value. Both are padded with zeros to whole words.
 */
#ifndef WAKE_FORMAT_TAGS_H
#define WAKE_FORMAT_TAGS_H

#include <stdbool.h>
#include <string.h>

#include "lib/format/record.h"

enum {
    WAKE_TAGS_MAX = 8,
    WAKE_TAG_KEY_MAX = 32,
    WAKE_TAG_TEXT_MAX = 64,
    WAKE_THREAD_NAME_MAX = 16,
    WAKE_TAG_WORDS_MAX = 1 + (WAKE_TAG_KEY_MAX + WAKE_TAG_TEXT_MAX) / 8,
    WAKE_TAGS_WORDS_MAX = 1 + WAKE_THREAD_NAME_MAX / 8 + WAKE_TAGS_MAX * WAKE_TAG_WORDS_MAX,
};

enum wake_tag_kind {
    WAKE_TAG_IS_NAME = 1, /* the thread's name: it is terminated, has no key, and comes first */
    WAKE_TAG_IS_SIGNED,
    WAKE_TAG_IS_UNSIGNED,
    WAKE_TAG_IS_TEXT,
};

/* A list of items; all zero is an empty one. Its words may come from a damaged file. */
struct wake_tags {
    const uint64_t *words;
    size_t count;
};

/* Neither text is terminated. */
struct wake_tag_item {
    enum wake_tag_kind kind;
    const char *key, *text;
    size_t key_length, length;
    uint64_t number;
};

static inline uint64_t wake_tag_head(enum wake_tag_kind kind, size_t key_length, size_t length)
{
    return kind | key_length << 8 | length << 16;
}

static inline size_t wake_tag_words(uint64_t head)
{
    return 1 + wake_words_for((uint8_t)(head >> 8)) + wake_words_for((uint8_t)(head >> 16));
}

/* Takes the first item off the list. False at its end. */
static inline bool wake_take_tag_item(struct wake_tags *tags, struct wake_tag_item *item)
{
    if (!tags->count || wake_tag_words(*tags->words) > tags->count)
        return false;
    uint64_t head = *tags->words;
    const uint64_t *value = tags->words + 1 + wake_words_for((uint8_t)(head >> 8));
    *item = (struct wake_tag_item){
        .kind = (enum wake_tag_kind)(uint8_t)head,
        .key = (const char *)(tags->words + 1),
        .key_length = (uint8_t)(head >> 8),
        .text = (const char *)value,
        .length = (uint8_t)(head >> 16),
    };
    item->number = item->length ? *value : 0;
    tags->words += wake_tag_words(head);
    tags->count -= wake_tag_words(head);
    return true;
}

/* The same, but passes over what is no tag. */
static inline bool wake_take_tag(struct wake_tags *tags, struct wake_tag_item *tag)
{
    while (wake_take_tag_item(tags, tag))
        if (tag->kind >= WAKE_TAG_IS_SIGNED && tag->kind <= WAKE_TAG_IS_TEXT)
            return true;
    return false;
}

static inline bool wake_has_tags(struct wake_tags tags)
{
    struct wake_tag_item tag;
    return wake_take_tag(&tags, &tag);
}

static inline bool wake_find_tag(struct wake_tags tags, const char *key, size_t length,
                                 struct wake_tag_item *tag)
{
    while (wake_take_tag(&tags, tag))
        if (tag->key_length == length && memcmp(tag->key, key, length) == 0)
            return true;
    return false;
}

/* NULL if it is not known. */
static inline const char *wake_thread_name(struct wake_tags tags)
{
    struct wake_tag_item name;
    bool is_known = wake_take_tag_item(&tags, &name) && name.kind == WAKE_TAG_IS_NAME &&
                    name.length && !name.text[name.length - 1];
    return is_known ? name.text : NULL;
}

#endif
