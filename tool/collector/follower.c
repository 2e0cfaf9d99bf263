#include "tool/collector/follower.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "lib/format/clock.h"
#include "tool/base/interrupt.h"
#include "tool/base/stopwatch.h"
#include "tool/base/tree.h"
#include "tool/recorder/recorded_process.h"

enum {
    FLUSH_MS = 200,
    SAVE_MS = 5000,
    LOOK_MS = 5000, /* inotify has limits, and sees nothing on a network file system */
    LOOK_BLIND_MS = 100,
    NAP_MIN_MS = 2,
    NAP_MAX_MS = 100,
    STOP_MS = 2000,
    /* A forged trace that takes more than these ends the follower, and is then left out. */
    STUCK_CPU_SECONDS = 20,
    MEMORY_MAX = 1 << 30,
    BRISK_BYTES = 16 << 10, /* in one pass, from one trace */
};

void follower_note(struct follower *follower, const char *format, ...)
{
    struct notice notice = {.kind = EVENT_CONTROL,
                            .counter = wake_counter(follower->time_base.counter_kind),
                            .ns = wake_wall_ns()};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice.text, sizeof notice.text, format, arguments);
    va_end(arguments);
    archive_add_batch(follower->writer, NULL,
                      &(struct batch){.notices = &notice, .notice_count = 1});
}

void follower_save(struct follower *follower)
{
    bool is_saved = trace_places_save(&follower->places, follower->writer);
    if (!is_saved && !follower->cannot_save)
        report(STATUS_REFUSED,
               "cannot keep the collector's place, so a restart may repeat records: %s",
               private_file_error(errno));
    follower->cannot_save = !is_saved;
    follower->has_new_places = follower->has_moved = false;
    follower->saved_part = archive_position(follower->writer).part;
    follower->saved_ms = monotonic_ms();
}

static void look(struct follower *follower)
{
    follower_look(follower);
    if (follower->has_new_places)
        follower_save(follower);
}

static void renew_watchdog(void)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = STUCK_CPU_SECONDS}, NULL);
}

/* On top of what it has at the start, which under a sanitizer is terabytes. */
static void limit_memory(void)
{
    struct rlimit limit;
    char sizes[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return;
    rlim_t pages = fgets(sizes, sizeof sizes, file) ? strtoull(sizes, NULL, 10) : 0;
    rlim_t wanted = pages * (rlim_t)getpagesize() + MEMORY_MAX;
    fclose(file);
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && wanted < limit.rlim_cur)
        setrlimit(RLIMIT_DATA, &(struct rlimit){wanted, limit.rlim_max});
}

static void flush(struct follower *follower, uint64_t now)
{
    renew_watchdog();
    archive_flush(follower->writer);
    if ((follower->has_moved && now - follower->saved_ms >= SAVE_MS) ||
        archive_position(follower->writer).part != follower->saved_part)
        follower_save(follower);
}

/* Nothing wakes it for a record, so it looks the more often the more there was. */
static int next_nap(int nap_ms, size_t bytes)
{
    if (bytes >= BRISK_BYTES)
        return NAP_MIN_MS;
    return 2 * nap_ms < NAP_MAX_MS ? 2 * nap_ms : NAP_MAX_MS;
}

static void follow(struct follower *follower, bool stays)
{
    uint64_t looked_ms = monotonic_ms(), flushed_ms = 0;
    for (int nap_ms = NAP_MIN_MS; !interrupt_caught();) {
        uint64_t now = monotonic_ms();
        bool is_blind = !follower->has_folder || follower->events < 0;
        follower_read_events(follower);
        if (follower->must_look || now - looked_ms >= (is_blind ? LOOK_BLIND_MS : LOOK_MS)) {
            look(follower);
            looked_ms = now;
            nap_ms = follower->saved_ms >= now ? NAP_MIN_MS : nap_ms;
        }
        if (!stays && !follower->has_folder && !follower->count)
            return;
        nap_ms = next_nap(nap_ms, follower_pass(follower, false));
        if (now - flushed_ms >= FLUSH_MS) {
            flush(follower, now);
            flushed_ms = now;
        }
        if (!follower->behind)
            poll(&(struct pollfd){.fd = follower->events, .events = POLLIN}, 1, nap_ms);
    }
}

/* A flood never lets it catch up. What is left then stays in its trace, for the next collector. */
static void take_the_rest(struct follower *follower)
{
    uint64_t began_ms = monotonic_ms();
    follower_read_events(follower);
    look(follower);
    for (int calm = 0; calm < 2 && monotonic_ms() - began_ms < STOP_MS;) {
        follower_pass(follower, true);
        calm = follower->behind ? 0 : calm + 1;
    }
}

/* A trace that came and was pruned meanwhile has left no sign. */
static void tell_of_downtime(struct follower *follower)
{
    WAKE_SCOPED_BUFFER since = {0};
    wake_render_time(&since, follower->places.saved_ns);
    if (follower->places.saved_ns && follower->has_folder)
        follower_note(
            follower,
            "the collector goes on; traces that came and were pruned since %s are missing",
            wake_buffer_text(&since));
}

static void describe_host(struct archive_writer *writer)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    archive_set_program(writer, &(struct program){.name = "wakelog",
                                                  .host = host,
                                                  .executable = "",
                                                  .output = "",
                                                  .start_ns = wake_wall_ns()});
}

int follow_user(const struct archive_options *options, struct crash_hint *crash_hint, bool stays)
{
    struct follower follower = {.crash_hint = crash_hint, .has_folder = true};
    /* The follower of a killed collector may still be finishing. */
    int lock = private_open(".lock", O_RDWR | O_CREAT | O_NONBLOCK);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    trace_places_load(&follower.places, options->path);
    if (archive_create(options, &follower.writer) != STATUS_DONE) {
        trace_places_free(&follower.places);
        return EXIT_RECORDER_FAILED;
    }
    follower.events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    follower.time_base = time_base_read(WAKE_COUNTER_MONOTONIC);
    describe_host(follower.writer);
    limit_memory();
    renew_watchdog();
    follower_look(&follower);
    tell_of_downtime(&follower);
    follower_save(&follower);

    follow(&follower, stays);
    take_the_rest(&follower);
    follower_save(&follower);
    archive_end(follower.writer);
    follower_close_traces(&follower);
    trace_places_free(&follower.places);
    tdestroy(follower.files, free);
    return archive_close(follower.writer) == STATUS_DONE ? 0 : EXIT_RECORDER_FAILED;
}
