#include "lib/runtime/start/settings.h"

#include <stdlib.h>

#include "lib/arch/arch.h"
#include "lib/base/size.h"
#include "lib/format/folder.h"
#include "lib/os/clock.h"
#include "lib/os/process.h"
#include "lib/os/sandbox.h"
#include "lib/printf/libc_format.h"
#include "lib/rules/apply_rules.h"
#include "lib/runtime/print/output.h"

#define FOLDER_SIZE_MAX (UINT64_C(1) << 60)
#define POOL_SIZE_DEFAULT (UINT64_C(8) << 20)

const char *wake_setting(const char *name)
{
    const char *value = wake_process_is_set_id() ? NULL : wake_environment(name);
    return value && *value ? value : NULL;
}

uint64_t wake_pool_size_setting(void)
{
    const char *text = wake_setting("WAKELOG_SIZE");
    uint64_t size = 0;
    if (text && wake_parse_size(text, WAKE_POOL_SIZE_MAX, &size))
        return size;
    if (text)
        wake_warn("WAKELOG_SIZE: '", text,
                  "' is not a size such as 512K or 64M, up to 256G; using 8M", NULL);
    return POOL_SIZE_DEFAULT;
}

uint64_t wake_folder_size_setting(void)
{
    const char *text = wake_setting("WAKELOG_DIR_SIZE");
    uint64_t size = 0;
    /* The count takes 0 for a size that nobody has given yet. */
    if (text && wake_parse_size(text, FOLDER_SIZE_MAX, &size))
        return size ? size : 1;
    if (text)
        wake_warn("WAKELOG_DIR_SIZE: '", text, "' is not a size such as 512K or 1G; using 32M",
                  NULL);
    return WAKE_FOLDER_SIZE_DEFAULT;
}

enum wake_counter_kind wake_counter_setting(void)
{
    const char *text = wake_setting("WAKELOG_CLOCK");
    if (text && strcmp(text, "monotonic") == 0)
        return WAKE_COUNTER_MONOTONIC;
    if (text && strcmp(text, "cycles") == 0)
        return WAKE_HAS_CYCLES ? WAKE_COUNTER_CYCLES : WAKE_COUNTER_MONOTONIC;
    if (text)
        wake_warn("WAKELOG_CLOCK: '", text, "' is neither 'cycles' nor 'monotonic'; ignored", NULL);
    return wake_system_trusts_cycles() ? WAKE_COUNTER_CYCLES : WAKE_COUNTER_MONOTONIC;
}

/* Whether `text` is `word`, which is in lower case, in either case. */
static bool setting_is(const char *text, const char *word)
{
    while (*word && (*text == *word || (*word >= 'a' && *text == *word - 'a' + 'A')))
        text++, word++;
    return !*text && !*word;
}

/* 1 for on, 0 for off, and -1 if it is unset. Any other word gives a warning, and -1. */
static int switch_setting(const char *name, const char *consequence)
{
    static const char *const words[][2] = {
        {"0", "1"},        {"off", "on"},           {"no", "yes"},         {"n", "y"},
        {"false", "true"}, {"disabled", "enabled"}, {"disable", "enable"}, {"never", "always"}};
    const char *text = wake_setting(name);
    for (size_t i = 0; text && i < sizeof words / sizeof *words; i++)
        if (setting_is(text, words[i][0]) || setting_is(text, words[i][1]))
            return setting_is(text, words[i][1]);
    if (text)
        wake_warn(name, ": '", text, "' is neither 'on' nor 'off'; ", consequence, NULL);
    return -1;
}

bool wake_crash_setting(void)
{
    return switch_setting("WAKELOG_CRASH", "crashes are not caught") > 0;
}

void wake_apply_sandbox_setting(void)
{
    int is_strict = switch_setting("WAKELOG_SANDBOX", "ignored");
    if (is_strict >= 0)
        wake_sandbox_declare(is_strict);
}

int wake_parse_setting(struct wake_rules *rules, const char *text, enum wake_origin origin,
                       struct wake_rule_error *error)
{
    WAKE_SCOPED_BUFFER file = {0};
    if (*text != '@' || origin == WAKE_ORIGIN_MTL_LOG)
        return wake_rules_parse(rules, text, strlen(text), origin, error);
    int result = wake_rules_read_file(&file, text + 1, error);
    return result < 0
               ? result
               : wake_rules_parse(rules, wake_buffer_text(&file), file.length, origin, error);
}

void wake_warn_failure(const char *what, const char *path, int error)
{
    char array[64];
    WAKE_SCOPED_BUFFER reason = WAKE_BUFFER_IN(array);
    wake_add_error(&reason, -error, &(struct wake_format_spec){.precision = WAKE_ABSENT});
    wake_warn(what, " '", path, "': ", wake_buffer_text(&reason), NULL);
}

static void apply_file_rule(struct wake_runtime *runtime, const char *where)
{
    struct wake_output_change change = {0};
    int result = wake_output_prepare(runtime, where, &change);
    if (result < 0)
        wake_warn_failure("cannot print to", where, result);
    wake_output_commit(runtime, &change);
}

static void apply_print_setting(struct wake_runtime *runtime, const char *name,
                                wake_output_chooser *choose)
{
    WAKE_SCOPED_BUFFER complaint = {0};
    const char *text = wake_setting(name);
    if (text && choose(runtime, text, &complaint) < 0)
        wake_warn(name, " is ignored: ", wake_buffer_text(&complaint), NULL);
}

static void apply_rules_setting(struct wake_runtime *runtime, const char *name,
                                enum wake_origin origin)
{
    WAKE_SCOPED_RULES rules = {0};
    struct wake_rule_error error;
    const char *text = wake_setting(name);
    if (!text)
        return;
    if (wake_parse_setting(&rules, text, origin, &error) < 0) {
        wake_warn(name, " is ignored: ", error.message, NULL);
        return;
    }
    if (wake_apply_rules(&runtime->image, &rules, &runtime->rules) < 0)
        wake_warn(name, " is ignored: there is no room for its rules", NULL);
    if (rules.output)
        apply_file_rule(runtime, wake_rules_string(&rules, rules.output));
}

void wake_apply_settings(struct wake_runtime *runtime)
{
    apply_print_setting(runtime, "WAKELOG_OUTPUT", wake_output_choose);
    apply_print_setting(runtime, "WAKELOG_FORMAT", wake_output_choose_format);
    apply_rules_setting(runtime, "MTL_LOG", WAKE_ORIGIN_MTL_LOG);
    apply_rules_setting(runtime, "WAKELOG", WAKE_ORIGIN_WAKELOG);
}
