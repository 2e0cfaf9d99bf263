#include "tool/recorder/run_summary.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/format/crash.h"
#include "tool/base/clock.h"
#include "tool/sources/trace/trace.h"

static void publish(struct story *story)
{
    struct program *program = &story->program;
    program->name = story->texts.name;
    program->host = story->texts.host;
    program->executable = story->texts.executable;
    program->build_id = story->texts.build_id;
    program->output = story->output;
    archive_set_program(story->writer, program);
}

void story_begin(struct story *story, struct archive_writer *writer, const char *command, pid_t pid)
{
    *story = (struct story){
        .writer = writer,
        .program = {.pid = (uint32_t)pid, .start_ns = wall_clock_ns(), .state = STATE_RUNNING},
    };
    snprintf(story->texts.name, sizeof story->texts.name, "%s", wake_base_name(command));
    gethostname(story->texts.host, sizeof story->texts.host - 1);
    publish(story);
}

static enum claim claim_of(const struct program *program, bool own)
{
    if (program->signal)
        return own ? CLAIM_OWN_CRASHED : CLAIM_RELATIVE_CRASHED;
    if (own)
        return CLAIM_OWN;
    return program->state == STATE_DIED ? CLAIM_RELATIVE_DIED : CLAIM_RELATIVE;
}

static bool is_about_own_trace(const struct story *story)
{
    return story->claim == CLAIM_OWN || story->claim == CLAIM_OWN_CRASHED;
}

/* Among relatives the first stays. The subject's own last trace is what it last ran. */
void story_meet(struct story *story, const struct target *trace, bool own)
{
    const struct program *program = &trace->program;
    enum claim claim = claim_of(program, own);
    bool same = program->pid == story->program.pid && program->start_ns == story->program.start_ns;
    bool later = own && claim == story->claim && program->start_ns > story->program.start_ns;
    if (claim <= story->claim && !same && !later)
        return;
    struct wake_identity *texts = &story->texts;
    snprintf(texts->name, sizeof texts->name, "%s", program->name);
    snprintf(texts->host, sizeof texts->host, "%s", program->host);
    snprintf(texts->executable, sizeof texts->executable, "%s", program->executable);
    snprintf(story->output, sizeof story->output, "%s", program->output);
    story->program = *program;
    if (program->build_id_length > sizeof texts->build_id)
        story->program.build_id_length = 0;
    if (story->program.build_id_length)
        memcpy(texts->build_id, program->build_id, program->build_id_length);
    story->claim = claim;
    publish(story);
}

/*
 * A trace closes with an end, and has another for each process that crashed before that. The crash
 * of a child stays too, unless the archive's last word will tell of it.
 */
static bool is_own_end(const struct story *story, const struct notice *notice, pid_t pid)
{
    if (notice->kind != EVENT_END)
        return false;
    bool closes = notice->counter == UINT64_MAX;
    return notice->pid == (uint32_t)pid || (closes && (!notice->signal || story->outlived));
}

void story_take_end(struct story *story, struct batch *batch, const struct subject *subject)
{
    size_t kept = 0;
    for (size_t i = 0; i < batch->notice_count; i++) {
        const struct notice *notice = &batch->notices[i];
        if (!is_own_end(story, notice, subject->pid)) {
            batch->notices[kept++] = *notice;
        } else if (!story->has_own_end || notice->ns >= story->own_end.ns) {
            story->own_end = *notice;
            story->has_own_end = true;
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
    struct body_cursor in = {body, size, false};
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
        archive_add_crash(source->writer, body, size);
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
    archive_add_crash(source->writer, named.data, named.length);
}

void story_add_crashes(struct story *story, struct target *trace)
{
    trace->kind->crashes(trace, add_crash,
                         &(struct crash_source){story->writer, trace->program.executable});
}

static void describe_status(struct notice *end, const struct subject *subject)
{
    end->signal = subject_signal(subject);
    if (end->signal)
        notice_describe_death(end, (uint32_t)subject->pid, WCOREDUMP(subject->status));
    else
        snprintf(end->text, sizeof end->text, "process %d exited with status %d", subject->pid,
                 subject_exit_status(subject));
}

/* A daemon's parent exits at once, and says nothing of the daemon's fate. */
static bool has_dead_heir(const struct story *story, const struct subject *subject)
{
    return is_about_own_trace(story) && story->has_own_end &&
           story->own_end.pid != (uint32_t)subject->pid && story->outlived &&
           !subject_signal(subject) && story->program.state == STATE_DIED;
}

static struct notice last_word(const struct story *story, const struct subject *subject)
{
    struct notice end = {.kind = EVENT_END, .pid = (uint32_t)subject->pid};
    if (subject->has_status)
        describe_status(&end, subject);
    else if (subject->ended && story->has_own_end)
        end = story->own_end;
    else
        end = (struct notice){.kind = EVENT_CONTROL, .text = "the recording ends here"};
    if (subject->has_status && has_dead_heir(story, subject)) {
        size_t used = strlen(end.text);
        snprintf(end.text + used, sizeof end.text - used, ", and later %.150s",
                 story->own_end.text);
        end.signal = story->own_end.signal;
    }
    end.ns = wall_clock_ns();
    return end;
}

void story_finish(struct story *story, const struct subject *subject)
{
    struct program *program = &story->program;
    bool is_relative = story->claim != CLAIM_NONE && !is_about_own_trace(story);
    struct notice last = last_word(story, subject);
    if (subject->has_status && !is_relative && !has_dead_heir(story, subject)) {
        program->signal = last.signal;
        program->state = last.signal ? STATE_DIED : STATE_EXITED;
    }
    publish(story);
    archive_finish(story->writer, last);
}
