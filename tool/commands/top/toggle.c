#include "tool/commands/top/toggle.h"

#include <stdio.h>

#include "tool/explain/fix_commands.h"
#include "tool/sources/trace/trace.h"

static void add_name(struct wake_buffer *rule, const struct wake_keyword *keyword,
                     const struct wake_site_info *site)
{
    if (*keyword->of_site(site).text)
        add_site_keyword(rule, keyword, site);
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
    add_name(rule, &wake_keyword_file, site);
    if (site->line)
        add_site_keyword(rule, &wake_keyword_line, site);
    add_name(rule, &wake_keyword_class, site);
    if (!selects_others(counts, row, rule))
        return;
    add_name(rule, &wake_keyword_func, site);
    add_name(rule, &wake_keyword_module, site);
    wake_keyword_write(rule, &wake_keyword_level,
                       (struct wake_operand){.number = 1U << site->level});
    wake_keyword_write(rule, &wake_keyword_detail,
                       (struct wake_operand){.number = 1U << site->detail});
    if (selects_others(counts, row, rule))
        add_format_selector(rule, site->format);
}

enum status toggle_flag(const struct site_counts *counts, const struct site_row *row, char letter,
                        struct wake_buffer *rule)
{
    struct target *target = row->target;
    if (!target->kind->change)
        return report(STATUS_REFUSED, "the sites of %s cannot be switched", target->kind->noun);

    bool is_on = row->site->flags & (unsigned)wake_flag_of_letter(letter);
    add_selector(counts, row, rule);
    wake_buffer_add_text(rule, is_on ? "-" : "+");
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
