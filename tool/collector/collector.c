#include "tool/collector/collector.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/os/folder.h"
#include "tool/base/count.h"
#include "tool/base/interrupt.h"
#include "tool/base/stopwatch.h"
#include "tool/collector/follower.h"
#include "tool/recorder/recorded_process.h"
#include "tool/system/descriptors.h"
#include "tool/system/trace_folder.h"
#include "tool/system/users.h"

#define USERS_FOLDER "users"

enum {
    NAP_MS = 250,
    LOOKS_AFTER_CHANGE = 2,
    LOOK_ANYWAY = 40,
    RETRY_MS = 5000,
    TIDY_MS = 3600 * 1000, /* --keep holds for users who have left, too */
    STOP_MS = 4000,
    NO_GROUP = 65534,
};

struct user {
    uid_t id;
    gid_t group;
    pid_t follower;                /* 0 for none */
    struct crash_hint *crash_hint; /* while it has one */
    uint64_t bad_trace, not_before_ms, tidied_ms;
    bool has_traces;
};

struct collector {
    struct archive_options options;
    int folder;
    struct user *users; /* the first is this process's own */
    size_t count, capacity;
    size_t shares;           /* of the size to keep, as the followers were told */
    struct timespec changed; /* the folder in which users appear */
    unsigned quiet_looks;
    bool failed, must_stop;
};

static struct user *find_user(struct collector *collector, uid_t id)
{
    for (size_t i = 0; i < collector->count; i++)
        if (collector->users[i].id == id)
            return &collector->users[i];
    collector->users = must_grow(collector->users, &collector->capacity, collector->count + 1,
                                 sizeof *collector->users);
    collector->users[collector->count] = (struct user){.id = id, .group = NO_GROUP};
    return &collector->users[collector->count++];
}

static void note_owner(void *collector, const char *name, const struct stat *file)
{
    struct user *user = find_user(collector, file->st_uid);
    (void)name;
    user->group = file->st_gid;
    user->has_traces = true;
}

static void find_earlier_users(struct collector *collector)
{
    DIR *folder = opendir(USERS_FOLDER);
    uint64_t id;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (parse_count(entry->d_name, strlen(entry->d_name), UINT32_MAX - 1, &id))
            find_user(collector, (uid_t)id);
    if (folder)
        closedir(folder);
}

/*
 * Only root can pass the outer folder, so no user can reach the files that are written as theirs.
 */
static bool enter_folder_of(uid_t user)
{
    char name[16];
    snprintf(name, sizeof name, "%u", user);
    int outer = owned_folder_open(AT_FDCWD, USERS_FOLDER, geteuid(), S_IRWXU);
    int inner = outer < 0 ? -1 : owned_folder_open(outer, name, user, S_IRWXU);
    return inner >= 0 && fchdir(inner) == 0 && close(inner) == 0 && close(outer) == 0;
}

static struct archive_options share_of(const struct collector *collector)
{
    struct archive_options options = collector->options;
    options.path = COLLECTED_NAME;
    options.append = true;
    if (!options.keep.bytes)
        return options;
    uint64_t size = options.rotate_size / collector->shares;
    options.keep.bytes = options.keep.bytes / collector->shares + 1;
    options.rotate_size = size > ROTATE_SIZE_MIN ? size : ROTATE_SIZE_MIN;
    return options;
}

static int run_follower(const struct collector *collector, const struct user *user, pid_t parent)
{
    struct archive_options options = share_of(collector);
    bool is_own = user == collector->users;
    close(collector->folder);
    for (size_t i = 0; i < collector->count; i++)
        if (collector->users[i].follower)
            munmap(collector->users[i].crash_hint, sizeof *user->crash_hint);
    /* It leaves the terminal, whose Ctrl-C would be a second signal beside the collector's. */
    setsid();
    if ((!is_own && !enter_folder_of(user->id)) || !become_user(user->id, user->group, parent)) {
        report(STATUS_REFUSED, "cannot collect for user %u: %s", user->id, strerror(errno));
        return EXIT_RECORDER_FAILED;
    }
    return follow_user(&options, user->crash_hint, is_own);
}

static void start_follower(struct collector *collector, struct user *user, uint64_t now)
{
    pid_t parent = getpid();
    user->not_before_ms = now + RETRY_MS;
    user->crash_hint = mmap(NULL, sizeof *user->crash_hint, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t pid = -1;
    if (user->crash_hint != MAP_FAILED) {
        user->crash_hint->bad_trace = user->bad_trace;
        pid = fork();
    }
    if (pid == 0)
        _exit(run_follower(collector, user, parent));
    if (pid < 0) {
        report(STATUS_REFUSED, "cannot collect for user %u: %s", user->id, strerror(errno));
        munmap(user->crash_hint, sizeof *user->crash_hint);
        return;
    }
    user->follower = pid;
    user->tidied_ms = now;
}

static void note_end(struct collector *collector, struct user *user, int status)
{
    bool was_killed =
        WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM);
    bool has_failed = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_RECORDER_FAILED;
    user->bad_trace = status && !was_killed ? user->crash_hint->reading : 0;
    if (user->bad_trace || was_killed || (!status && !user->has_traces))
        user->not_before_ms = 0;
    user->tidied_ms = status ? 0 : user->tidied_ms;
    munmap(user->crash_hint, sizeof *user->crash_hint);
    user->follower = 0;
    collector->failed |= has_failed;
    collector->must_stop |= has_failed && user == collector->users;
}

/* Returns how many still run. */
static size_t reap(struct collector *collector)
{
    size_t running = 0;
    for (struct user *user = collector->users; user < collector->users + collector->count; user++) {
        int status;
        if (user->follower && waitpid(user->follower, &status, WNOHANG) > 0)
            note_end(collector, user, status);
        running += user->follower != 0;
    }
    return running;
}

static void signal_followers(const struct collector *collector, int signal)
{
    for (size_t i = 0; i < collector->count; i++)
        if (collector->users[i].follower)
            kill(collector->users[i].follower, signal);
}

/* A user can stop their own follower. */
static void stop_followers(struct collector *collector)
{
    uint64_t began_ms = monotonic_ms();
    signal_followers(collector, SIGTERM);
    signal_followers(collector, SIGCONT);
    while (reap(collector)) {
        if (monotonic_ms() - began_ms > STOP_MS)
            signal_followers(collector, SIGKILL);
        poll(NULL, 0, 5);
    }
    for (size_t i = 0; i < collector->count; i++)
        collector->users[i].not_before_ms = collector->users[i].tidied_ms = 0;
}

/* A folder's time is coarse, so it is believed only once it has stood for a while. */
static void find_owners(struct collector *collector)
{
    const char *named = named_trace_folder();
    struct stat folder = {0};
    stat(named ? named : DEFAULT_FOLDERS_PARENT, &folder);
    if (memcmp(&folder.st_ctim, &collector->changed, sizeof folder.st_ctim) != 0)
        collector->quiet_looks = 0;
    collector->changed = folder.st_ctim;
    if (collector->quiet_looks++ % LOOK_ANYWAY >= LOOKS_AFTER_CHANGE)
        return;
    for (size_t i = 1; i < collector->count; i++)
        collector->users[i].has_traces = false;
    trace_owners_each(note_owner, collector);
}

static void supervise(struct collector *collector)
{
    if (geteuid() == 0)
        find_owners(collector);
    reap(collector);
    if (collector->options.keep.bytes && collector->shares != collector->count)
        stop_followers(collector);
    collector->shares = collector->count;
    uint64_t now = monotonic_ms();
    for (struct user *user = collector->users; user < collector->users + collector->count; user++)
        if (!user->follower && !collector->must_stop && now >= user->not_before_ms &&
            (user->has_traces || !user->tidied_ms || now - user->tidied_ms >= TIDY_MS))
            start_follower(collector, user, now);
}

static enum status enter_folder(struct collector *collector, const char *path)
{
    struct wake_file_place place;
    if (file_place_find(&place, path) == 0) {
        mkdirat(place.folder, place.name, S_IRWXU);
        close(place.folder);
    }
    collector->folder = private_open(path, O_RDONLY | O_DIRECTORY);
    if (collector->folder < 0 || fchdir(collector->folder) != 0)
        return report(STATUS_REFUSED, "cannot collect into the folder %s: %s", path,
                      private_file_error(errno));
    if (flock(collector->folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return report(STATUS_REFUSED, "another collector is writing to %s", path);
    return STATUS_DONE;
}

static void prepare_process(void)
{
    char folder[WAKE_PATH_MAX];
    /* The followers work in other folders. */
    if (named_trace_folder()) {
        close(wake_folder_open(folder, false));
        setenv("WAKELOG_DIR", folder, 1);
    }
    descriptors_raise_limit();
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    interrupt_catch();
}

int collect_all_programs(const struct archive_options *options)
{
    struct collector collector = {.options = *options};
    prepare_process();
    if (enter_folder(&collector, options->path) != STATUS_DONE)
        return EXIT_RECORDER_FAILED;
    find_user(&collector, geteuid())->has_traces = true;
    if (geteuid() == 0)
        find_earlier_users(&collector);
    while (!interrupt_caught() && !collector.must_stop) {
        supervise(&collector);
        poll(NULL, 0, NAP_MS);
    }
    stop_followers(&collector);
    free(collector.users);
    return collector.failed ? EXIT_RECORDER_FAILED : 0;
}
