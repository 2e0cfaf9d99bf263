/* From the word that a user typed to open targets. */
#ifndef WAKE_TOOL_TARGETS_RESOLVE_H
#define WAKE_TOOL_TARGETS_RESOLVE_H

#include <sys/stat.h>

#include "tool/model/target.h"

/* All zero is an empty set. */
struct targets {
    struct target **items;
    size_t count, capacity;
    struct stat *files; /* those behind the items, so that none is added twice */
    size_t file_count, file_capacity;
    bool incomplete; /* a trace in the folder could not be read */
};

/* What a TARGET word asks for, by its spelling alone. */
struct target_word {
    enum { WORD_PID, WORD_NAME, WORD_NAME_OR_FILE, WORD_FILE, WORD_KERNEL } form;
    const char *text; /* without `pid:` or `name:` */
};

struct target_word target_word_read(const char *word);

#define SCOPED_TARGETS __attribute__((cleanup(targets_close))) struct targets
void targets_close(struct targets *targets);

/* Appends what `word` means; NULL is the newest trace. The same file is never added twice. */
enum status targets_add(struct targets *targets, const char *word);
/* The same for each of `words`, up to the first that fails; none at all is the newest trace. */
enum status targets_add_all(struct targets *targets, char *const *words, size_t count);
/* Appends the newest running trace, or failing that the newest of all. */
enum status targets_add_liveliest(struct targets *targets);
/* Appends each trace in the user's folder, oldest first, or the running ones alone. */
enum status targets_add_folder(struct targets *targets, bool running_only);
/* If `word` is a name: fills the empty `targets` with its newest run that died.
 */
bool targets_add_earlier_death(struct targets *targets, const char *word);

/*
 * A run may have several traces. They follow each other in `items`, and the first has its main
 * process. This gives the number of them, from `first` on; 1 for any other target.
 */
size_t targets_run_length(const struct targets *targets, size_t first);
/* Running while any process is, unless the main one has died. */
enum run_state targets_run_state(const struct targets *targets, size_t first);
/* Closes the ended traces of runs that go on in others, and so leaves what can be switched. */
void targets_drop_ended_parts(struct targets *targets);

/* Appends the targets of `from`, which is left with none. */
void targets_move(struct targets *targets, struct targets *from);
/* STATUS_DAMAGED if `status` is STATUS_DONE and any of them is damaged; else `status`. */
enum status targets_status(const struct targets *targets, enum status status);

/* Opens a file as the kind that recognises it. "-" is standard input. */
enum status target_open_file(const char *path, struct target **target);
/* The kind of a regular file, or NULL. Prints nothing. */
const struct target_kind *target_kind_of_file(const char *path);

/* "running", "exited" or "died"; "unknown" if that cannot be told, or it has no program. */
const char *run_state_name(enum run_state state);

#endif
