/* The one renderer that `p` and `show` share. No malloc, no lock, and no regard for the locale. */
#ifndef WAKE_PRINTF_LINE_H
#define WAKE_PRINTF_LINE_H

#include "lib/base/buffer.h"
#include "lib/format/site.h"
#include "lib/format/tags.h"
#include "lib/printf/plan.h"

/* One record. Its payload may come from a damaged file. */
struct wake_entry {
    const struct wake_site_info *site;
    const uint64_t *payload;
    size_t words;
    uint64_t ns;
    uint32_t pid, tid;
    struct wake_tags tags; /* with the name of its thread */
};

/* Appends the message, unescaped, less one final newline. False if the payload does not fit. */
bool wake_render_message(struct wake_buffer *out, const struct wake_entry *entry);

/* Appends the whole line and its newline; any of WAKE_FLAGS_PREFIX asks for the kernel's prefix. */
bool wake_render_line(struct wake_buffer *out, const struct wake_entry *entry, unsigned flags);

/* Appends `ns` since 1970 as 2026-12-25T11:30:42.123456789Z. */
void wake_render_time(struct wake_buffer *out, uint64_t ns);

/*
 * The parts of a line, for a reader that renders many and keeps what they have in common:
 *
 *   2026-12-25T11:30:42.123456789Z 4711/4713 debug ipoib port.c:358 port_event: port 3 is down
 *   '--------------- stamp ----------------' '------------ label -------------' '--- body ---'
 */

/* The last stamp that was rendered. All zero is none. */
struct wake_stamp {
    uint64_t second_ns; /* when its second began */
    uint32_t pid, tid;
    size_t length;
    char text[64];
};

void wake_render_stamp(struct wake_buffer *out, const struct wake_entry *entry,
                       struct wake_stamp *last);
void wake_render_label(struct wake_buffer *out, const struct wake_site_info *site);
/* The label up to its function. */
void wake_render_place(struct wake_buffer *out, const struct wake_site_info *site);
/* The message with its escapes and indents, and no newline. In these two `plan` may be NULL. */
bool wake_render_body(struct wake_buffer *out, const struct wake_entry *entry,
                      const struct wake_plan *plan);
bool wake_render_planned_message(struct wake_buffer *out, const struct wake_entry *entry,
                                 const struct wake_plan *plan);
/* The whole line and its newline, from the parts that were kept. */
bool wake_render_planned_line(struct wake_buffer *out, const struct wake_entry *entry,
                              struct wake_stamp *last, const char *label, size_t label_length,
                              const struct wake_plan *plan);

#endif
