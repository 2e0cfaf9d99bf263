#include "tool/explain/untraced.h"

#include <elf.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "tool/explain/fix_commands.h"
#include "tool/system/proc.h"
#include "tool/system/proc_maps.h"
#include "tool/system/process.h"
#include "tool/targets/resolve.h"

struct process {
    uint32_t pid;
    char executable[PATH_MAX];
};

static bool binary_has_sites(const char *path)
{
    SCOPED_TARGETS binary = {0};
    struct site_list list;
    return access(path, R_OK) == 0 && targets_add(&binary, path) == STATUS_DONE &&
           target_sites(binary.items[0], &list) == STATUS_DONE &&
           (list.count || list.removed_count);
}

struct site_search {
    uint32_t pid;
    bool found;
};

static void search_mapping(void *context, const struct maps_line *line)
{
    struct site_search *search = context;
    char name[PATH_MAX], path[PATH_MAX];
    if (search->found || *line->path != '/' || strcmp(line->access, "r-xp") != 0)
        return;
    snprintf(name, sizeof name, "root%.4000s", line->path);
    search->found = binary_has_sites(proc_path(search->pid, name, path));
}

static bool has_sites(const struct process *process)
{
    char path[PATH_MAX];
    struct site_search search = {process->pid,
                                 binary_has_sites(proc_path(process->pid, "exe", path))};
    proc_maps_each(process->pid, search_mapping, &search);
    return search.found;
}

/* Whether an entry of its first environment passes `test`. */
static bool has_variable(const struct process *process, bool (*test)(const char *variable))
{
    char path[PATH_MAX], *variable = NULL;
    size_t capacity = 0;
    bool found = false;
    FILE *file = fopen(proc_path(process->pid, "environ", path), "re");
    if (!file)
        return false;
    while (!found && getdelim(&variable, &capacity, '\0', file) > 0)
        found = test(variable);
    free(variable);
    fclose(file);
    return found;
}

static bool asks_for_no_file(const char *variable)
{
    static const char name[] = "WAKELOG_SIZE=0";
    return strncmp(variable, name, strlen(name)) == 0 && !strpbrk(variable, "123456789");
}

static bool gives_rules(const char *variable)
{
    return variable == strstr(variable, "WAKELOG=");
}

static bool is_32_bit(const struct process *process)
{
    char path[PATH_MAX], ident[EI_NIDENT];
    FILE *file = fopen(proc_path(process->pid, "exe", path), "re");
    if (!file)
        return false;
    bool is_narrow = fread(ident, sizeof ident, 1, file) == 1 && ident[EI_CLASS] == ELFCLASS32;
    fclose(file);
    return is_narrow;
}

/* The library asks the same of the kernel: a file's mode alone does not decide it. */
static bool ignores_environment(const struct process *process)
{
    char path[PATH_MAX];
    FILE *file = fopen(proc_path(process->pid, "auxv", path), "re");
    if (!file)
        return false;
    bool is_secure = false;
    if (is_32_bit(process))
        for (Elf32_auxv_t entry; fread(&entry, sizeof entry, 1, file) == 1;)
            is_secure |= entry.a_type == AT_SECURE && entry.a_un.a_val;
    else
        for (Elf64_auxv_t entry; fread(&entry, sizeof entry, 1, file) == 1;)
            is_secure |= entry.a_type == AT_SECURE && entry.a_un.a_val;
    fclose(file);
    return is_secure;
}

static const char *describe_privilege(const struct process *process)
{
    char path[PATH_MAX];
    struct stat file;
    if (stat(proc_path(process->pid, "exe", path), &file) == 0 &&
        file.st_mode & (S_ISUID | S_ISGID))
        return "is set-id";
    if (getxattr(path, "security.capability", NULL, 0) > 0)
        return "has file capabilities";
    return "was started in the kernel's secure mode (AT_SECURE)";
}

static bool find_by_pid(struct process *process, uint32_t pid)
{
    process->pid = pid;
    return proc_read_link(pid, "exe", process->executable);
}

struct name_search {
    struct process *process;
    const char *name; /* a whole path, if `is_file` */
    bool is_file;
};

static bool runs_named_program(void *context, uint32_t pid)
{
    const struct name_search *search = context;
    const char *executable = search->process->executable;
    return find_by_pid(search->process, pid) &&
           strcmp(search->is_file ? executable : wake_base_name(executable), search->name) == 0;
}

/* Where a file has the name too, only a process that runs that file is meant. */
static bool find_by_name(struct process *process, const char *name)
{
    char file[PATH_MAX];
    bool is_file = realpath(name, file);
    return proc_find(runs_named_program,
                     &(struct name_search){process, is_file ? file : name, is_file});
}

static bool find_process(struct process *process, const char *word)
{
    struct target_word meant = target_word_read(word);
    if (meant.form == WORD_PID)
        return find_by_pid(process, meant.pid);
    return (meant.form == WORD_NAME || meant.form == WORD_NAME_OR_FILE) &&
           find_by_name(process, meant.text);
}

bool explain_untraced_process(const char *word, const struct wake_rules *selector)
{
    struct process process;
    if (!find_process(&process, word))
        return false;
    WAKE_SCOPED_BUFFER rules = {0};
    add_selection(&rules, selector, "+p");

    if (process_maps_named_trace(process.pid)) {
        say(stdout, "Traced elsewhere: the trace of %s is in another folder.", process.executable);
        say(stdout, "  Its pid finds it there:");
        say(stdout, "    wakelog list %" PRIu32, process.pid);
    } else if (!has_sites(&process)) {
        say(stdout, "No sites: neither %s nor its libraries have any.", process.executable);
        say(stdout, "  If its source uses wakelog, -DWAKE_DISABLE removed them. Rebuild with:");
        say(stdout, "    -UWAKE_DISABLE $(pkg-config --cflags --libs wakelog)");
    } else if (ignores_environment(&process)) {
        say(stdout, "No trace: %s %s, so it ignores WAKELOG.", process.executable,
            describe_privilege(&process));
        say(stdout, "  Have it call wake_start, or start a plain copy of it as a user with the "
                    "rights that it needs:");
        suggest_restart(stdout, "COPY", "", &rules);
    } else if (has_variable(&process, asks_for_no_file)) {
        say(stdout,
            "No trace: it runs with WAKELOG_SIZE=0, so it cannot be switched from outside.");
        say(stdout, "  Start it again with room for one:");
        suggest_restart(stdout, process.executable, "WAKELOG_SIZE=8M", &rules);
    } else if (has_variable(&process, gives_rules)) {
        say(stdout, "No trace: it has sites, but could not make a file, and said why on stderr.");
        say(stdout, "  Start it again with a folder that it can write to:");
        suggest_restart(stdout, process.executable, "WAKELOG_DIR=FOLDER", &rules);
    } else {
        say(stdout, "No trace: it has sites, so they were built with -DWAKE_PASSIVE, unless it "
                    "warned on stderr that it could not make a file.");
        say(stdout, "  Passive sites make a trace only when WAKELOG is set:");
        suggest_restart(stdout, process.executable, "", &rules);
    }
    return true;
}
