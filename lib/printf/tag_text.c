#include "lib/printf/tag_text.h"

#include "lib/printf/escape.h"
#include "lib/printf/journal.h"
#include "lib/printf/number.h"

static void add_tag_number(struct wake_buffer *out, const struct wake_tag_item *tag)
{
    bool is_negative = tag->kind == WAKE_TAG_IS_SIGNED && (int64_t)tag->number < 0;
    wake_buffer_add_text(out, is_negative ? "-" : "");
    wake_add_decimal(out, is_negative ? 0 - tag->number : tag->number);
}

static void add_quoted_tag_word(struct wake_buffer *out, const char *text, size_t length)
{
    size_t done = 0;
    wake_buffer_add_char(out, '"');
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '"' && text[i] != '\\' && text[i] != '\n')
            continue;
        wake_add_escaped(out, text + done, i - done);
        wake_buffer_add_char(out, '\\');
        wake_buffer_add_char(out, (char)(text[i] == '\n' ? 'n' : text[i]));
        done = i + 1;
    }
    wake_add_escaped(out, text + done, length - done);
    wake_buffer_add_char(out, '"');
}

/* In quotes, unless it is one plain word. So no value can pose as another tag. */
static void add_tag_word(struct wake_buffer *out, const char *text, size_t length)
{
    bool is_plain = length && wake_printable_span(text, length) == length;
    for (size_t i = 0; i < length && is_plain; i++)
        is_plain = !strchr(" \"\\={}", text[i]);
    if (is_plain)
        wake_buffer_add(out, text, length);
    else
        add_quoted_tag_word(out, text, length);
}

void wake_render_tags(struct wake_buffer *out, struct wake_tags tags)
{
    const char *gap = "";
    for (struct wake_tag_item tag; wake_take_tag(&tags, &tag); gap = " ") {
        wake_buffer_add_text(out, gap);
        add_tag_word(out, tag.key, tag.key_length);
        wake_buffer_add_char(out, '=');
        if (tag.kind == WAKE_TAG_IS_TEXT)
            add_tag_word(out, tag.text, tag.length);
        else
            add_tag_number(out, &tag);
    }
}

void wake_render_tags_before_message(struct wake_buffer *out, struct wake_tags tags)
{
    if (!wake_has_tags(tags))
        return;
    wake_buffer_add_char(out, '{');
    wake_render_tags(out, tags);
    wake_buffer_add_text(out, "} ");
}

/* The journal takes capitals, digits and underscores. */
static char journal_letter_for(char c)
{
    if (c >= 'a' && c <= 'z')
        return (char)(c - 'a' + 'A');
    return (char)((c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ? c : '_');
}

void wake_journal_add_tags(struct wake_buffer *out, struct wake_tags tags)
{
    static const char prefix[] = "WAKELOG_TAG_";
    for (struct wake_tag_item tag; wake_take_tag(&tags, &tag);) {
        char name[sizeof prefix + WAKE_TAG_KEY_MAX] = "", digits[48];
        memcpy(name, prefix, sizeof prefix);
        for (size_t i = 0; i < tag.key_length && i < WAKE_TAG_KEY_MAX; i++)
            name[sizeof prefix - 1 + i] = journal_letter_for(tag.key[i]);
        WAKE_SCOPED_BUFFER number = WAKE_BUFFER_IN(digits);
        if (tag.kind == WAKE_TAG_IS_TEXT) {
            wake_journal_add(out, name, tag.text, tag.length);
        } else {
            add_tag_number(&number, &tag);
            wake_journal_add(out, name, number.data, number.length);
        }
    }
}
