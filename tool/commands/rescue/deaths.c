#include "tool/commands/rescue/deaths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "lib/base/size.h"
#include "lib/format/folder.h"
#include "tool/sources/trace/trace.h"
#include "tool/system/private_file.h"
#include "tool/targets/runs.h"

enum { REMNANT_BYTES = 128 << 10 };

enum status rescue_room(uint64_t *room)
{
    const char *text = getenv("WAKELOG_DIR_SIZE");
    *room = WAKE_FOLDER_SIZE_DEFAULT;
    if (text && *text && !wake_parse_size(text, INT64_MAX, room))
        return report(STATUS_REFUSED, "WAKELOG_DIR_SIZE: '%s' is not a size such as 512K or 1G",
                      text);
    return STATUS_DONE;
}

static void add_trace(struct targets *traces, const char *path)
{
    size_t first = traces->count;
    if (target_kind_of_file(path) == &trace_kind && targets_add_file(traces, path) == STATUS_DONE)
        targets_join_runs(traces, first);
}

void rescue_add_descriptor(struct targets *traces, int fd)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    add_trace(traces, path);
}

void rescue_add_own_folder(struct targets *traces)
{
    SCOPED_TRACE_FOLDER folder = {0};
    struct stat file;
    trace_folder_read_open(&folder, wake_folder_open(folder.path, false));
    for (size_t i = 0; i < folder.count; i++)
        if (lstat(folder.traces[i].path, &file) == 0 && S_ISREG(file.st_mode) &&
            file.st_uid == geteuid())
            add_trace(traces, folder.traces[i].path);
}

static bool tells_of_death(struct target *trace)
{
    return trace_extra(trace)->crashed_processes ||
           (!trace->is_side_trace &&
            (trace->program.state == STATE_DIED || trace->program.main_died));
}

static bool is_of_a_death(const struct targets *traces, struct target *trace)
{
    if (trace->program.state != STATE_DIED && trace->program.state != STATE_EXITED)
        return false;
    for (size_t i = 0; i < traces->count; i++) {
        struct target *other = traces->items[i];
        if ((other == trace ||
             (trace->program.run_id && other->program.run_id == trace->program.run_id)) &&
            tells_of_death(other))
            return true;
    }
    return false;
}

bool has_deaths(const struct targets *traces)
{
    for (size_t i = 0; i < traces->count; i++)
        if (is_of_a_death(traces, traces->items[i]))
            return true;
    return false;
}

static enum status copy_as(struct target *trace, const char *name, uint64_t whole_up_to,
                           uint64_t thin_to)
{
    struct private_draft draft;
    int error = private_draft_begin(&draft, name) == 0 ? 0 : errno;
    if (!error) {
        error = trace_copy(trace, draft.fd, whole_up_to, thin_to);
        if (!error && private_draft_publish(&draft) != 0)
            error = errno;
        private_draft_end(&draft);
    }
    return error ? report(STATUS_REFUSED, "cannot rescue %s: %s", name, private_file_error(error))
                 : STATUS_DONE;
}

static uint64_t room_of(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0 ? (uint64_t)file.st_blocks * 512 : 0;
}

static void thin_file(const char *path)
{
    SCOPED_TARGETS opened = {0};
    if (room_of(path) > UINT64_C(4) * REMNANT_BYTES)
        add_trace(&opened, path);
    if (opened.count)
        copy_as(opened.items[0], path, 0, REMNANT_BYTES);
}

/* The oldest are thinned first, and only then deleted. The newest run is the last to be touched. */
static void keep_within(uint64_t room)
{
    SCOPED_TRACE_FOLDER folder = {.path = "."};
    struct listed_run newest = {0};
    uint64_t bytes = 0;
    trace_folder_read_open(&folder, open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!trace_folder_older_run(&folder, &newest))
        return;
    for (size_t i = 0; i < folder.count; i++)
        bytes += folder.traces[i].has_magic ? room_of(folder.traces[i].path) : 0;
    size_t older = folder.count - newest.count, bounds[] = {0, older, folder.count};
    for (size_t step = 0; step < 4; step++) {
        for (size_t i = bounds[step / 2]; i < bounds[step / 2 + 1] && bytes > room; i++) {
            const char *path = folder.traces[i].path;
            if (!folder.traces[i].has_magic || (step == 3 && i == older))
                continue;
            bytes -= room_of(path);
            if (step % 2)
                unlink(path);
            else
                thin_file(path);
            bytes += room_of(path);
        }
    }
}

enum status rescue_deaths(const struct targets *traces, uint64_t room)
{
    enum status status = STATUS_DONE;
    int lock = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(lock, LOCK_EX);
    for (size_t i = 0; i < traces->count; i++) {
        struct target *trace = traces->items[i];
        char name[WAKE_TRACE_NAME_MAX];
        wake_trace_name(name, trace_identity(trace));
        if (!is_of_a_death(traces, trace) || trace_claims_too_much(trace) ||
            access(name, F_OK) == 0)
            continue;
        if (copy_as(trace, name, room / 2, room / 8) != STATUS_DONE)
            status = STATUS_REFUSED;
        keep_within(room);
    }
    close(lock);
    return status;
}
