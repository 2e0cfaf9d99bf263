/* The user's trace folder, as the follower sees it change. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/base/hash.h"
#include "lib/format/folder.h"
#include "lib/format/life.h"
#include "tool/base/stopwatch.h"
#include "tool/base/tree.h"
#include "tool/collector/follower.h"
#include "tool/sources/trace/trace.h"
#include "tool/system/trace_folder.h"
#include "tool/system/unnamed_traces.h"

/* More wait until some of these have ended. */
enum { TRACES_MAX = 4096, CLOSING_MS = 300 };

struct known_file {
    uint64_t key; /* of its name and inode */
    uint64_t trace_id;
    bool is_trace;
};

static bool has_room(const struct follower *follower)
{
    struct rlimit files;
    return follower->count < TRACES_MAX &&
           (getrlimit(RLIMIT_NOFILE, &files) != 0 || follower->count < files.rlim_cur / 3);
}

/* Owns `fd`. NULL if the file is no trace. */
static struct trace_place *admit(struct follower *follower, const char *path, int fd)
{
    struct wake_file_head head;
    const struct wake_identity *identity = &head.header.identity;
    if (!wake_file_head_read(fd, &head) || wake_identity_check(identity) != WAKE_IDENTITY_GOOD) {
        close(fd);
        return NULL;
    }
    struct trace_place *place = trace_places_find(&follower->places, identity->id);
    follower->has_new_places |= !place;
    if (!place)
        place = trace_places_add(&follower->places, identity->id, identity->pid, identity->name);
    place->is_present = true;
    if (!place->is_done && place->id && place->id == follower->crash_hint->bad_trace) {
        follower_note(follower,
                      "the trace of %s (pid %u) could not be read, and the rest is left out",
                      place->name, place->pid);
        place_finish(place);
        follower_save(follower);
    }
    if (place->is_done || place->is_open || !has_room(follower))
        close(fd);
    else
        follower_open_trace(follower, place, path, fd);
    return place;
}

/* In a shared folder the files of other users are for their own followers. */
static struct trace_place *admit_file(struct follower *follower, int folder, const char *name,
                                      bool is_new)
{
    char path[PATH_MAX + NAME_MAX + 2];
    struct stat named, opened;
    if (fstatat(folder, name, &named, AT_SYMLINK_NOFOLLOW) != 0 || named.st_uid != geteuid())
        return NULL;
    snprintf(path, sizeof path, "%s/%s", follower->folder, name);
    int fd = S_ISREG(named.st_mode) ? wake_folder_open_file(folder, name, false) : -1;
    if (fd >= 0 &&
        (fstat(fd, &opened) != 0 || opened.st_ino != named.st_ino || !S_ISREG(opened.st_mode) ||
         opened.st_uid != geteuid() || wake_trace_is_emptied(fd, name))) {
        close(fd);
        return NULL;
    }
    struct trace_place *place = fd >= 0 ? admit(follower, path, fd) : NULL;
    if (!place && is_new && fd != -ENOENT)
        report(STATUS_DONE, "%s: not a trace that can be read, so it is left out", path);
    return place;
}

static void look_at_file(struct follower *follower, DIR *folder, const struct dirent *entry,
                         void **files)
{
    uint64_t key = wake_hash_text(entry->d_ino, entry->d_name);
    if (!has_trace_suffix(entry->d_name) || tree_find(files, &key, by_first_number))
        return;
    const struct known_file *known = tree_find(&follower->files, &key, by_first_number);
    struct trace_place *place =
        known && known->is_trace ? trace_places_find(&follower->places, known->trace_id) : NULL;
    if (!place || (!place->is_done && !place->is_open && has_room(follower)))
        place = admit_file(follower, dirfd(folder), entry->d_name, !known);
    if (place)
        place->is_present = true;
    struct known_file *file = must_allocate(1, sizeof *file);
    *file = (struct known_file){key, place ? place->id : 0, place != NULL};
    tree_add(files, file, by_first_number);
}

static void admit_unnamed(void *follower, const char *path)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd >= 0)
        admit(follower, path, fd);
}

static void look_for_unnamed(struct follower *follower)
{
    for (size_t i = 0; i < follower->count; i++) {
        struct followed *followed = &follower->traces[i];
        follower->crash_hint->reading = followed->place->id;
        const struct wake_header_extra *extra = trace_extra(followed->trace);
        bool has_more = followed->parted_children != extra->parted_children;
        followed->parted_children = extra->parted_children;
        if (has_more && extra->has_unnamed_children)
            unnamed_traces_each(extra->run_id, admit_unnamed, follower);
    }
    follower->crash_hint->reading = 0;
}

static void forget_absent(struct follower *follower)
{
    struct trace_places *places = &follower->places;
    for (size_t i = places->count; i-- > 0;) {
        const struct trace_place *place = places->items[i];
        if (place->is_present || place->is_open)
            continue;
        if (!place->is_done)
            follower_note(follower,
                          "the trace of %s (pid %u) is gone, so its last records may be missing",
                          place->name, place->pid);
        trace_places_remove(places, i);
        follower->has_moved = true;
    }
}

void follower_look(struct follower *follower)
{
    int fd = wake_folder_open(follower->folder, false);
    DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
    void *files = NULL;
    follower->must_look = false;
    if (!folder && fd != -ENOENT) {
        if (follower->has_folder)
            report(STATUS_REFUSED, "user %u cannot read %s: %s", geteuid(), follower->folder,
                   strerror(fd < 0 ? -fd : errno));
        follower->has_folder = false;
        return;
    }
    follower->has_folder = folder != NULL;
    for (size_t i = 0; i < follower->places.count; i++)
        follower->places.items[i]->is_present = false;
    if (folder) {
        inotify_add_watch(follower->events, follower->folder,
                          IN_CREATE | IN_MOVED_TO | IN_CLOSE_WRITE | IN_DELETE_SELF | IN_ONLYDIR);
        for (const struct dirent *entry; (entry = readdir(folder));)
            look_at_file(follower, folder, entry, &files);
        closedir(folder);
    }
    tdestroy(follower->files, free);
    follower->files = files;
    look_for_unnamed(follower);
    forget_absent(follower);
}

/* A name ends in its trace's id, as 16 hex digits at most. */
static bool has_place_for(const struct follower *follower, const char *name)
{
    const char *dash = strrchr(name, '-');
    return !dash || trace_places_find(&follower->places, strtoull(dash + 1, NULL, 16));
}

static void take_event(struct follower *follower, const struct inotify_event *event)
{
    char path[PATH_MAX + NAME_MAX + 2];
    struct stat file;
    follower->must_look |= !(event->mask & IN_CLOSE_WRITE);
    if (!event->len || !has_trace_suffix(event->name))
        return;
    snprintf(path, sizeof path, "%s/%s", follower->folder, event->name);
    /* The last process has let go of it, or a command has changed its switches. */
    for (size_t i = 0; event->mask & IN_CLOSE_WRITE && i < follower->count; i++)
        if (strcmp(follower->traces[i].trace->path, path) == 0)
            follower->traces[i].busy_until_ms = monotonic_ms() + CLOSING_MS;
    if (!(event->mask & IN_CLOSE_WRITE) && lstat(path, &file) != 0 &&
        !has_place_for(follower, event->name))
        follower_note(follower, "%.120s was removed before it could be read", event->name);
}

void follower_read_events(struct follower *follower)
{
    _Alignas(struct inotify_event) char events[4096];
    for (ssize_t got; (got = read(follower->events, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + got;) {
            const struct inotify_event *event = (const void *)at;
            take_event(follower, event);
            at += sizeof *event + event->len;
        }
    }
}
