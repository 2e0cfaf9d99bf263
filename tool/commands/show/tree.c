#include "tool/commands/show/tree.h"

#include "lib/printf/number.h"
#include "lib/printf/tag_text.h"
#include "tool/base/duration.h"

enum {
    INDENT = 2,
    INDENTED_DEPTH_MAX = 64,
    PLACE_COLUMN_STEP = 16,
    PLACE_COLUMN_MIN = 32,
    PLACE_COLUMN_MAX = 80,
};

void tree_free(struct tree *tree)
{
    open_calls_free(&tree->calls);
}

static void add_remarks(struct wake_buffer *out, const struct event *event,
                        const struct call_position *position)
{
    if (position->paired) {
        wake_buffer_add_char(out, ' ');
        duration_add(out, position->duration_ns);
    } else if (event->kind == EVENT_EXIT) {
        wake_buffer_add_text(out, " (no entry seen)");
    }
    if (position->abandoned && event->kind == EVENT_EXIT) {
        wake_buffer_add_text(out, " (no exit seen of ");
        wake_add_decimal(out, position->abandoned);
        wake_buffer_add_text(out, position->abandoned == 1 ? " inner call)" : " inner calls)");
    }
}

/* The usual label, with the function moved right: to a common column, and then by its depth. */
static void add_indented_label(struct tree *tree, struct wake_buffer *out, struct site *site,
                               size_t depth)
{
    size_t start = out->length;
    wake_render_place(out, &site->info);
    size_t width = out->length - start;
    while (tree->place_column < PLACE_COLUMN_MIN ||
           (tree->place_column < width && tree->place_column < PLACE_COLUMN_MAX))
        tree->place_column += PLACE_COLUMN_STEP;
    wake_pad_text(out, start,
                  &(struct wake_format_spec){WAKE_LEFT, tree->place_column, WAKE_ABSENT});
    wake_add_repeated(out, ' ', INDENT * (depth < INDENTED_DEPTH_MAX ? depth : INDENTED_DEPTH_MAX));

    const struct site_text *text = site_text(site);
    if (width < text->label_length)
        wake_buffer_add(out, text->label + width, text->label_length - width);
}

bool tree_add_line(struct tree *tree, struct wake_buffer *out, const struct event *event,
                   struct wake_stamp *stamp)
{
    struct call_position position = open_calls_add(&tree->calls, event);
    wake_render_stamp(out, &event->entry, stamp);
    add_indented_label(tree, out, event->site, position.depth);
    wake_render_tags_before_message(out, event->entry.tags);
    bool fits = wake_render_body(out, &event->entry, &site_text(event->site)->plan);
    add_remarks(out, event, &position);
    wake_buffer_add_char(out, '\n');
    return fits;
}
