#include "tool/cli/selector.h"
#include "tool/cli/switching.h"
#include "tool/commands/set/size.h"

/* The options only write the words `for`, `limit` and `reset` into the rules. */
static enum status add_option_words(const struct arguments *arguments, struct wake_rules *batch)
{
    static const char *const words[] = {"for", "limit"};
    bool needs_rules = !option_given(arguments, "reset");
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        struct wake_rule_error error;
        const char *value = option_value(arguments, words[i]);
        if (value && !wake_rules_add_term(batch, words[i], value, &error))
            return report(STATUS_REFUSED, "--%s: %s", words[i], error.message);
        needs_rules |= value != NULL;
    }
    if (arguments->count == 1 && needs_rules)
        return report(STATUS_REFUSED, "set needs RULES after the target, such as 'file port.c +p'");
    batch->reset |= option_given(arguments, "reset");
    return STATUS_DONE;
}

static enum status read_batch(const char *typed, struct wake_rules *batch)
{
    WAKE_SCOPED_BUFFER text = {0};
    struct wake_rule_error error;
    const char *file = *typed == '@' ? typed + 1 : NULL;
    if (!file)
        wake_buffer_add_text(&text, typed);
    else if (wake_rules_read_file(&text, strcmp(file, "-") == 0 ? "/dev/stdin" : file, &error) < 0)
        return report(STATUS_REFUSED, "%s", error.message);
    const char *rules = wake_buffer_text(&text);
    if (wake_rules_parse(batch, rules, text.length, WAKE_ORIGIN_COMMAND, &error) < 0)
        return report_bad_rule(file, rules, text.length, &error);
    return STATUS_DONE;
}

/* For the trace. The rules of a file follow its name, which alone would say too little. */
static void write_notice(struct wake_buffer *notice, const char *typed,
                         const struct wake_rules *batch, const struct arguments *arguments)
{
    const char *previous = "";
    wake_buffer_add_text(notice, *typed ? "set: " : "set:");
    wake_buffer_add_text(notice, typed);
    for (size_t i = 0; i < wake_rules_count(batch) && *typed == '@'; i++) {
        const char *text = wake_rules_string(batch, wake_rules_at(batch, i)->text);
        if (strcmp(text, previous) != 0) {
            wake_buffer_add_text(notice, i ? "; " : ": ");
            wake_buffer_add_text(notice, text);
        }
        previous = text;
    }
    static const char *const shown[] = {"reset", "for", "limit"};
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++) {
        const char *value = option_value(arguments, shown[i]);
        if (!value)
            continue;
        wake_buffer_add_text(notice, " --");
        wake_buffer_add_text(notice, shown[i]);
        wake_buffer_add_text(notice, *value ? " " : "");
        wake_buffer_add_text(notice, value);
    }
}

static int set_rules(const struct arguments *arguments)
{
    WAKE_SCOPED_BUFFER text = {0};
    WAKE_SCOPED_RULES batch = {0};
    SCOPED_TARGETS targets = {0};
    /* As a rule, "-" would remove no flags, and leave the piped rules unread. */
    if (arguments->count == 2 && strcmp(arguments->operands[1], "-") == 0)
        wake_buffer_add_char(&text, '@');
    join_operands(&text, arguments, 1);
    enum status status = read_batch(wake_buffer_text(&text), &batch);
    if (status == STATUS_DONE)
        status = add_option_words(arguments, &batch);
    if (status == STATUS_DONE)
        status = targets_add(&targets, arguments->operands[0]);
    targets_drop_ended_parts(&targets);
    if (status != STATUS_DONE)
        return (int)status;

    WAKE_SCOPED_BUFFER notice = {0};
    write_notice(&notice, wake_buffer_text(&text), &batch, arguments);
    const struct switching switching = {
        .change = {&batch, wake_buffer_text(&notice)},
        .typed = arguments->operands[0],
        .dry_run = option_given(arguments, "dry-run"),
        .pending = option_given(arguments, "pending"),
    };
    return (int)switch_targets(&targets, &switching);
}

static int run(const struct arguments *arguments)
{
    return option_given(arguments, "size") ? set_size(arguments, set_rules) : set_rules(arguments);
}

const struct command set_command = {
    .name = "set",
    .operands = "TARGET RULES",
    .summary = "switch sites in a running program or the kernel",
    .details = "The rules are in force when the command returns, and are remembered for code\n"
               "that is loaded later. If one rule is bad, or no site matches, nothing changes.\n"
               "A name means every running program of that name. RULES may be @FILE, of at most\n"
               "1 MiB, or - for standard input. Separate rules with ; or a newline. Later ones\n"
               "win, and # starts a comment.\n"
               "\n"
               "A rule is selectors, all of which must hold, and then flags:\n"
               "\n"
               "  file NAME        a name, a path or its end; also NAME:LINES and NAME:FUNC\n"
               "  func NAME        file, func and module take the wildcards * and ?\n"
               "  module NAME\n"
               "  line 358         or a range: 300-400, 300-, -400\n"
               "  format TEXT      the format holds TEXT; ^TEXT at its start\n"
               "  class NAME\n"
               "  level debug      error, warn, info, debug, trace, or a range: error-info\n"
               "  detail 134       detail 1, 3 or 4\n"
               "  mask 0x9         class bits; bit 0 is every error site\n"
               "  if conn==813     only calls with that tag; also arg1>5, any==UP, thread==db-*,\n"
               "                   pid and tid, with ==, !=, <, <=, >, >= or &\n"
               "\n"
               "  +FLAGS  -FLAGS  =FLAGS   add, remove, or set exactly these\n"
               "  p   print at once, and record     r   record     _   none\n"
               "  t m f s l   prefix with thread, module, function, source file, line\n"
               "\n"
               "Short forms change p alone:\n"
               "\n"
               "  debug                       print this level and the more severe, no others\n"
               "  net=debug,disk=off          the same for modules\n"
               "  error:12 debug:all trace:   of each level, print exactly these details\n"
               "  net_trace:12                the same for one module\n"
               "  all                         print everything\n"
               "\n"
               "Any rule may also have the words 'for 30s', 'limit 10/s' and 'reset'. The\n"
               "options add those words for you. Each site has its own limit, which lasts until\n"
               "a later rule sets or clears that site's p or r.\n"
               "\n"
               "Examples:\n"
               "  wakelog set app 'file port.c line 358 +p'\n"
               "  wakelog set 4711 'module net +p' --for 30s --limit 10/s\n"
               "  wakelog set app 'level trace if conn==813 +r'\n"
               "  wakelog set app -p\n"
               "  wakelog set app --reset\n",
    .options =
        (const struct command_option[]){
            {"pending", 0, NULL, "accept rules that match nothing yet, for code that loads later"},
            {"reset", 0, NULL, "return to the state at start, then apply RULES if there are any"},
            {"dry-run", 'n', NULL,
             "change nothing; list the sites that would change, as they would be"},
            {"for", 0, "TIME", "undo these rules after a time such as 500ms, 30s, 5m or 2h"},
            {"limit", 0, "RATE", "hold back and count calls beyond a rate such as 10/s or 5/10s"},
            {"size", 0, "SIZE",
             "give the program a larger trace, such as 256M; RULES may be left out"},
            {0},
        },
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .takes_rules = true,
    .run = run,
};
