/* A record's tags in lines and in the journal. */
#ifndef WAKE_PRINTF_TAG_TEXT_H
#define WAKE_PRINTF_TAG_TEXT_H

#include "lib/base/buffer.h"
#include "lib/format/tags.h"

/* Appends conn=813 queue="bulk mail", escaped. */
void wake_render_tags(struct wake_buffer *out, struct wake_tags tags);
/* The same in braces and with a space, to go before a message; nothing if there is no tag. */
void wake_render_tags_before_message(struct wake_buffer *out, struct wake_tags tags);

/* Appends a field for each, such as WAKELOG_TAG_CONN. */
void wake_journal_add_tags(struct wake_buffer *out, struct wake_tags tags);

#endif
