#include <inttypes.h>
#include <stdlib.h>

#include "tool/cli/selector.h"
#include "tool/cli/switching.h"
#include "tool/explain/fix_commands.h"
#include "tool/sources/kernel/kernel.h"

/* Bit n for detail n, at each level. */
struct severities {
    uint16_t printing[WAKE_LEVEL_TRACE + 1], silent[WAKE_LEVEL_TRACE + 1];
};

static void add_details(struct wake_buffer *line, unsigned printing, unsigned silent)
{
    if (!silent) {
        wake_buffer_add_text(line, "all");
        return;
    }
    for (unsigned detail = 1; detail <= 9; detail++)
        if (printing >> detail & 1)
            wake_buffer_add_char(line, (char)('0' + detail));
}

static void print_module(const char *module, const struct severities *severities)
{
    WAKE_SCOPED_BUFFER line = {0};
    bool is_mixed = false;
    for (unsigned level = WAKE_LEVEL_ERROR; level <= WAKE_LEVEL_TRACE; level++) {
        unsigned printing = severities->printing[level], silent = severities->silent[level];
        if (!printing && !silent)
            continue;
        wake_buffer_add_char(&line, ' ');
        wake_buffer_add_text(&line, wake_level_name(level));
        wake_buffer_add_char(&line, ':');
        add_details(&line, printing, silent);
        is_mixed |= (printing & silent) != 0;
    }
    say(stdout, "  %s%s%s", module, wake_buffer_text(&line),
        is_mixed ? "  # only some sites of these" : "");
}

static int by_module(const void *left, const void *right)
{
    const struct site *const *a = left, *const *b = right;
    return strcmp((*a)->info.module, (*b)->info.module);
}

static void print_modules(const struct site_list *list)
{
    const struct site **sites = must_allocate(list->count, sizeof(void *));
    for (size_t i = 0; i < list->count; i++)
        sites[i] = list->sites[i];
    qsort(sites, list->count, sizeof(void *), by_module);

    struct severities severities = {0};
    for (size_t i = 0; i < list->count; i++) {
        const struct wake_site_info *info = &sites[i]->info;
        uint16_t *details =
            sites[i]->flags & WAKE_FLAG_PRINT ? severities.printing : severities.silent;
        if (info->level <= WAKE_LEVEL_TRACE && info->detail <= 9)
            details[info->level] |= (uint16_t)(1U << info->detail);
        if (i + 1 == list->count || by_module(&sites[i], &sites[i + 1]) != 0) {
            print_module(info->module, &severities);
            severities = (struct severities){0};
        }
    }
    free(sites);
}

/* A kernel has hundreds of modules, so only those that use wakelog or print are worth a line. */
static void print_kernel_modules(const struct site_list *list)
{
    struct site_list chosen = {.sites = must_allocate(list->count, sizeof(void *))};
    for (size_t i = 0; i < list->count; i++)
        if (!(list->sites[i]->info.traits & WAKE_TRAIT_KERNEL) ||
            (list->sites[i]->flags & WAKE_FLAG_PRINT))
            chosen.sites[chosen.count++] = list->sites[i];
    say(stdout, "kernel");
    print_modules(&chosen);
    free(chosen.sites);
}

static enum status find_targets(struct targets *targets, bool with_kernel)
{
    enum status status = targets_add_folder(targets, true);
    if (status == STATUS_DONE && with_kernel)
        status = targets_add(targets, "kernel");
    targets_drop_ended_parts(targets);
    if (status == STATUS_DONE && !targets->count)
        return report(STATUS_NO_MATCH, "none of your running programs has a trace; MTL_LOG takes "
                                       "a severity list at start");
    return status;
}

static enum status print_settings(void)
{
    SCOPED_TARGETS targets = {0};
    enum status status = find_targets(&targets, kernel_is_writable());
    for (size_t i = 0; i < targets.count && status == STATUS_DONE; i++) {
        struct target *target = targets.items[i];
        struct site_list list;
        status = target_sites(target, &list);
        if (target_has_kernel_sites(target)) {
            print_kernel_modules(&list);
        } else {
            say(stdout, "%s[%" PRIu32 "]", target->program.name, target->program.pid);
            print_modules(&list);
        }
    }
    return targets_status(&targets, status);
}

static void add_severity(struct wake_buffer *text, const char *module, const char *level,
                         const char *details)
{
    const char *parts[] = {text->length ? " " : "", module, "_", level, details};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        wake_buffer_add_text(text, parts[i]);
}

/* Writes the list again with the module in each word, which is how the rules are remembered. */
static enum status qualify(struct wake_buffer *text, const char *module, const char *list)
{
    WAKE_SCOPED_RULES parsed = {0};
    struct wake_rule_error error;
    if (!*module || strpbrk(module, " \t\r\n\v\f;:='\"#"))
        return report(STATUS_REFUSED, "'%s' is no module's name; the form is: logset MODULE LIST",
                      module);
    if (wake_rules_parse(&parsed, list, strlen(list), WAKE_ORIGIN_MTL_LOG, &error) < 0)
        return report_bad_rule(NULL, list, strlen(list), &error);
    if (parsed.output)
        return report(STATUS_REFUSED, "file:PATH is taken only from the program's own environment "
                                      "or wake_control");

    for (size_t i = 0; i < wake_rules_count(&parsed); i++) {
        const struct wake_rule *rule = wake_rules_at(&parsed, i);
        const char *word = wake_rules_string(&parsed, rule->text);
        if (rule->selector.module)
            return report(STATUS_REFUSED, "'%s' names a module of its own; leave that out", word);
        if (rule->selector.options & WAKE_OPTION_IMPLIED)
            continue;
        if (rule->selector.levels)
            add_severity(text, module, word, "");
        else
            for (unsigned level = WAKE_LEVEL_ERROR; level <= WAKE_LEVEL_TRACE; level++)
                add_severity(text, module, wake_level_name(level), ":all");
    }
    return text->length ? STATUS_DONE
                        : report(STATUS_REFUSED, "logset needs a LIST such as 'debug:all trace:12' "
                                                 "after the module, or the one word 'print'");
}

static bool can_switch_in_kernel(const char *module)
{
    if (!kernel_has_module(module))
        return false;
    if (kernel_is_writable())
        return true;
    report(STATUS_DONE, "note: the kernel has a module %s, which only root can switch", module);
    return false;
}

static enum status set_module(const struct arguments *arguments)
{
    const char *module = arguments->operands[0];
    WAKE_SCOPED_BUFFER list = {0};
    WAKE_SCOPED_BUFFER text = {0};
    join_operands(&list, arguments, 1);
    enum status status = qualify(&text, module, wake_buffer_text(&list));
    if (status != STATUS_DONE)
        return status;

    WAKE_SCOPED_RULES batch = {0};
    struct wake_rule_error error;
    const char *rules = wake_buffer_text(&text);
    if (wake_rules_parse(&batch, rules, text.length, WAKE_ORIGIN_COMMAND, &error) < 0)
        return report_bad_rule(NULL, rules, text.length, &error);

    SCOPED_TARGETS targets = {0};
    char notice[256];
    snprintf(notice, sizeof notice, "logset: %.240s", rules);
    const struct switching switching = {.change = {&batch, notice},
                                        .pending = option_given(arguments, "pending")};
    status = find_targets(&targets, can_switch_in_kernel(module));
    return status == STATUS_DONE ? switch_targets(&targets, &switching) : status;
}

static int run(const struct arguments *arguments)
{
    bool prints = arguments->count == 1 && strcmp(arguments->operands[0], "print") == 0;
    return (int)(prints ? print_settings() : set_module(arguments));
}

const struct command logset_command = {
    .name = "logset",
    .operands = "MODULE LIST | print",
    .summary = "give a module a severity list, in every running program and the kernel",
    .details = "LIST has words of the form LEVEL:DETAILS. For each level that you name, exactly\n"
               "those details print. DETAILS is some digits from 1 to 9, or all, or empty for\n"
               "none. Other levels do not change. The LIST 'all' prints every level and detail.\n"
               "\n"
               "The list goes to all of your running programs, which also keep it for code that\n"
               "they load later, and to the kernel if that has the module and you may switch it.\n"
               "If none of them has the module, nothing changes and the exit status is 1.\n"
               "\n"
               "'logset print' shows what prints now, as a list for each module of each program.\n"
               "A link to wakelog that is named logset does the same as this command.\n"
               "\n"
               "Examples:\n"
               "  wakelog logset VIPKL error:1234 debug:all trace:12\n"
               "  logset VIPKL trace:\n"
               "  logset print\n",
    .options =
        (const struct command_option[]){
            {"pending", 0, NULL, "accept a module that no program has loaded yet"},
            {0},
        },
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .takes_rules = true,
    .run = run,
};
