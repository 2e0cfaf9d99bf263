/* The public functions that set and remove tags. */
#include "lib/runtime/start/start.h"
#include "lib/runtime/state/public.h"
#include "lib/runtime/state/tags.h"
#include "lib/runtime/write/lane.h"

/* So that a thread which changes tags and records nothing does not fill the trace. */
enum { TAG_RECORDS_IN_A_ROW = 4 };

_Static_assert(sizeof(struct wake_saved_tag_) == WAKE_TAG_WORDS_MAX * sizeof(uint64_t),
               "it holds one item");

/* Copies up to `most` bytes of text into whole words, and returns how many there were. */
WAKE_HOT size_t pack_tag_text(uint64_t *words, const char *text, size_t most)
{
    size_t length = 0;
    for (; length < most && text[length]; length++) {
        if (length % sizeof *words == 0)
            words[length / sizeof *words] = 0;
        ((char *)words)[length] = text[length];
    }
    return length;
}

/* An item with a key and no value, which stands for no tag. Its head is 0 if the key is bad. */
WAKE_HOT void begin_tag_item(uint64_t *item, const char *key)
{
    size_t length = key ? pack_tag_text(item + 1, key, WAKE_TAG_KEY_MAX) : 0;
    *item = length && !key[length] ? length << 8 : 0;
}

WAKE_HOT void number_tag_item(uint64_t *item, const char *key, enum wake_tag_kind kind,
                              uint64_t number)
{
    begin_tag_item(item, key);
    item[wake_tag_words(*item)] = number;
    *item |= *item ? wake_tag_head(kind, 0, sizeof number) : 0;
}

/* A longer text is cut where a character of UTF-8 starts. */
static void text_tag_item(uint64_t *item, const char *key, const char *text, size_t most)
{
    begin_tag_item(item, key);
    uint64_t *value = item + wake_tag_words(*item);
    if (!text) {
        text = "(null)";
        most = most ? SIZE_MAX : 0;
    }
    size_t length = pack_tag_text(value, text, most < WAKE_TAG_TEXT_MAX ? most : WAKE_TAG_TEXT_MAX);
    while (length < most && length > WAKE_TAG_TEXT_MAX - 3 && (text[length] & 0xc0) == 0x80)
        ((char *)value)[--length] = '\0';
    *item |= *item ? wake_tag_head(WAKE_TAG_IS_TEXT, 0, length) : 0;
}

WAKE_HOT void copy_tag_words(uint64_t *to, const uint64_t *from, size_t count)
{
    /* Volatile, or this becomes a call of memcpy, which is slower for so few. */
    for (size_t i = 0; i < count; i++)
        ((volatile uint64_t *)to)[i] = from[i];
}

WAKE_HOT bool tag_keys_agree(const uint64_t *a, const uint64_t *b)
{
    if ((*a ^ *b) & 0xff00)
        return false;
    for (size_t i = wake_words_for((uint8_t)(*a >> 8)); i > 0; i--)
        if (a[i] != b[i])
            return false;
    return true;
}

/* Puts `item` in the place of the tag with its key. If there was one, copies that to `earlier`. */
WAKE_HOT bool replace_stored_tag(struct wake_tag_store *store, const uint64_t *item,
                                 uint64_t *earlier)
{
    uint64_t *at = store->words + store->name_words, *end = store->words + store->word_count;
    while (at < end && !tag_keys_agree(at, item))
        at += wake_tag_words(*at);
    size_t old_words = at < end ? wake_tag_words(*at) : 0;
    size_t new_words = (uint8_t)*item ? wake_tag_words(*item) : 0;
    if (new_words && !old_words && store->tag_count == WAKE_TAGS_MAX)
        return false;
    if (earlier)
        copy_tag_words(earlier, at, old_words);
    if (new_words != old_words && at + old_words < end)
        memmove(at + new_words, at + old_words,
                (size_t)(end - at - (ptrdiff_t)old_words) * sizeof *at);
    copy_tag_words(at, item, new_words);
    store->word_count += (uint32_t)(new_words - old_words);
    store->tag_count += (uint32_t)((new_words != 0) - (old_words != 0));
    return true;
}

/*
 * The quick way of a record does not look at tags. So the main lane gets them now, or else is
 * closed, which sends its next record down the slow path. Other lanes only take that path.
 */
WAKE_HOT void tell_main_lane_of_tags(struct wake_thread *thread)
{
    struct wake_lane *lane = &thread->lanes[WAKE_LANE_MAIN];
    if (!lane->window)
        return;
    if (!wake_lane_enter(lane, wake_stack_pointer())) {
        lane->window = 0;
        return;
    }
    uint32_t serial = thread->tags_serial;
    struct wake_tags tags = wake_thread_tags(thread);
    lane->tags_in_a_row = lane->fill == lane->fill_after_tags ? lane->tags_in_a_row + 1 : 0;
    if (lane->window && lane->tags_in_a_row < TAG_RECORDS_IN_A_ROW && lane->chunk &&
        wake_lane_fits(lane, 1 + tags.count))
        wake_lane_write_tags(lane, tags, serial);
    else
        lane->window = 0;
    wake_lane_leave(lane);
}

__attribute__((noinline)) static struct wake_thread *thread_with_tag_store(void)
{
    WAKE_KEEP_ERRNO;
    struct wake_thread *thread = wake_started_runtime() ? wake_own_thread() : NULL;
    return thread && (thread->tags || wake_thread_make_tags(thread)) ? thread : NULL;
}

static int change_tag(const uint64_t *item, uint64_t *earlier)
{
    struct wake_thread *thread = wake_this_thread;
    if (!*item)
        return -EINVAL;
    if (WAKE_UNLIKELY(!thread->tags || !thread->tid) && !(thread = thread_with_tag_store()))
        return -ENOMEM;
    if (!wake_tags_begin_change(thread->tags))
        return -EBUSY;
    bool has_room = replace_stored_tag(thread->tags, item, earlier);
    wake_tags_end_change(thread);
    tell_main_lane_of_tags(thread);
    return has_room ? 0 : -ENOSPC;
}

int wake_tag(const char *key, long long value)
{
    uint64_t item[WAKE_TAG_WORDS_MAX];
    number_tag_item(item, key, WAKE_TAG_IS_SIGNED, (uint64_t)value);
    return change_tag(item, NULL);
}

int wake_tag_text(const char *key, const char *text)
{
    uint64_t item[WAKE_TAG_WORDS_MAX];
    text_tag_item(item, key, text, SIZE_MAX);
    return change_tag(item, NULL);
}

int wake_untag(const char *key)
{
    uint64_t item[WAKE_TAG_WORDS_MAX];
    begin_tag_item(item, key);
    return change_tag(item, NULL);
}

/* Saves the tag that `item` replaces, or its bare key, or with a head of 0 nothing to undo. */
WAKE_HOT void begin_block_tag(const uint64_t *item, struct wake_saved_tag_ *saved)
{
    copy_tag_words(saved->wake_words, item, wake_tag_words(*item & 0xff00));
    saved->wake_words[0] &= 0xff00;
    if (change_tag(item, saved->wake_words) < 0)
        saved->wake_words[0] = 0;
}

struct wake_saved_tag_ wake_tag_begin_signed(const char *key, long long value)
{
    uint64_t item[WAKE_TAG_WORDS_MAX];
    struct wake_saved_tag_ saved;
    number_tag_item(item, key, WAKE_TAG_IS_SIGNED, (uint64_t)value);
    begin_block_tag(item, &saved);
    return saved;
}

struct wake_saved_tag_ wake_tag_begin_unsigned(const char *key, unsigned long long value)
{
    uint64_t item[WAKE_TAG_WORDS_MAX];
    struct wake_saved_tag_ saved;
    number_tag_item(item, key, WAKE_TAG_IS_UNSIGNED, value);
    begin_block_tag(item, &saved);
    return saved;
}

struct wake_saved_tag_ wake_tag_begin_chars(const char *key, const char *text, size_t length)
{
    uint64_t item[WAKE_TAG_WORDS_MAX];
    struct wake_saved_tag_ saved;
    text_tag_item(item, key, text, length);
    begin_block_tag(item, &saved);
    return saved;
}

struct wake_saved_tag_ wake_tag_begin_text(const char *key, const char *text)
{
    return wake_tag_begin_chars(key, text, SIZE_MAX);
}

void wake_tag_end(const struct wake_saved_tag_ *saved)
{
    change_tag(saved->wake_words, NULL);
}
