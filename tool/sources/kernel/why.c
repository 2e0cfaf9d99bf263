/* The kernel's own reasons for silence. */
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <syslog.h>
#include <unistd.h>

#include "tool/model/control_line.h"
#include "tool/sources/kernel/control_path.h"
#include "tool/sources/kernel/kernel.h"
#include "tool/sources/kernel/plan.h"

bool kernel_why_unreadable(FILE *out)
{
    int error = kernel_control_try(O_RDONLY);
    if (error) {
        fprintf(out, "%s\n", kernel_control_explain(error));
        return true;
    }
    if (!kernel_is_writable())
        fputs("You have no permission to write the kernel's control file, so run any command that "
              "switches\nits sites as root, with sudo.\n",
              out);
    return false;
}

/* A file may be called ib-core.ko, but its module is ib_core. False if no module can be meant. */
static bool spell_as_module(const char *typed, char name[WAKE_MODULE_MAX])
{
    size_t length =
        strspn(typed, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    if (!length || length >= WAKE_MODULE_MAX ||
        (typed[length] && strcmp(typed + length, ".ko") != 0))
        return false;
    for (size_t i = 0; i < length; i++)
        name[i] = typed[i] == '-' ? '_' : typed[i];
    name[length] = '\0';
    return true;
}

static const struct site *site_of_module(const struct kernel_rows *rows, const char *name)
{
    const struct site *of_object = NULL;
    for (size_t i = 0; i < rows->sites.count; i++) {
        const struct site *site = rows->sites.items[i];
        if (strcmp(site->info.module, name) == 0)
            return site;
        if (strcmp(site->object, name) == 0)
            of_object = site;
    }
    return of_object;
}

static void add_keyword(struct wake_buffer *query, const char *keyword, const char *value)
{
    if (!*value || value[strcspn(value, " \t\n\"';")])
        return;
    wake_buffer_add_text(query, keyword);
    control_text_write(query, value);
    wake_buffer_add_char(query, ' ');
}

/* As much of the selector as the kernel takes at load time, where it adds the module itself. */
static void add_query(struct wake_buffer *query, const struct wake_rules *rules,
                      const struct wake_selector *selector)
{
    add_keyword(query, "file ", wake_base_name(wake_rules_string(rules, selector->file)));
    add_keyword(query, "func ", wake_rules_string(rules, selector->func));
    if (selector->first_line || selector->last_line) {
        char lines[32];
        snprintf(lines, sizeof lines, "%u-%.0u", selector->first_line, selector->last_line);
        add_keyword(query, "line ", lines);
    }
    if (*wake_rules_string(rules, selector->format)) {
        wake_buffer_add_text(query, "format ");
        kernel_plan_add_format(query, wake_rules_string(rules, selector->format));
        wake_buffer_add_char(query, ' ');
    }
    wake_buffer_add_text(query, "+p");
}

static bool is_loaded(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/sys/module/%s", name);
    return access(path, F_OK) == 0;
}

bool kernel_lacks_module(const struct wake_rules *rules, const struct wake_rule *rule)
{
    char name[WAKE_MODULE_MAX];
    const char *typed = wake_rules_string(rules, rule->selector.module);
    return spell_as_module(typed, name) && strcmp(name, typed) == 0 && !is_loaded(name) &&
           !kernel_has_module(name);
}

static void explain_missing(FILE *out, const char *name, const struct wake_rules *rules,
                            const struct wake_selector *selector)
{
    if (is_loaded(name)) {
        fprintf(out,
                "No such site: module %s is loaded, but no site goes by its name.\n"
                "  To look among its files:\n"
                "    wakelog list kernel --match 'file *%s*'\n",
                name, name);
        return;
    }
    WAKE_SCOPED_BUFFER query = {0};
    add_query(&query, rules, selector);
    fprintf(out,
            "Module %s is not loaded, and the kernel keeps no rule for later.\n"
            "  To switch its sites on as it loads, put %s.dyndbg=\"%s\" on the kernel's command "
            "line, or:\n"
            "    modprobe %s 'dyndbg=\"%s\"'\n",
            name, name, wake_buffer_text(&query), name, wake_buffer_text(&query));
}

bool kernel_why_no_sites(FILE *out, const struct wake_rules *selector)
{
    SCOPED_KERNEL_ROWS rows = {0};
    char name[WAKE_MODULE_MAX];
    if (!wake_rules_count(selector))
        return false;
    const struct wake_selector *first = &wake_rules_at(selector, 0)->selector;
    const char *typed = wake_rules_string(selector, first->module);
    if (!spell_as_module(typed, name) || kernel_rows_read(&rows) != 0)
        return false;

    const struct site *site = site_of_module(&rows, typed);
    if (!site)
        site = site_of_module(&rows, name);
    if (site && strcmp(site->info.module, typed) == 0)
        return false;
    if (!site) {
        explain_missing(out, name, selector, first);
        return true;
    }
    WAKE_SCOPED_BUFFER module = {0};
    control_text_write(&module, site->info.module);
    fprintf(out,
            "The sites of module %s go by the name %s.\n"
            "  To see them:\n"
            "    wakelog list kernel --match 'module %s'\n",
            typed, wake_buffer_text(&module), wake_buffer_text(&module));
    return true;
}

/* The first line of a file in /proc or /sys; "" if it cannot be read. */
static const char *read_setting(const char *path, char *text, int size)
{
    FILE *file = fopen(path, "re");
    if (!file || !fgets(text, size, file))
        text[0] = '\0';
    if (file)
        fclose(file);
    return text;
}

static int priority_of(unsigned level)
{
    if (level <= WAKE_LEVEL_WARN)
        return level == WAKE_LEVEL_ERROR ? LOG_ERR : LOG_WARNING;
    return level == WAKE_LEVEL_INFO ? LOG_INFO : LOG_DEBUG;
}

void kernel_why_printed(FILE *out, const struct site *site)
{
    char text[64];
    int priority = priority_of(site->info.level);
    bool ignored =
        *read_setting("/sys/module/printk/parameters/ignore_loglevel", text, sizeof text) == 'Y';
    long console = strtol(read_setting("/proc/sys/kernel/printk", text, sizeof text), NULL, 10);
    fputs("    wakelog show -f kernel\n", out);
    if (*text && !ignored && priority >= console)
        fprintf(out,
                "  The console hides it: the console's log level is %ld, and this needs %d. To "
                "raise it:\n"
                "    dmesg -n %d\n",
                console, priority + 1, priority + 1);
}
