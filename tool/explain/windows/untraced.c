/* Windows does not show a process's environment, so this can name the causes but not choose one. */
#include "tool/explain/untraced.h"

#include <inttypes.h>

#include "tool/explain/fix_commands.h"
#include "tool/system/proc.h"
#include "tool/system/process.h"
#include "tool/targets/resolve.h"

struct untraced_search {
    const char *name;
    uint32_t pid;
    char executable[PATH_MAX];
};

static bool runs_named_program(void *context, uint32_t pid)
{
    struct untraced_search *search = context;
    search->pid = pid;
    if (!proc_executable(pid, search->executable))
        return false;
    const char *file = wake_base_name(search->executable);
    size_t length = strlen(search->name);
    return strncasecmp(file, search->name, length) == 0 &&
           (!file[length] || strcasecmp(file + length, ".exe") == 0);
}

static bool find_process(struct untraced_search *search, const char *word)
{
    struct target_word meant = target_word_read(word);
    search->name = meant.text;
    search->pid = meant.pid;
    if (meant.form == WORD_PID)
        return proc_executable(search->pid, search->executable);
    return (meant.form == WORD_NAME || meant.form == WORD_NAME_OR_FILE) &&
           proc_find(runs_named_program, search);
}

bool explain_untraced_process(const char *word, const struct wake_rules *selector)
{
    struct untraced_search process;
    if (!find_process(&process, word))
        return false;
    if (process_maps_named_trace(process.pid)) {
        say(stdout, "Traced elsewhere: the trace of %s is in another folder.", process.executable);
        say(stdout, "  Its pid finds it there:");
        say(stdout, "    wakelog list %" PRIu32, process.pid);
        return true;
    }
    WAKE_SCOPED_BUFFER rules = {0};
    add_selection(&rules, selector, "+p");
    say(stdout, "No trace: %s has no sites, has only passive ones, or runs with WAKELOG_SIZE=0.",
        process.executable);
    say(stdout, "  If it has sites, this start gives it a trace, or says on stderr why it cannot:");
    suggest_restart(stdout, process.executable, "WAKELOG_SIZE=8M", &rules);
    return true;
}
