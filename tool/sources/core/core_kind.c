/* A core file: the trace that lies inside it, ended as the core says. */
#include "tool/sources/core/core.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/os/clock.h"
#include "tool/sources/kernel/vmcore.h"
#include "tool/sources/trace/trace.h"
#include "tool/unwind/fault.h"

struct core {
    struct target target;
    char *path;
    struct byte_cursor file;
    uint64_t written_ns;
    struct dump dump;
    struct target *trace; /* NULL if it holds none */
    char ending[FAULT_TEXT_SIZE + 64];
    uint64_t last_ns;
    bool gave_end;
};

static struct core *core_of(struct target *target)
{
    return (struct core *)target;
}

const struct dump *core_dump(const struct target *target)
{
    return &((const struct core *)target)->dump;
}

bool core_has_trace(const struct target *target)
{
    return ((const struct core *)target)->trace != NULL;
}

static bool core_recognise(const unsigned char *head, size_t length)
{
    if (vmcore_recognise(head, length))
        return false;
    struct byte_cursor bytes = {.next = head, .left = length};
    return dump_has_magic(bytes);
}

static void core_close(struct target *target)
{
    struct core *core = core_of(target);
    if (core->trace)
        core->trace->kind->close(core->trace);
    snapshot_free(&core->dump.snapshot);
    if (core->file.left)
        munmap((void *)core->file.next, core->file.left);
    joined_trace_free(&core->dump.trace);
    free(core->path);
    free(core);
}

static enum status map_file(struct core *core, int fd)
{
    struct stat status;
    void *bytes = fstat(fd, &status) == 0
                      ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0)
                      : MAP_FAILED;
    if (bytes == MAP_FAILED)
        return report(STATUS_REFUSED, "%s: %s", core->path, strerror(errno));
    core->file = (struct byte_cursor){.next = bytes, .left = (size_t)status.st_size};
    core->written_ns =
        (uint64_t)status.st_mtim.tv_sec * WAKE_NS_PER_S + (uint64_t)status.st_mtim.tv_nsec;
    return STATUS_DONE;
}

static void report_cut(struct core *core)
{
    const struct dump *dump = &core->dump;
    const char *loss = "its trace is whole";
    if (dump->trace.bytes.left == 0)
        loss = "no trace is in what is left";
    else if (dump->trace.is_cut)
        loss = "the cut goes through its trace, so the last records may be missing";

    if (dump->whole_size > core->file.left)
        report_damage(&core->target, "the core is cut short at byte %zu of %" PRIu64 "; %s",
                      core->file.left, dump->whole_size, loss);
    else if (dump->bad_notes)
        report_damage(&core->target, "the core's notes are malformed, so threads may be missing");
}

static void open_trace(struct core *core)
{
    struct byte_cursor trace = core->dump.trace.bytes;
    if (trace.left == 0)
        return;
    if (trace_open_memory(core->path, trace.next, trace.left, &core->trace) != STATUS_DONE) {
        core->trace = NULL;
        core->target.damaged = true;
    } else {
        core->target.damaged |= core->trace->damaged;
    }
}

/* The trace knows all the processes that share it, and the core the one that was dumped. */
static void describe_program(struct core *core)
{
    struct program *program = &core->target.program;
    struct process_snapshot *snapshot = &core->dump.snapshot;
    struct snapshot_object *executable = snapshot_executable(snapshot);
    if (core->trace) {
        *program = core->trace->program;
        if (executable && !executable->build_id.length)
            executable->build_id = build_id_from(program->build_id, program->build_id_length);
    } else {
        *program =
            (struct program){.name = core->dump.name, .host = "", .executable = "", .output = ""};
    }
    if (executable && *executable->path != '/' && *program->executable) {
        free(executable->path);
        executable->path = must_copy(program->executable);
    }
    if (executable) {
        program->executable = executable->path;
        program->build_id = executable->build_id.bytes;
        program->build_id_length = executable->build_id.length;
    }
    if (snapshot->pid)
        program->pid = snapshot->pid;
    snapshot->pid = program->pid;
    if (snapshot->thread_count)
        program->signal = snapshot->fault.signal;
    program->state = core->dump.by_debugger && !program->signal ? STATE_NONE : STATE_DIED;
}

static void describe_ending(struct core *core)
{
    const struct program *program = &core->target.program;
    struct fault fault = core->dump.snapshot.fault;
    char text[FAULT_TEXT_SIZE];
    fault.signal = program->signal;
    if (program->signal)
        snprintf(core->ending, sizeof core->ending, "died of %s", fault_text(&fault, text));
    else
        snprintf(core->ending, sizeof core->ending, "%s",
                 program->state == STATE_DIED ? "died; the core does not say how"
                                              : "the core was taken here, while the program ran");
}

static enum status core_open(const char *path, int fd, struct target **target)
{
    struct core *core = must_allocate(1, sizeof *core);
    core->path = must_copy(path);
    core->target = (struct target){.kind = &core_kind, .path = core->path};
    enum status status = map_file(core, fd);
    close(fd);
    if (status == STATUS_DONE && !dump_read(&core->dump, core->file))
        status =
            report(STATUS_REFUSED, "%s: is a core file, but of a CPU that has no traces", path);
    if (status != STATUS_DONE) {
        core_close(&core->target);
        return status;
    }
    report_cut(core);
    open_trace(core);
    describe_program(core);
    describe_ending(core);
    *target = &core->target;
    return STATUS_DONE;
}

/* Damage has been reported already, and explains what is missing. */
static enum status without_trace(const struct target *target)
{
    if (target->damaged)
        return STATUS_DONE;
    return report(STATUS_NO_MATCH,
                  "%s: this core holds no trace; `wakelog postmortem` shows what it does hold",
                  target->path);
}

static enum status core_sites(struct target *target, struct site_list *list)
{
    struct target *trace = core_of(target)->trace;
    *list = (struct site_list){0};
    if (!trace)
        return without_trace(target);
    enum status status = trace->kind->sites(trace, list);
    target->damaged |= trace->damaged;
    return status;
}

static void core_rules(struct target *target, struct wake_rules *rules)
{
    struct target *trace = core_of(target)->trace;
    if (trace) {
        trace->kind->rules(trace, rules);
        target->damaged |= trace->damaged;
    }
}

static enum status core_start(struct target *target, const struct reading *reading)
{
    struct core *core = core_of(target);
    core->gave_end = false;
    core->last_ns = 0;
    if (!core->trace)
        return reading->takes_bare_core ? STATUS_DONE : without_trace(target);
    enum status status = core->trace->kind->start(core->trace, reading);
    target->damaged |= core->trace->damaged;
    return status;
}

static bool next_before_end(struct core *core, struct event *event)
{
    enum next next = NEXT_END;
    while (core->trace && (next = core->trace->kind->next(core->trace, event)) == NEXT_EVENT) {
        core->last_ns = event->entry.ns;
        if (event->kind != EVENT_END)
            break;
    }
    core->target.damaged |= core->trace && core->trace->damaged;
    return next == NEXT_EVENT;
}

static enum next core_next(struct target *target, struct event *event)
{
    struct core *core = core_of(target);
    const struct process_snapshot *snapshot = &core->dump.snapshot;
    if (core->gave_end)
        return NEXT_END;
    if (next_before_end(core, event))
        return NEXT_EVENT;
    core->gave_end = true;
    *event = (struct event){
        .kind = EVENT_END,
        .entry = {.ns = core->last_ns ? core->last_ns : core->written_ns,
                  .pid = target->program.pid,
                  .tid = snapshot->fault.signal ? snapshot->threads[0].tid : 0},
        .host = target->program.host,
        .text = core->ending,
        .signal = target->program.signal,
    };
    return NEXT_EVENT;
}

static double core_progress(struct target *target)
{
    struct target *trace = core_of(target)->trace;
    return trace && trace->kind->progress ? trace->kind->progress(trace) : 1;
}

static void core_crashes(struct target *target, void (*visit)(void *, const void *, size_t),
                         void *context)
{
    struct target *trace = core_of(target)->trace;
    if (trace) {
        trace->kind->crashes(trace, visit, context);
        target->damaged |= trace->damaged;
    }
}

const struct target_kind core_kind = {
    .noun = "a core file",
    .recognise = core_recognise,
    .stated_size = dump_stated_size,
    .open = core_open,
    .close = core_close,
    .sites = core_sites,
    .rules = core_rules,
    .start = core_start,
    .next = core_next,
    .progress = core_progress,
    .crashes = core_crashes,
};
