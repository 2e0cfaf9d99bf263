#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "lib/os/clock.h"
#include "lib/printf/escape.h"
#include "tool/cli/command.h"
#include "tool/export/json.h"
#include "tool/sources/trace/trace.h"
#include "tool/system/proc.h"
#include "tool/system/process.h"
#include "tool/targets/resolve.h"

enum { NAME_WIDTH_MAX = 24, PIDS_LISTED = 8 };

/* One row. */
struct entry {
    const struct target *target; /* the trace of its main process */
    struct target *const *traces;
    struct stat *files; /* of each trace */
    size_t count;
    enum run_state state;
    uint32_t pid;
    uint32_t *pids; /* of its live processes */
    size_t pid_count, pid_capacity;
    uint64_t start_ns, active_ns, bytes;
};

struct entry_list {
    struct entry *entries;
    size_t count;
};

static bool is_mapped(const struct entry *entry, const struct mappings *mappings)
{
    for (size_t i = 0; i < entry->count; i++)
        if (entry->traces[i]->program.state == STATE_RUNNING &&
            mappings_include(mappings, entry->traces[i]->path, &entry->files[i]))
            return true;
    return false;
}

static bool remember_process(void *context, uint32_t pid)
{
    const struct entry_list *list = context;
    SCOPED_MAPPINGS mappings = {0};
    mappings_read(&mappings, pid);
    for (size_t i = 0; mappings.count && i < list->count; i++) {
        struct entry *entry = &list->entries[i];
        if (!is_mapped(entry, &mappings) || proc_is_wakelog(pid))
            continue;
        entry->pids =
            must_grow(entry->pids, &entry->pid_capacity, entry->pid_count + 1, sizeof pid);
        entry->pids[entry->pid_count++] = pid;
    }
    return false;
}

/* A daemon that has not recorded yet is known only as the one process that is left. */
static void find_live_processes(struct entry_list *list)
{
    proc_find(remember_process, list);
    for (struct entry *entry = list->entries; entry < list->entries + list->count; entry++)
        if (entry->state == STATE_RUNNING && entry->pid_count == 1 && !proc_is_alive(entry->pid))
            entry->pid = entry->pids[0];
}

static struct entry describe_run(const struct targets *targets, size_t first)
{
    const struct target *target = targets->items[first];
    struct entry entry = {.target = target,
                          .traces = targets->items + first,
                          .count = targets_run_length(targets, first),
                          .state = targets_run_state(targets, first),
                          .pid = target->program.pid,
                          .start_ns = target->program.start_ns};
    entry.files = must_allocate(entry.count, sizeof *entry.files);
    for (size_t i = 0; i < entry.count; i++) {
        const struct program *program = &entry.traces[i]->program;
        stat(entry.traces[i]->path, &entry.files[i]);
        entry.bytes += trace_bytes_used(entry.traces[i], &entry.files[i]);
        entry.start_ns = program->start_ns < entry.start_ns ? program->start_ns : entry.start_ns;
        entry.active_ns =
            program->active_ns > entry.active_ns ? program->active_ns : entry.active_ns;
    }
    entry.active_ns = entry.active_ns > entry.start_ns ? entry.active_ns : entry.start_ns;
    return entry;
}

static void add_time_member(struct wake_buffer *out, const char *key, uint64_t ns)
{
    wake_json_add_key(out, key);
    wake_buffer_add_char(out, '"');
    wake_render_time(out, ns);
    wake_buffer_add_char(out, '"');
}

static void add_json(struct wake_buffer *out, const struct entry *entry)
{
    const struct program *program = &entry->target->program;
    wake_buffer_add_char(out, '{');
    wake_json_add_text_member(out, "path", entry->target->path);
    wake_json_add_text_member(out, "name", program->name);
    wake_json_add_number_member(out, "pid", entry->pid);
    wake_json_add_text_member(out, "state", run_state_name(entry->state));
    if (program->signal > 0)
        wake_json_add_number_member(out, "signal", (uint64_t)program->signal);
    wake_json_add_key(out, "pids");
    wake_buffer_add_char(out, '[');
    for (size_t i = 0; i < entry->pid_count; i++) {
        wake_buffer_add_text(out, i ? "," : "");
        wake_json_add_unsigned(out, entry->pids[i]);
    }
    wake_buffer_add_char(out, ']');
    wake_json_add_text_member(out, "host", program->host);
    wake_json_add_text_member(out, "executable", program->executable);
    add_time_member(out, "started", entry->start_ns);
    add_time_member(out, "active", entry->active_ns);
    wake_json_add_number_member(out, "bytes", entry->bytes);
    wake_json_add_number_member(out, "traces", entry->count);
    wake_buffer_add_text(out, "}\n");
}

static void add_cell(struct wake_buffer *out, const char *text, size_t width)
{
    size_t start = out->length;
    wake_add_escaped(out, text, strlen(text));
    while (out->length - start < width && !out->failed)
        wake_buffer_add_char(out, ' ');
}

/* Only where the main pid does not tell all. */
static void add_live_pids(struct wake_buffer *out, const struct entry *entry)
{
    if (!entry->pid_count || (entry->pid_count == 1 && *entry->pids == entry->pid))
        return;
    wake_buffer_add_text(out, "  (live:");
    for (size_t i = 0; i < entry->pid_count && i < PIDS_LISTED; i++) {
        wake_buffer_add_char(out, ' ');
        wake_json_add_unsigned(out, entry->pids[i]);
    }
    wake_buffer_add_text(out, entry->pid_count > PIDS_LISTED ? " ...)" : ")");
}

static void add_row(struct wake_buffer *out, const struct entry *entry, int name_width)
{
    const struct program *program = &entry->target->program;
    time_t second = (time_t)(entry->start_ns / WAKE_NS_PER_S);
    struct tm calendar = {0};
    char started[32] = "", text[128];
    if (gmtime_r(&second, &calendar))
        strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", &calendar);

    snprintf(text, sizeof text, "%7u  %-7s  ", entry->pid, run_state_name(entry->state));
    wake_buffer_add_text(out, text);
    add_cell(out, program->name, (size_t)name_width);
    snprintf(text, sizeof text, "  %-20s  %6.1fM  ", started, (double)entry->bytes / (1 << 20));
    wake_buffer_add_text(out, text);
    add_cell(out, entry->target->path, 0);
    add_live_pids(out, entry);
    wake_buffer_add_char(out, '\n');
}

static int name_width_for(const struct targets *targets)
{
    size_t width = strlen("NAME");
    for (size_t i = 0; i < targets->count; i++) {
        size_t length = strnlen(targets->items[i]->program.name, NAME_WIDTH_MAX);
        width = length > width ? length : width;
    }
    return (int)width;
}

static void print_traces(const struct targets *targets, bool json)
{
    struct entry *entries = must_allocate(targets->count, sizeof *entries);
    size_t count = 0;
    bool any_running = false;
    for (size_t i = 0; i < targets->count; i += entries[count++].count)
        entries[count] = describe_run(targets, i);
    for (size_t i = 0; i < targets->count; i++)
        any_running |= targets->items[i]->program.state == STATE_RUNNING;
    if (any_running)
        find_live_processes(&(struct entry_list){entries, count});

    WAKE_SCOPED_BUFFER out = {0};
    int name_width = name_width_for(targets);
    if (!json)
        printf("%7s  %-7s  %-*s  %-20s  %7s  PATH\n", "PID", "STATE", name_width, "NAME", "STARTED",
               "SIZE");
    for (size_t i = 0; i < count; i++) {
        if (json)
            add_json(&out, &entries[i]);
        else
            add_row(&out, &entries[i], name_width);
        free(entries[i].pids);
        free(entries[i].files);
    }
    fputs(wake_buffer_text(&out), stdout);
    free(entries);
}

static int run_ps(const struct arguments *arguments)
{
    SCOPED_TARGETS targets = {0};
    enum status status = targets_add_folder(&targets, option_given(arguments, "running"));
    if (status == STATUS_DONE)
        print_traces(&targets, option_given(arguments, "json"));
    return targets_status(&targets, status);
}

static const struct command_option options[] = {
    {"json", 0, NULL, "one JSON object a line"},
    {"running", 0, NULL, "only the traces of programs that still run"},
    {0},
};

const struct command ps_command = {
    .name = "ps",
    .operands = "",
    .summary = "list traces, and whether their programs run, exited or died",
    .details = "Lists the traces in WAKELOG_DIR, by default /dev/shm/wakelog-UID, or on Windows\n"
               "the folder wakelog in LOCALAPPDATA. The last is the newest, which other commands\n"
               "take when they are given no target.\n"
               "\n"
               "A program and the children it forks are one run, on one row. PID and STATE are\n"
               "those of its main process: the master and not its workers, the daemon and not\n"
               "its launcher. STATE is running, exited, died, or unknown where nothing can tell,\n"
               "as for a copy. Other live pids follow the path. SIZE is the room that the run\n"
               "takes now.\n"
               "\n"
               "--json gives path, name, pid, state, signal (where known), pids (the live ones),\n"
               "host, executable, started, active (the last sign of life), bytes and traces (the\n"
               "number of files).\n"
               "\n"
               "Having no traces is no error. The exit status is 3 if one could not be read.\n"
               "\n"
               "Examples:\n"
               "  wakelog ps\n"
               "  wakelog ps --json | jq -r 'select(.state == \"died\").path'\n",
    .options = options,
    .run = run_ps,
};
