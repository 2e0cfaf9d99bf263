#include <unistd.h>

#include "tool/cli/command.h"
#include "tool/cli/selector.h"
#include "tool/explain/conditions.h"
#include "tool/explain/no_match.h"
#include "tool/export/json.h"
#include "tool/model/control_line.h"
#include "tool/model/site_table.h"
#include "tool/targets/resolve.h"

struct list_output {
    struct wake_rules selector;
    struct wake_rules remembered; /* by the target that is being listed */
    struct site_table seen;       /* only where several targets are listed */
    bool json, joins;
    size_t shown;
};

static void list_output_free(struct list_output *output)
{
    wake_rules_free(&output->selector);
    wake_rules_free(&output->remembered);
    site_table_free(&output->seen);
}

static void add_json_conditions(struct wake_buffer *out, const struct wake_rules *rules,
                                const struct wake_site_info *site)
{
    WAKE_SCOPED_BUFFER lines = {0};
    add_site_conditions(&lines, rules, site);
    if (!*wake_buffer_text(&lines))
        return;
    wake_json_add_key(out, "conditions");
    char *rest = lines.data, lead = '[';
    for (const char *one; (one = strsep(&rest, "\n")) && *one; lead = ',') {
        wake_buffer_add_char(out, lead);
        wake_json_add_text(out, one);
    }
    wake_buffer_add_char(out, ']');
}

static void print_json(const struct site *site, const struct wake_rules *rules)
{
    const struct wake_site_info *info = &site->info;
    char room[1024], flags[WAKE_FLAGS_TEXT_MAX];
    WAKE_SCOPED_BUFFER line = WAKE_BUFFER_IN(room);
    wake_buffer_add_char(&line, '{');
    wake_json_add_text_member(&line, "file", info->file);
    wake_json_add_number_member(&line, "line", info->line);
    wake_json_add_text_member(&line, "func", info->func);
    if (info->full_func)
        wake_json_add_text_member(&line, "full_func", info->full_func);
    wake_json_add_text_member(&line, "module", info->module);
    wake_json_add_text_member(&line, "level", wake_level_name(info->level));
    wake_json_add_number_member(&line, "detail", info->detail);
    wake_json_add_key(&line, "class");
    if (*info->class_name)
        wake_json_add_text(&line, info->class_name);
    else
        wake_buffer_add_text(&line, "null");
    wake_json_add_text_member(&line, "flags", wake_flags_text(site->flags, flags));
    wake_json_add_text_member(&line, "format", info->format);
    if (site->is_conditional)
        add_json_conditions(&line, rules, info);
    wake_buffer_add_char(&line, '}');
    puts(wake_buffer_text(&line));
}

/* Several programs of one name list a site once, with the flags that it has in the first. */
static bool is_new(struct list_output *output, const struct site *site)
{
    size_t known = output->seen.sites.count;
    site_table_intern(&output->seen, &site->info, "");
    return output->seen.sites.count > known;
}

static void print_sites(struct list_output *output, const struct site_list *list)
{
    bool selects = wake_rules_count(&output->selector) > 0;
    for (size_t i = 0; i < list->count && !ferror(stdout); i++) {
        const struct site *site = list->sites[i];
        if ((selects && !wake_rules_match(&output->selector, &site->info)) ||
            (output->joins && !is_new(output, site)))
            continue;
        if (output->shown++ == 0 && !output->json && isatty(STDOUT_FILENO))
            puts(CONTROL_HEADER);
        if (output->json)
            print_json(site, &output->remembered);
        else if (site->is_conditional)
            print_conditional_line(&site->info, site->flags, &output->remembered);
        else
            print_list_line(&site->info, site->flags);
    }
}

static enum status list_targets(struct list_output *output, const struct targets *targets,
                                const char *word)
{
    struct fix_context fix = {0};
    output->joins = targets->count > 1;
    for (size_t i = 0; i < targets->count; i++) {
        enum status status = fix_context_start(&fix, stderr, targets->items[i], word);
        if (status != STATUS_DONE)
            return status;
        if (fix.target->kind->rules)
            fix.target->kind->rules(fix.target, &output->remembered);
        print_sites(output, &fix.sites);
    }
    enum status status = targets_status(targets, STATUS_DONE);
    if (output->shown || status != STATUS_DONE || !fix.target)
        return status;
    if (!wake_rules_count(&output->selector))
        return report(STATUS_NO_MATCH, "%s has no sites", fix.target->path);
    report(STATUS_NO_MATCH, "no site matched");
    explain_no_match(&fix, &output->selector);
    return STATUS_NO_MATCH;
}

static int run(const struct arguments *arguments)
{
    __attribute__((cleanup(list_output_free))) struct list_output output = {
        .json = option_given(arguments, "json")};
    SCOPED_TARGETS targets = {0};
    const char *selector = option_value(arguments, "match"), *word = arguments->operands[0];
    enum status status = selector ? selector_parse(selector, &output.selector) : STATUS_DONE;
    if (status == STATUS_DONE)
        status = targets_add(&targets, word);
    targets_drop_ended_parts(&targets);
    return (int)(status == STATUS_DONE ? list_targets(&output, &targets, word) : status);
}

const struct command list_command = {
    .name = "list",
    .operands = "[TARGET]",
    .summary = "list sites and their flags",
    .details = "Each site is one line in the format of the kernel's control file:\n"
               "\n"
               "  FILE:LINE [MODULE]FUNCTION =FLAGS \"FORMAT\" class:NAME\n"
               "\n"
               "Conditions follow in a comment, as in '# if conn==813 +r', and in JSON under the\n"
               "key conditions. FLAGS are then those of a call that meets no condition.\n"
               "\n"
               "With no TARGET it lists the newest trace. An executable or a library gives its\n"
               "own sites, with their default flags. If several running programs have the name,\n"
               "each site is listed once, with its flags in the oldest program. Give a pid to\n"
               "see the flags in another.\n"
               "\n"
               "A SELECTOR is a rule without its flags; 'wakelog set --help' lists its words.\n"
               "The JSON objects have file, line, func, module, level, detail, class (null for\n"
               "none), flags and format. The exit status is 1 if there is no site to list.\n"
               "\n"
               "Examples:\n"
               "  wakelog list app --match 'module net level debug'\n"
               "  wakelog list ./libplugin.so --json\n",
    .options =
        (const struct command_option[]){
            {"match", 'm', "SELECTOR", "only the sites that it selects"},
            {"json", 0, NULL, "one JSON object for each site"},
            {0},
        },
    .max_operands = 1,
    .run = run,
};
