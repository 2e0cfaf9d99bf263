#include "tool/sources/kernel/plan.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/rules/keywords.h"

enum {
    KEYWORDS_MAX = 4, /* the kernel takes nine words: four pairs and the flags */
    RULE_MAX = 4095,
    FORMAT_END_MAX = 80, /* enough to hold a tag */
    PASSES_MAX = 8,
};

/* What a rule names beside the module and, where the site has one, the class. */
enum query_part {
    BY_FILE = WAKE_BY_FILE,
    BY_LINE = WAKE_BY_LINE,
    BY_FUNC = WAKE_BY_FUNC,
    BY_FORMAT = WAKE_BY_FORMAT,
    BY_FORMAT_END = 1 << WAKE_KEYWORDS,
    BY_PLACE = BY_FILE | BY_LINE,
};

/* The broadest first: each rule costs the kernel a walk over its sites. */
static const unsigned shapes[] = {
    0,
    BY_FILE,
    BY_PLACE,
    BY_PLACE | BY_FUNC,
    BY_PLACE | BY_FORMAT_END,
    BY_LINE | BY_FUNC | BY_FORMAT_END,
    BY_LINE | BY_FUNC | BY_FORMAT,
    BY_PLACE | BY_FORMAT,
};

/* The rows of one kernel module. */
struct group {
    struct kernel_row **rows;
    size_t count;
};

struct step {
    const struct wake_site_info *site;
    unsigned parts;
    bool sets; /* or clears: with `=`, flags that only newer kernels know would be lost */
    unsigned flags;
};

/* A pattern that opened with ^ would be taken for an anchor. */
static const char *format_end(const char *format)
{
    size_t length = strlen(format);
    const char *end = format + (length > FORMAT_END_MAX ? length - FORMAT_END_MAX : 0);
    return end + strspn(end, "^");
}

/* As the kernel matches. */
static bool reaches(const struct step *step, const struct wake_site_info *other)
{
    const struct wake_site_info *site = step->site;
    unsigned parts = step->parts;
    return (!(parts & BY_LINE) || !site->line || site->line == other->line) &&
           strcmp(site->class_name, other->class_name) == 0 &&
           (!(parts & BY_FILE) || strcmp(site->file, other->file) == 0 ||
            strcmp(site->file, wake_base_name(other->file)) == 0) &&
           (!(parts & BY_FUNC) || strcmp(site->func, other->func) == 0) &&
           (!(parts & BY_FORMAT_END) || strstr(other->format, format_end(site->format))) &&
           (!(parts & BY_FORMAT) ||
            strncmp(other->format, site->format, strlen(site->format)) == 0);
}

static bool does_no_harm(const struct step *step, const struct group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        const struct kernel_row *row = group->rows[i];
        bool agrees = (row->wanted & step->flags) == (step->sets ? step->flags : 0);
        if (!agrees && reaches(step, &row->listed))
            return false;
    }
    return true;
}

/* Where every shape reaches too far, the last serves, and a later pass mends the neighbours. */
static void choose_shape(struct step *step, const struct group *group)
{
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        step->parts = shapes[i];
        if (*step->site->class_name && __builtin_popcount(step->parts) + 2 > KEYWORDS_MAX)
            step->parts &= ~(unsigned)(step->parts & BY_FILE ? BY_FILE : BY_FUNC);
        if (does_no_harm(step, group))
            return;
    }
}

/* The kernel splits at these even within quotes, and has no escapes here; but it has `?`. */
static void add_name(struct wake_buffer *out, const struct wake_keyword *keyword,
                     const struct wake_site_info *site)
{
    wake_buffer_add_text(out, keyword->name);
    wake_buffer_add_char(out, ' ');
    for (const char *name = keyword->of_site(site).text; *name; name++)
        wake_buffer_add_char(out, *name > ' ' && !strchr(";:#,@%\"'*", *name) ? *name : '?');
    wake_buffer_add_char(out, ' ');
}

void kernel_plan_add_format(struct wake_buffer *out, const char *format)
{
    if (!*format)
        wake_buffer_add_text(out, "\"\"");
    for (; *format; format++) {
        char escape[8];
        snprintf(escape, sizeof escape, isalnum((unsigned char)*format) ? "%c" : "\\%03o",
                 (unsigned char)*format);
        wake_buffer_add_text(out, escape);
    }
}

static void add_rule(struct wake_buffer *out, const struct step *step)
{
    const struct wake_site_info *site = step->site;
    char text[32], letters[WAKE_FLAGS_TEXT_MAX];
    add_name(out, &wake_keyword_module, site);
    if (*site->class_name)
        add_name(out, &wake_keyword_class, site);
    if (step->parts & BY_FILE)
        add_name(out, &wake_keyword_file, site);
    if (step->parts & BY_FUNC)
        add_name(out, &wake_keyword_func, site);
    if (step->parts & BY_LINE)
        wake_keyword_write(out, &wake_keyword_line, wake_keyword_line.of_site(site));
    if (step->parts & (BY_FORMAT | BY_FORMAT_END)) {
        bool whole = step->parts & BY_FORMAT;
        wake_buffer_add_text(out, whole ? "format ^" : "format ");
        if (*site->format || !whole)
            kernel_plan_add_format(out, whole ? site->format : format_end(site->format));
        wake_buffer_add_char(out, ' ');
    }
    snprintf(text, sizeof text, "%c%s\n", step->sets ? '+' : '-',
             wake_flags_text(step->flags, letters));
    wake_buffer_add_text(out, text);
}

static void plan_step(struct step step, const struct group *group, struct wake_buffer *rules)
{
    size_t start = rules->length;
    bool is_unnamed_class = strchr(step.site->class_name, ' ');
    if (!step.flags || is_unnamed_class)
        return;
    choose_shape(&step, group);
    add_rule(rules, &step);
    if (rules->length - start > RULE_MAX) {
        rules->length = start;
        return;
    }
    for (size_t i = 0; i < group->count; i++) {
        struct kernel_row *row = group->rows[i];
        if (reaches(&step, &row->listed))
            row->planned = step.sets ? row->planned | step.flags : row->planned & ~step.flags;
    }
}

static const struct kernel_row *first_astray(const struct group *group)
{
    for (size_t i = 0; i < group->count; i++)
        if (group->rows[i]->planned != group->rows[i]->wanted)
            return group->rows[i];
    return NULL;
}

static const struct kernel_row *plan_group(const struct group *group, struct wake_buffer *rules)
{
    for (int pass = 0; pass < PASSES_MAX && first_astray(group); pass++) {
        for (size_t i = 0; i < group->count; i++) {
            const struct kernel_row *row = group->rows[i];
            plan_step((struct step){&row->listed, 0, false, row->planned & ~row->wanted}, group,
                      rules);
            plan_step((struct step){&row->listed, 0, true, row->wanted & ~row->planned}, group,
                      rules);
        }
    }
    return first_astray(group);
}

static int compare_modules(const void *a, const void *b)
{
    return strcmp((*(struct kernel_row *const *)a)->listed.module,
                  (*(struct kernel_row *const *)b)->listed.module);
}

const struct kernel_row *kernel_plan(const struct kernel_rows *rows, struct wake_buffer *rules)
{
    size_t count = rows->sites.count;
    struct kernel_row **sorted = (struct kernel_row **)must_allocate(count, sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        sorted[i] = kernel_rows_at(rows, i);
        sorted[i]->planned = sorted[i]->site.flags;
    }
    qsort((void *)sorted, count, sizeof(void *), compare_modules);

    const struct kernel_row *astray = NULL;
    for (size_t first = 0, end = 0; first < count && !astray; first = end) {
        while (end < count && compare_modules(&sorted[first], &sorted[end]) == 0)
            end++;
        astray = plan_group(&(struct group){sorted + first, end - first}, rules);
    }
    free((void *)sorted);
    return astray;
}
