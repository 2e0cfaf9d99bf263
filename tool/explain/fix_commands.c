#include "tool/explain/fix_commands.h"

#include <inttypes.h>
#include <unistd.h>

#include "tool/model/control_line.h"
#include "tool/sources/kernel/kernel.h"
#include "tool/sources/trace/trace.h"

extern const struct target_kind control_file_kind;

bool target_has_kernel_sites(const struct target *target)
{
    return target_is_kernel(target) || trace_is_kernels(target) ||
           (target->kind == &control_file_kind && strcmp(target->program.name, "kernel") == 0);
}

bool target_is_switchable(const struct target *target)
{
    return target->kind->change &&
           (target->program.state == STATE_RUNNING || target_is_kernel(target));
}

enum status target_sites(struct target *target, struct site_list *list)
{
    *list = (struct site_list){0};
    if (!target->kind->sites)
        return report(STATUS_REFUSED, "%s is %s, which has no list of sites", target->path,
                      target->kind->noun);
    return target->kind->sites(target, list);
}

enum status fix_context_start(struct fix_context *fix, FILE *out, struct target *target,
                              const char *typed)
{
    *fix = (struct fix_context){.out = out, .target = target, .typed = typed};
    snprintf(fix->word, sizeof fix->word, "%" PRIu32, target->program.pid);
    return target_sites(target, &fix->sites);
}

const char *fix_context_word(const struct fix_context *fix)
{
    if (target_has_kernel_sites(fix->target))
        return "kernel";
    return fix->typed ? fix->typed : fix->word;
}

static void print_buffer(FILE *out, struct wake_buffer *text)
{
    fputs(wake_buffer_text(text), out);
}

/* Real kernels have formats with colour codes. Off a terminal their lines stay fit for diff. */
void print_list_line(const struct wake_site_info *site, unsigned flags)
{
    if (!(site->traits & WAKE_TRAIT_KERNEL) || isatty(STDOUT_FILENO)) {
        print_site(stdout, "", site, flags);
        return;
    }
    char room[1024];
    WAKE_SCOPED_BUFFER line = WAKE_BUFFER_IN(room);
    control_line_write_verbatim(&line, site, flags);
    print_buffer(stdout, &line);
}

void print_site(FILE *out, const char *indent, const struct wake_site_info *site, unsigned flags)
{
    char room[1024];
    WAKE_SCOPED_BUFFER line = WAKE_BUFFER_IN(room);
    wake_buffer_add_text(&line, indent);
    control_line_write(&line, site, flags);
    print_buffer(out, &line);
}

void add_site_keyword(struct wake_buffer *out, const struct wake_keyword *keyword,
                      const struct wake_site_info *site)
{
    wake_keyword_write(out, keyword, keyword->of_site(site));
}

void add_format_selector(struct wake_buffer *out, const char *format)
{
    WAKE_SCOPED_BUFFER anchored = {0};
    wake_buffer_add_char(&anchored, '^');
    wake_buffer_add_text(&anchored, format);
    wake_keyword_write(out, &wake_keyword_format,
                       (struct wake_operand){.text = wake_buffer_text(&anchored)});
}

void add_site_selector(struct wake_buffer *out, const struct wake_site_info *site)
{
    if (site->line) {
        add_site_keyword(out, &wake_keyword_file, site);
        add_site_keyword(out, &wake_keyword_line, site);
    } else {
        /* The formats of wake_vlog have no file or line of their own. */
        add_site_keyword(out, &wake_keyword_module, site);
        add_format_selector(out, site->format);
    }
    if ((site->traits & WAKE_TRAIT_KERNEL) && *site->class_name)
        add_site_keyword(out, &wake_keyword_class, site);
}

void add_selection(struct wake_buffer *out, const struct wake_rules *selector, const char *flags)
{
    for (size_t i = 0; i < wake_rules_count(selector); i++) {
        const struct wake_rule *rule = wake_rules_at(selector, i);
        if (rule->selector.options & WAKE_OPTION_IMPLIED)
            continue;
        wake_buffer_add_text(out, out->length ? "; " : "");
        wake_buffer_add_text(out, wake_rules_string(selector, rule->text));
        /* A short form and a whole rule already say what they do. */
        if (!rule->set && !rule->clear) {
            wake_buffer_add_char(out, ' ');
            wake_buffer_add_text(out, flags);
        }
    }
}

void suggest_restart(FILE *out, const char *executable, const char *setting,
                     struct wake_buffer *rules)
{
    WAKE_SCOPED_BUFFER command = {0};
    if (*setting)
        add_shell_setting(&command, setting);
    if (rules) {
        WAKE_SCOPED_BUFFER variable = {0};
        wake_buffer_add_text(&variable, "WAKELOG=");
        wake_buffer_add_text(&variable, wake_buffer_text(rules));
        add_shell_setting(&command, wake_buffer_text(&variable));
    }
    const char *name = wake_base_name(executable);
    bool is_program = *name && !strstr(name, ".so") && !strcasestr(name, ".dll");
    add_shell_program(&command, is_program ? executable : NULL);
    say(out, "    %s", wake_buffer_text(&command));
}

void suggest_rules(const struct fix_context *fix, const char *option, struct wake_buffer *rules)
{
    const struct target *target = fix->target;
    if (!target_is_switchable(target) && !target_has_kernel_sites(target)) {
        suggest_restart(fix->out, target->program.executable, "", rules);
        return;
    }
    WAKE_SCOPED_BUFFER command = {0};
    add_shell_word(&command, fix_context_word(fix));
    wake_buffer_add_char(&command, ' ');
    add_shell_word(&command, wake_buffer_text(rules));
    say(fix->out, "    wakelog set %s%s%s", wake_buffer_text(&command), *option ? " " : "", option);
}
