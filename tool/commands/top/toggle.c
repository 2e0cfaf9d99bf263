#include "tool/commands/top/toggle.h"

#include <stdio.h>

#include "tool/sources/trace/trace.h"

static bool is_plain(unsigned char c)
{
    return c > ' ' && c != 0x7f && !strchr("\"'#;:\\", c);
}

/* A name has no escapes, so a wildcard stands in for each byte that would upset the parser. */
static void add_name(struct wake_buffer *rule, const char *keyword, const char *name)
{
    if (!*name)
        return;
    wake_buffer_add_text(rule, keyword);
    for (; *name; name++)
        wake_buffer_add_char(rule, is_plain((unsigned char)*name) ? *name : '?');
}

static void add_number(struct wake_buffer *rule, const char *keyword, unsigned number)
{
    char text[32];
    snprintf(text, sizeof text, "%s%u", keyword, number);
    wake_buffer_add_text(rule, text);
}

static void add_format(struct wake_buffer *rule, const char *format)
{
    wake_buffer_add_text(rule, " format \"^");
    for (const unsigned char *c = (const unsigned char *)format; *c; c++) {
        char text[8];
        snprintf(text, sizeof text, is_plain(*c) || *c == ' ' ? "%c" : "\\%03o", *c);
        wake_buffer_add_text(rule, text);
    }
    wake_buffer_add_char(rule, '"');
}

static bool selects_others(const struct site_counts *counts, const struct site_row *row,
                           const struct wake_buffer *text)
{
    WAKE_SCOPED_RULES selector = {0};
    struct wake_rule_error error;
    wake_rules_parse_selector(&selector, text->data, text->length, &error);
    for (size_t i = 0; i < counts->count; i++) {
        const struct site_row *other = counts->rows[i];
        if (other != row && other->target == row->target &&
            wake_rules_match(&selector, &other->site->info))
            return true;
    }
    return false;
}

/* File and line mostly do; the rest is spelt out only where they do not. */
static void add_selector(const struct site_counts *counts, const struct site_row *row,
                         struct wake_buffer *rule)
{
    const struct wake_site_info *site = &row->site->info;
    add_name(rule, "file ", site->file);
    if (site->line)
        add_number(rule, " line ", site->line);
    add_name(rule, " class ", site->class_name);
    if (!selects_others(counts, row, rule))
        return;
    add_name(rule, " func ", site->func);
    add_name(rule, " module ", site->module);
    add_name(rule, " level ", wake_level_name(site->level));
    add_number(rule, " detail ", site->detail);
    if (selects_others(counts, row, rule))
        add_format(rule, site->format);
}

enum status toggle_flag(const struct site_counts *counts, const struct site_row *row, char letter,
                        struct wake_buffer *rule)
{
    struct target *target = row->target;
    if (!target->kind->change)
        return report(STATUS_REFUSED, "the sites of %s cannot be switched", target->kind->noun);

    bool is_on = row->site->flags & (unsigned)wake_flag_of_letter(letter);
    add_selector(counts, row, rule);
    wake_buffer_add_text(rule, is_on ? " -" : " +");
    wake_buffer_add_char(rule, letter);

    WAKE_SCOPED_RULES batch = {0};
    struct wake_rule_error error;
    const char *text = wake_buffer_text(rule);
    if (wake_rules_parse(&batch, text, strlen(text), WAKE_ORIGIN_COMMAND, &error) != 0)
        return report(STATUS_REFUSED, "%s", error.message);
    if (trace_is_kernels(target) && trace_check_kernel_change(target, &batch) != STATUS_DONE)
        return STATUS_REFUSED;
    char notice[256];
    snprintf(notice, sizeof notice, "top: %s", text);
    return target->kind->change(target, &(struct change){.batch = &batch, .text = notice});
}
