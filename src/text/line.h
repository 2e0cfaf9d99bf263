/* The one renderer that `p` and `show` share. Calls no malloc, takes no lock, ignores the locale.
 */
#ifndef WAKE_TEXT_LINE_H
#define WAKE_TEXT_LINE_H

#include "format/buffer.h"
#include "format/site.h"

/* One record. Its payload may come from a damaged file. */
struct wake_entry {
    const struct wake_site_info *site;
    const uint64_t *payload;
    size_t words;
    uint64_t ns;
    uint32_t pid, tid;
};

/* Appends the message, unescaped, less one final newline. False if the payload does not fit. */
bool wake_render_message(struct wake_buffer *out, const struct wake_entry *entry);

/* Appends the whole line and its newline; any of WAKE_FLAGS_PREFIX asks for the kernel's prefix. */
bool wake_render_line(struct wake_buffer *out, const struct wake_entry *entry, unsigned flags);

#endif
