/* A set of open targets. */
#ifndef WAKE_TOOL_TARGETS_TARGETS_H
#define WAKE_TOOL_TARGETS_TARGETS_H

#include <sys/stat.h>

#include "tool/model/target.h"

/* All zero is an empty set. */
struct targets {
    struct target **items;
    size_t count, capacity;
    size_t appended;    /* also counts those that joined an item */
    struct stat *files; /* those behind the items, so that none is added twice */
    size_t file_count, file_capacity;
    size_t passed_over; /* files with events that were left out, for their low rank */
    size_t repeated;    /* files that were left out, since they are among the items already */
    struct contents *contents; /* while a folder is read: its files so far */
    bool incomplete;           /* a trace in the folder could not be read */
    bool follows_pipes; /* set by the caller: a pipe is read as it comes, where its kind can */
};

#define SCOPED_TARGETS __attribute__((cleanup(targets_close))) struct targets
void targets_close(struct targets *targets);
/* An empty set that knows the files of `targets`, and so adds none of them again. */
struct targets targets_sequel(const struct targets *targets);

/*
 * A run may have several traces. They follow each other in `items`, and the first has its main
 * process. This gives the number of them, from `first` on; 1 for any other target.
 */
size_t targets_run_length(const struct targets *targets, size_t first);
/* Running while any process is, unless the main one has died. */
enum run_state targets_run_state(const struct targets *targets, size_t first);
/* Closes the ended traces of runs that go on in others, and so leaves what can be switched. */
void targets_drop_ended_parts(struct targets *targets);

void targets_append(struct targets *targets, struct target *target);
/* Appends the targets of `from`, which is left with none. */
void targets_move(struct targets *targets, struct targets *from);
/* STATUS_DAMAGED if `status` is STATUS_DONE and any of them is damaged; else `status`. */
enum status targets_status(const struct targets *targets, enum status status);

/*
 * Opens a file or a pipe to read. "-" is standard input. `waits` is for a pipe with no writer yet.
 */
enum status target_open_input(const char *path, bool waits, int *fd, struct stat *file);
/* The kind of a file that begins with these bytes, or NULL. */
const struct target_kind *target_kind_of_head(const unsigned char *head, size_t length);
/* Says why no kind has recognised them. */
enum status target_refuse_head(const char *path, const unsigned char *head, size_t length);
/* Whether that is the kind of a trace or an archive. */
bool target_is_recording(const struct target_kind *kind);
/* The kind of a regular file, or NULL. Prints nothing. */
const struct target_kind *target_kind_of_file(const char *path);

#endif
