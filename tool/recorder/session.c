#include "tool/recorder/session.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/format/clock.h"
#include "lib/format/recorder.h"
#include "tool/base/stopwatch.h"
#include "tool/recorder/announce_dir.h"
#include "tool/recorder/descendants.h"
#include "tool/recorder/signals.h"
#include "tool/system/process.h"
#include "tool/targets/resolve.h"

enum {
    FLUSH_MS = 200,
    NAP_MAX_MS = 20,
    START_PATIENCE_MS = 1000, /* the process may be a shell that has yet to exec the program */
    WAIT_MESSAGE_MS = 2000,
};

/* New traces are found by `descendants`, or come through `announce_dir`, which may be NULL. */
struct session {
    struct recorded_process process;
    struct drain drain;
    struct announce_dir *announce_dir;
    struct descendants *descendants;
    uint64_t news_ms, flushed_ms, ended_ms;
};

static bool admit_traces(struct session *session)
{
    bool delivered =
        session->announce_dir && announce_dir_collect(session->announce_dir, &session->drain);
    return descendants_collect(session->descendants, &session->drain) || delivered;
}

/* Returns whether it has just ended. */
static bool watch_process(struct session *session, uint64_t now)
{
    bool had_ended = session->process.ended;
    recorded_process_poll(&session->process);
    if (session->process.ended && !had_ended)
        session->ended_ms = now;
    if (session->ended_ms && now - session->ended_ms > WAIT_MESSAGE_MS) {
        session->ended_ms = 0;
        if (isatty(STDERR_FILENO))
            report(STATUS_DONE, "the program has ended; recording what it left running, until "
                                "that ends or Ctrl-C");
    }
    return session->process.ended && !had_ended;
}

/* A child gets the signal too, and is recorded to its last word. */
static bool is_told_to_stop(const struct session *session)
{
    const struct recorded_process *process = &session->process;
    return signals_request() && (!process->is_child || process->ended || signals_are_insistent());
}

/* The longer nothing has happened, the less there is to gain from looking often. */
static void nap(struct session *session, uint64_t now)
{
    uint64_t milliseconds = 1 + (now - session->news_ms) / 16;
    drain_sleep(&session->drain, milliseconds < NAP_MAX_MS ? (unsigned)milliseconds : NAP_MAX_MS);
}

/* Processes are looked at before traces: once they are gone, no trace can be yet to come. */
static bool step(struct session *session)
{
    struct drain *drain = &session->drain;
    uint64_t now = monotonic_ms();
    bool just_ended = watch_process(session, now);
    bool news = admit_traces(session);
    if (just_ended && recorded_process_exit_status(&session->process))
        drain_note_death(drain);
    if (session->process.ended && !drain->summary.outlived)
        drain_find_survivors(drain);
    if (is_told_to_stop(session))
        return false;
    news |= drain_pass(drain);
    bool alone = session->process.ended && !session->process.has_descendants && !drain->count;
    if (news)
        session->news_ms = now;
    if (now - session->flushed_ms >= FLUSH_MS) {
        drain_flush(drain);
        session->flushed_ms = now;
    }
    bool winding_up = alone || (news && session->process.ended && !drain->summary.outlived);
    if (!drain->behind && !winding_up)
        nap(session, now);
    return news || !alone;
}

static void report_loss(const struct drain *drain)
{
    uint64_t lost = archive_lost(drain->summary.writer);
    if (lost)
        report(STATUS_DONE, "%" PRIu64 " %s lost, and the archive says where; %s", lost,
               lost == 1 ? "record was" : "records were",
               drain->mode == DRAIN_WAITED_FOR ? "a larger WAKELOG_SIZE bridges a longer stall"
                                               : "--wait or a larger WAKELOG_SIZE loses less");
}

static int run(struct session *session)
{
    struct drain *drain = &session->drain;
    archive_flush(drain->summary.writer);
    session->news_ms = session->flushed_ms = monotonic_ms();
    while (step(session))
        continue;
    drain_finish(drain);
    run_summary_finish(&drain->summary, &session->process);
    report_loss(drain);
    if (drain->failed)
        return EXIT_RECORDER_FAILED;
    if (session->process.is_child && !session->process.ended)
        return 128 + signals_request();
    return recorded_process_exit_status(&session->process);
}

/* Where the records go. */
struct record_output {
    struct archive_writer *writer;
    struct trigger *trigger; /* NULL without --on */
};

static bool record_output_open(struct record_output *to, const struct record_options *options)
{
    *to = (struct record_output){0};
    if (archive_create(&options->archive, &to->writer) != STATUS_DONE)
        return false;
    if (!options->trigger.matches)
        return true;
    to->trigger = trigger_open(&options->trigger, to->writer);
    if (!to->trigger)
        archive_close(to->writer);
    return to->trigger != NULL;
}

static int record_output_close(struct record_output *to, int status)
{
    bool held_all = !to->trigger || trigger_close(to->trigger);
    return archive_close(to->writer) == STATUS_DONE && held_all ? status : EXIT_RECORDER_FAILED;
}

static int run_into(struct session *session, const struct record_output *to, const char *command)
{
    run_summary_begin(&session->drain.summary, to->writer, command, session->process.pid);
    if (to->trigger)
        drain_set_trigger(&session->drain, to->trigger);
    return run(session);
}

static int run_command_line(const struct record_output *to, struct announce_dir *announce_dir,
                            struct descendants *descendants, char *const *words)
{
    struct session session = {.announce_dir = announce_dir, .descendants = descendants};
    setenv(WAKE_RECORDER_VARIABLE, announce_dir->path, 1);
    int status = recorded_process_start(&session.process, words);
    if (status)
        return status;
    drain_open(&session.drain, &session.process, DRAIN_WAITED_FOR);
    session.drain.announce_name = announce_dir_name(announce_dir);
    session.drain.trace_folder = descendants->fd;
    status = run_into(&session, to, words[0]);
    if (!session.drain.serial && !session.drain.failed)
        report(STATUS_DONE, "%s made no trace, so the archive holds no records", words[0]);
    drain_close(&session.drain);
    return status;
}

int record_command_line(const struct record_options *options, char *const *words)
{
    struct record_output to;
    struct announce_dir announce_dir;
    int status = EXIT_RECORDER_FAILED;
    if (!record_output_open(&to, options))
        return status;
    signals_catch();
    if (announce_dir_open(&announce_dir) == STATUS_DONE) {
        struct descendants descendants;
        descendants_open(&descendants, announce_dir.path);
        status = run_command_line(&to, &announce_dir, &descendants, words);
        descendants_close(&descendants);
        announce_dir_close(&announce_dir);
    }
    return record_output_close(&to, status);
}

static bool attach_all(struct drain *drain, struct targets *targets)
{
    for (size_t i = 0; i < targets->count; i++) {
        const struct target *target = targets->items[i];
        if (target->program.state != STATE_RUNNING) {
            report(STATUS_REFUSED, "%s is %s, and no program is running behind it", target->path,
                   target->kind->noun);
            return false;
        }
    }
    for (size_t i = 0; i < targets->count; i++)
        drain_add(drain, targets->items[i], drain->process->pid || targets->count == 1, true);
    targets->count = 0;
    return !drain->failed;
}

/*
 * The archive appears only once the recorder is attached, so that a script can wait for the file.
 */
int record_running(const struct record_options *options, const char *target)
{
    pid_t pid = (pid_t)target_word_read(target).pid;
    if (pid)
        process_await_start((uint32_t)pid, START_PATIENCE_MS);
    SCOPED_TARGETS targets = {0};
    if (targets_add(&targets, target) != STATUS_DONE)
        return EXIT_RECORDER_FAILED;
    targets_drop_ended_parts(&targets);

    struct descendants descendants;
    struct session session = {.descendants = &descendants};
    struct announce_dir announce_dir;
    struct record_output to;
    int status = EXIT_RECORDER_FAILED;
    signals_catch();
    recorded_process_watch(&session.process, pid);
    descendants_open(&descendants, targets.items[0]->path);
    drain_open(&session.drain, &session.process, options->wait ? DRAIN_WAITED_FOR : DRAIN_WOKEN);
    session.drain.appends = options->archive.append;
    if (announce_dir_open_beside(&announce_dir, descendants.folder)) {
        session.announce_dir = &announce_dir;
        session.drain.announce_name = announce_dir_name(&announce_dir);
    }
    if (attach_all(&session.drain, &targets) && record_output_open(&to, options))
        status = record_output_close(&to, run_into(&session, &to, target));
    drain_close(&session.drain);
    if (session.announce_dir)
        announce_dir_close(&announce_dir);
    descendants_close(&descendants);
    return status;
}
