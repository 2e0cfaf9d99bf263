#include "tool/cli/stream/watch.h"

#include <stdlib.h>
#include <unistd.h>

#include "lib/base/hash.h"
#include "tool/base/stopwatch.h"
#include "tool/base/tree.h"
#include "tool/sources/trace/trace.h"
#include "tool/targets/runs.h"

enum {
    LOOK_EVERY_MS = 100,
    /* A folder's time may be coarse, so it is believed only once it has stood for a while. */
    LOOKS_AFTER_CHANGE = 20,
};

struct seen_file {
    uint64_t key, version;       /* hashes: of its name, and of what changes when it is written */
    const struct target *reader; /* which follows it by itself, until it `is_read` */
};

struct look {
    struct watch *watch;
    struct targets *targets, fresh;
    struct seen_files seen;
};

static const struct seen_file *find_seen(const struct seen_files *seen, uint64_t key)
{
    return seen->count ? bsearch(&(struct seen_file){.key = key}, seen->items, seen->count,
                                 sizeof *seen->items, by_first_number)
                       : NULL;
}

static void add_seen(struct seen_files *seen, struct seen_file file)
{
    seen->items = must_grow(seen->items, &seen->capacity, seen->count + 1, sizeof file);
    seen->items[seen->count++] = file;
}

static void replace_seen(struct seen_files *old, struct seen_files *seen)
{
    if (seen->count)
        qsort(seen->items, seen->count, sizeof *seen->items, by_first_number);
    free(old->items);
    *old = *seen;
}

/* An archive that has ended may be continued, but a trace never is. */
static const struct target *find_reader(const struct targets *targets, const struct target *target)
{
    for (size_t i = targets->count; i-- > 0;) {
        const struct target *other = targets->items[i];
        if (other->id == target->id && (!other->is_read || other->kind == &trace_kind))
            return other;
    }
    return NULL;
}

/* Returns the target that will read the file, if there was one already. */
static const struct target *open_if_new(struct look *look, const char *path)
{
    SCOPED_TARGETS probe = {0};
    targets_add_if_recording(&probe, path);
    look->targets->incomplete |= probe.incomplete;
    if (!probe.count)
        return NULL;
    const struct target *reader = find_reader(look->targets, probe.items[0]);
    if (!reader)
        targets_move(&look->fresh, &probe);
    return reader;
}

static void look_at_file(void *state, const char *path, const struct stat *file)
{
    struct look *look = state;
    uint64_t facts[] = {(uint64_t)file->st_size, (uint64_t)file->st_mtim.tv_sec,
                        (uint64_t)file->st_mtim.tv_nsec};
    struct seen_file now = {folder_entry_hash(path, file), wake_hash_bytes(0, facts, sizeof facts),
                            NULL};
    const struct seen_file *before = find_seen(&look->watch->files, now.key);
    if (before && before->reader &&
        (!before->reader->is_read || before->reader->kind == &trace_kind))
        now = *before;
    else if (!before || before->reader || before->version != now.version)
        now.reader = open_if_new(look, path);
    add_seen(&look->seen, now);
}

/* As targets_move, but none is joined to a target that is being read. */
static void targets_adopt(struct targets *targets, struct targets *fresh)
{
    for (size_t i = 0; i < fresh->count; i++) {
        targets->items = (struct target **)must_grow((void *)targets->items, &targets->capacity,
                                                     targets->count + 1, sizeof(void *));
        targets->items[targets->count++] = fresh->items[i];
    }
    targets->incomplete |= fresh->incomplete;
    fresh->count = 0;
    targets_close(fresh);
}

static bool listing_has_changed(const struct look *look)
{
    uint64_t difference = 0;
    for (size_t i = 0; i < look->watch->path_count; i++)
        difference += folder_listing_hash(look->watch->paths[i]);
    for (size_t i = 0; i < look->seen.count; i++)
        difference -= look->seen.items[i].key;
    return difference != 0;
}

static void look_at_paths(struct watch *watch, struct targets *targets, bool is_first)
{
    struct look look;
    for (int tries = 1;; tries++) {
        look = (struct look){.watch = watch, .targets = targets};
        for (size_t i = 0; i < watch->path_count; i++)
            if (!folder_visit(watch->paths[i], is_first, look_at_file, &look))
                targets->incomplete = true;
        if (!look.fresh.count || tries == FOLDER_TRIES || !listing_has_changed(&look))
            break;
        targets_close(&look.fresh);
        free(look.seen.items);
    }
    replace_seen(&watch->files, &look.seen);
    targets_adopt(targets, &look.fresh);
}

static bool has_watched_name(const struct watch *watch, const struct listed_trace *trace)
{
    for (size_t i = 0; i < watch->name_count; i++)
        if (trace_is_named(trace, watch->names[i]))
            return true;
    return false;
}

static bool is_open(const struct targets *targets, uint64_t id)
{
    for (size_t i = 0; i < targets->count; i++)
        if (targets->items[i]->id == id)
            return true;
    return false;
}

/* A privileged program's children get traces of their own. */
static bool is_of_open_run(const struct targets *targets, const struct listed_trace *trace)
{
    for (size_t i = 0; trace->run_id && i < targets->count; i++)
        if (targets->items[i]->program.run_id == trace->run_id)
            return true;
    return false;
}

static bool is_wanted(const struct watch *watch, const struct targets *targets,
                      const struct listed_trace *trace, bool is_first)
{
    if (is_first)
        return watch->wants_every_run && has_watched_name(watch, trace);
    return (watch->follows_names && has_watched_name(watch, trace)) ||
           (watch->follows_runs && is_of_open_run(targets, trace));
}

/* With no `targets`, it only learns which traces are there. */
static void look_at_traces(struct watch *watch, struct targets *targets, bool is_first)
{
    SCOPED_TRACE_FOLDER folder = {0};
    trace_folder_read(&folder);
    if (!watch->trace_folder)
        watch->trace_folder = must_copy(folder.path);
    struct seen_files seen = {0};
    struct targets fresh = {0};
    for (size_t i = 0; i < folder.count; i++) {
        const struct listed_trace *trace = &folder.traces[i];
        uint64_t id = trace->identity.id;
        if (!trace->has_magic)
            continue;
        add_seen(&seen, (struct seen_file){.key = id});
        if (targets && (is_first || !find_seen(&watch->traces, id)) &&
            is_wanted(watch, targets, trace, is_first) && !is_open(targets, id))
            targets_add_if_recording(&fresh, trace->path);
    }
    replace_seen(&watch->traces, &seen);
    if (!targets)
        return;
    size_t known = targets->count;
    targets_adopt(targets, &fresh);
    targets_join_runs(targets, known);
}

static bool trace_folder_may_have_changed(struct watch *watch)
{
    struct stat folder = {0};
    stat(watch->trace_folder, &folder);
    if (folder.st_mtim.tv_sec != watch->folder_changed.tv_sec ||
        folder.st_mtim.tv_nsec != watch->folder_changed.tv_nsec)
        watch->unchanged_looks = 0;
    watch->folder_changed = folder.st_mtim;
    watch->unchanged_looks += watch->unchanged_looks < LOOKS_AFTER_CHANGE;
    return watch->unchanged_looks < LOOKS_AFTER_CHANGE;
}

void watch_look(struct watch *watch, struct targets *targets, bool is_urgent)
{
    if (!is_urgent && monotonic_ms() - watch->looked_ms < LOOK_EVERY_MS)
        return;
    for (size_t i = 0; watch_is_endless(watch) && i < targets->count; i++)
        if (targets->items[i]->is_read && targets->items[i]->kind->rest)
            targets->items[i]->kind->rest(targets->items[i]);
    look_at_paths(watch, targets, false);
    if (watch->follows_runs && (trace_folder_may_have_changed(watch) || is_urgent))
        look_at_traces(watch, targets, false);
    watch->looked_ms = monotonic_ms();
}

static void add_word(const char ***words, size_t *count, size_t *capacity, const char *word)
{
    *words = (const char **)must_grow((void *)*words, capacity, *count + 1, sizeof word);
    (*words)[(*count)++] = word;
}

static bool name_has_trace(const char *name)
{
    SCOPED_TRACE_FOLDER folder = {0};
    trace_folder_read(&folder);
    for (size_t i = 0; i < folder.count; i++)
        if (trace_is_named(&folder.traces[i], name))
            return true;
    return false;
}

/* `word` may be NULL, for the newest trace. */
static enum status start_word(struct watch *watch, struct targets *targets, const char *word)
{
    struct target_word meant =
        word ? target_word_read(word) : (struct target_word){WORD_PID, "", 0};
    struct stat file;
    bool may_be_name = meant.form == WORD_NAME || meant.form == WORD_NAME_OR_FILE;
    bool has_trace = may_be_name && name_has_trace(meant.text);
    bool exists = meant.form != WORD_NAME && stat(meant.text, &file) == 0;
    bool is_name = may_be_name && (has_trace || !exists);
    bool is_path = !is_name && (may_be_name || meant.form == WORD_FILE) && strcmp(word, "-") != 0;
    bool is_watched = exists ? S_ISDIR(file.st_mode) && watch->follows : watch->follows_names;
    if (is_path && (is_watched || (exists && watch->follows_names && S_ISREG(file.st_mode) &&
                                   target_is_recording(target_kind_of_file(word))))) {
        add_word(&watch->paths, &watch->path_count, &watch->path_capacity, meant.text);
        return STATUS_DONE;
    }
    watch->follows_runs |= is_name || meant.form == WORD_PID;
    if (is_name)
        add_word(&watch->names, &watch->name_count, &watch->name_capacity, meant.text);
    if (is_name && !has_trace && watch->follows_names)
        return report(STATUS_DONE, "waiting for a program named '%s'", meant.text);

    size_t first = targets->count;
    enum status status = targets_add(targets, word);
    if (meant.form == WORD_PID && targets->count > first && (watch->follows_names || !word))
        add_word(&watch->names, &watch->name_count, &watch->name_capacity,
                 targets->items[first]->program.name);
    return status;
}

enum status watch_start(struct watch *watch, struct targets *targets, char *const *words,
                        size_t count)
{
    targets->follows_pipes = watch->follows;
    if (!watch->follows && !watch->wants_every_run)
        return targets_add_all(targets, words, count);
    /* First, so that a trace which appears meanwhile counts as new. */
    look_at_traces(watch, NULL, true);
    enum status status = count ? STATUS_DONE : start_word(watch, targets, NULL);
    for (size_t i = 0; i < count && status == STATUS_DONE; i++)
        status = start_word(watch, targets, words[i]);
    if (status == STATUS_DONE && watch->wants_every_run)
        look_at_traces(watch, targets, true);
    if (status == STATUS_DONE)
        look_at_paths(watch, targets, true);
    return status;
}

void watch_free(struct watch *watch)
{
    free((void *)watch->names);
    free((void *)watch->paths);
    free(watch->files.items);
    free(watch->traces.items);
    free(watch->trace_folder);
}
