#include "tool/recorder/run_summary.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/format/crash.h"
#include "lib/os/clock.h"
#include "tool/sources/trace/trace.h"

static void publish(struct run_summary *summary)
{
    struct program *program = &summary->program;
    program->name = summary->texts.name;
    program->host = summary->texts.host;
    program->executable = summary->texts.executable;
    program->build_id = summary->texts.build_id;
    program->output = summary->output;
    program->counter_id = summary->counter_id;
    archive_set_program(summary->writer, program);
}

void run_summary_begin(struct run_summary *summary, struct archive_writer *writer,
                       const char *command, pid_t pid)
{
    *summary = (struct run_summary){
        .writer = writer,
        .program = {.pid = (uint32_t)pid, .start_ns = wake_wall_ns(), .state = STATE_RUNNING},
    };
    snprintf(summary->texts.name, sizeof summary->texts.name, "%s", wake_base_name(command));
    gethostname(summary->texts.host, sizeof summary->texts.host - 1);
    publish(summary);
}

static enum claim claim_of(const struct program *program, bool own)
{
    if (program->signal)
        return own ? CLAIM_OWN_CRASHED : CLAIM_RELATIVE_CRASHED;
    if (own)
        return CLAIM_OWN;
    return program->state == STATE_DIED ? CLAIM_RELATIVE_DIED : CLAIM_RELATIVE;
}

static bool is_about_own_trace(const struct run_summary *summary)
{
    return summary->claim == CLAIM_OWN || summary->claim == CLAIM_OWN_CRASHED;
}

static void adopt(struct run_summary *summary, const struct target *trace, enum claim claim)
{
    const struct program *program = &trace->program;
    struct wake_identity *texts = &summary->texts;
    snprintf(texts->name, sizeof texts->name, "%s", program->name);
    snprintf(texts->host, sizeof texts->host, "%s", program->host);
    snprintf(texts->executable, sizeof texts->executable, "%s", program->executable);
    snprintf(summary->output, sizeof summary->output, "%s", program->output);
    summary->program = *program;
    if (program->build_id_length > sizeof texts->build_id)
        summary->program.build_id_length = 0;
    if (summary->program.build_id_length)
        memcpy(texts->build_id, program->build_id, program->build_id_length);
    summary->claim = claim;
    summary->trace_id = trace->id;
    publish(summary);
}

/* Among descendants the first stays. The recorded process's last trace is what it last ran. */
void run_summary_meet(struct run_summary *summary, const struct target *trace, bool own)
{
    const struct program *program = &trace->program;
    enum claim claim = claim_of(program, own);
    bool later = own && claim == summary->claim && program->start_ns > summary->program.start_ns;
    if (claim > summary->claim || trace->id == summary->trace_id || later)
        adopt(summary, trace, claim);
}

void run_summary_meet_daemon(struct run_summary *summary, const struct target *trace)
{
    enum claim claim = claim_of(&trace->program, true);
    if (claim >= summary->claim || is_about_own_trace(summary))
        adopt(summary, trace, claim);
}

/*
 * A trace closes with an end, and has another for each process that crashed before that. The crash
 * of a child stays too, unless the archive's last word will tell of it.
 */
static bool is_own_end(const struct run_summary *summary, const struct notice *notice, pid_t pid)
{
    if (notice->kind != EVENT_END)
        return false;
    bool closes = notice->counter == UINT64_MAX;
    return notice->pid == (uint32_t)pid || (closes && (!notice->signal || summary->outlived));
}

void run_summary_take_end(struct run_summary *summary, struct batch *batch,
                          const struct recorded_process *process, bool is_child)
{
    size_t kept = 0;
    for (size_t i = 0; i < batch->notice_count; i++) {
        const struct notice *notice = &batch->notices[i];
        if (!is_own_end(summary, notice, process->pid)) {
            batch->notices[kept++] = *notice;
        } else if (is_child ? summary->outlived && !recorded_process_exit_status(process)
                            : !summary->has_own_end || notice->ns >= summary->own_end.ns) {
            summary->own_end = *notice;
            summary->has_own_end = true;
        }
    }
    batch->notice_count = kept;
}

struct crash_source {
    struct archive_writer *writer;
    const char *executable;
};

/* A trace need not name its own executable in a crash, but an archive holds several. */
static void add_crash(void *context, const void *body, size_t size)
{
    const struct crash_source *source = context;
    struct byte_cursor in = {body, size, false};
    struct wake_crash crash;
    struct wake_crash_object object;
    if (size < sizeof crash)
        return;
    memcpy(&crash, body, sizeof crash);
    take_bytes(&in, sizeof crash + (uint64_t)crash.stack_size);
    const uint8_t *first = take_bytes(&in, sizeof object);
    if (first)
        memcpy(&object, first, sizeof object);
    if (!first || !crash.object_count || !take_bytes(&in, object.path_size)) {
        archive_add_block(source->writer, BLOCK_CRASH, body, size);
        return;
    }

    size_t length = strlen(source->executable);
    object.path_size = (uint32_t)wake_round_up(length + 1, sizeof(uint64_t));
    WAKE_SCOPED_BUFFER named = {0};
    put_bytes(&named, body, (size_t)(first - (const uint8_t *)body));
    put_bytes(&named, &object, sizeof object);
    put_bytes(&named, source->executable, length);
    wake_buffer_add_zeros(&named, object.path_size - length);
    put_bytes(&named, in.next, in.left);
    archive_add_block(source->writer, BLOCK_CRASH, named.data, named.length);
}

void run_summary_add_crashes(struct run_summary *summary, struct target *trace)
{
    trace->kind->crashes(trace, add_crash,
                         &(struct crash_source){summary->writer, trace->program.executable});
}

static void describe_status(struct notice *end, const struct recorded_process *process)
{
    end->signal = recorded_process_signal(process);
    if (end->signal)
        notice_describe_death(end, (uint32_t)process->pid, WCOREDUMP(process->status));
    else
        snprintf(end->text, sizeof end->text, "process %d exited with status %d", process->pid,
                 recorded_process_exit_status(process));
}

/* A daemon's parent exits at once, and says nothing of the daemon's fate. */
static bool has_dead_daemon_child(const struct run_summary *summary,
                                  const struct recorded_process *process)
{
    return is_about_own_trace(summary) && summary->has_own_end &&
           summary->own_end.pid != (uint32_t)process->pid && summary->outlived &&
           !recorded_process_signal(process) && summary->program.state == STATE_DIED;
}

static struct notice last_word(const struct run_summary *summary,
                               const struct recorded_process *process)
{
    struct notice end = {.kind = EVENT_END, .pid = (uint32_t)process->pid};
    if (process->has_status)
        describe_status(&end, process);
    else if (process->ended && summary->has_own_end)
        end = summary->own_end;
    else
        end = (struct notice){.kind = EVENT_CONTROL, .text = "the recording ends here"};
    if (process->has_status && has_dead_daemon_child(summary, process)) {
        size_t used = strlen(end.text);
        snprintf(end.text + used, sizeof end.text - used, ", and later %.150s",
                 summary->own_end.text);
        end.signal = summary->own_end.signal;
    }
    end.ns = wake_wall_ns();
    return end;
}

void run_summary_finish(struct run_summary *summary, const struct recorded_process *process)
{
    struct program *program = &summary->program;
    bool is_relative = summary->claim != CLAIM_NONE && !is_about_own_trace(summary);
    struct notice last = last_word(summary, process);
    if (process->has_status && !is_relative && !has_dead_daemon_child(summary, process)) {
        program->signal = last.signal;
        program->state = last.signal ? STATE_DIED : STATE_EXITED;
    }
    publish(summary);
    archive_finish(summary->writer, last);
}
