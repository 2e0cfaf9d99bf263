#include "lib/printf/line.h"

#include "lib/printf/calendar.h"
#include "lib/printf/digits.h"
#include "lib/printf/escape.h"
#include "lib/printf/number.h"
#include "lib/printf/tag_text.h"

enum {
    SECOND_IN_NS = 1000000000,
    FRACTION_OFFSET = sizeof "2026-12-25T11:30:42." - 1,
};

static void write_two_digits(char *to, uint64_t value)
{
    to[0] = (char)('0' + value / 10);
    to[1] = (char)('0' + value % 10);
}

void wake_render_time(struct wake_buffer *out, uint64_t ns)
{
    char text[] = "YYYY-MM-DDThh:mm:ss.nnnnnnnnnZ";
    uint64_t second = ns / SECOND_IN_NS % WAKE_DAY_IN_SECONDS;
    struct wake_date date = wake_date_of_day(ns / SECOND_IN_NS / WAKE_DAY_IN_SECONDS);
    write_two_digits(text, date.year / 100);
    write_two_digits(text + 2, date.year % 100);
    write_two_digits(text + 5, date.month);
    write_two_digits(text + 8, date.day);
    write_two_digits(text + 11, second / 3600);
    write_two_digits(text + 14, second / 60 % 60);
    write_two_digits(text + 17, second % 60);
    wake_put_nine_digits(text + FRACTION_OFFSET, (uint32_t)(ns % SECOND_IN_NS));
    wake_buffer_add(out, text, sizeof text - 1);
}

static void render_new_stamp(struct wake_buffer *out, const struct wake_entry *entry)
{
    wake_render_time(out, entry->ns);
    wake_buffer_add_char(out, ' ');
    wake_add_decimal(out, entry->pid);
    wake_buffer_add_char(out, '/');
    wake_add_decimal(out, entry->tid);
    wake_buffer_add_char(out, ' ');
}

__attribute__((noinline)) static void renew_stamp(struct wake_stamp *stamp,
                                                  const struct wake_entry *entry)
{
    *stamp =
        (struct wake_stamp){entry->ns - entry->ns % SECOND_IN_NS, entry->pid, entry->tid, 0, ""};
    struct wake_buffer text = WAKE_BUFFER_IN(stamp->text); /* which no stamp outgrows */
    render_new_stamp(&text, entry);
    stamp->length = text.length;
}

void wake_render_stamp(struct wake_buffer *out, const struct wake_entry *entry,
                       struct wake_stamp *last)
{
    if (!last->length || entry->ns < last->second_ns ||
        entry->ns - last->second_ns >= SECOND_IN_NS || last->pid != entry->pid ||
        last->tid != entry->tid)
        renew_stamp(last, entry);
    char *end = wake_buffer_reserve(out, sizeof last->text);
    if (!end)
        return;
    memcpy(end, last->text, sizeof last->text);
    out->length += last->length;
    wake_put_nine_digits(end + FRACTION_OFFSET, (uint32_t)(entry->ns - last->second_ns));
}

/* An empty name still gets a word, so that the columns stay in place. */
static void render_name(struct wake_buffer *out, const char *name, char separator)
{
    wake_add_escaped(out, *name ? name : "-", *name ? strlen(name) : 1);
    wake_buffer_add_char(out, separator);
}

void wake_render_place(struct wake_buffer *out, const struct wake_site_info *site)
{
    render_name(out, wake_level_name(site->level), ' ');
    render_name(out, site->module, ' ');
    render_name(out, wake_base_name(site->file), ':');
    wake_add_decimal(out, site->line);
    wake_buffer_add_char(out, ' ');
}

void wake_render_label(struct wake_buffer *out, const struct wake_site_info *site)
{
    wake_render_place(out, site);
    render_name(out, site->func, ':');
    wake_buffer_add_char(out, ' ');
}

static void render_kernel_prefix(struct wake_buffer *out, const struct wake_entry *entry,
                                 unsigned flags)
{
    if (flags & WAKE_FLAG_THREAD) {
        wake_buffer_add_char(out, '[');
        wake_add_decimal(out, entry->tid);
        wake_buffer_add_text(out, "] ");
    }
    size_t start = out->length;
    if (flags & WAKE_FLAG_MODULE)
        render_name(out, entry->site->module, ':');
    if (flags & WAKE_FLAG_FUNCTION)
        render_name(out, entry->site->func, ':');
    if (flags & WAKE_FLAG_SOURCE)
        render_name(out, entry->site->file, ':');
    if (flags & WAKE_FLAG_LINE) {
        wake_add_decimal(out, entry->site->line);
        wake_buffer_add_char(out, ':');
    }
    if (out->length > start)
        wake_buffer_add_char(out, ' ');
}

static bool render_line_end(struct wake_buffer *out, const struct wake_entry *entry,
                            const struct wake_plan *plan)
{
    if (wake_has_tags(entry->tags))
        wake_render_tags_before_message(out, entry->tags);
    bool fits = wake_render_body(out, entry, plan);
    wake_buffer_add_char(out, '\n');
    return fits;
}

__attribute__((flatten)) bool wake_render_planned_line(struct wake_buffer *out,
                                                       const struct wake_entry *entry,
                                                       struct wake_stamp *last, const char *label,
                                                       size_t label_length,
                                                       const struct wake_plan *plan)
{
    wake_render_stamp(out, entry, last);
    wake_buffer_add(out, label, label_length);
    return render_line_end(out, entry, plan);
}

bool wake_render_line(struct wake_buffer *out, const struct wake_entry *entry, unsigned flags)
{
    if (flags & WAKE_FLAGS_PREFIX) {
        render_kernel_prefix(out, entry, flags);
    } else {
        render_new_stamp(out, entry);
        wake_render_label(out, entry->site);
    }
    return render_line_end(out, entry, NULL);
}
