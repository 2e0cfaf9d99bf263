/* From the word that a user typed to open targets. */
#ifndef WAKE_TARGET_RESOLVE_H
#define WAKE_TARGET_RESOLVE_H

#include "target/target.h"

/* All zero is an empty set. */
struct targets {
    struct target **items;
    size_t count, capacity;
};

#define SCOPED_TARGETS __attribute__((cleanup(targets_close))) struct targets
void targets_close(struct targets *targets);

/* Appends what `word` means; NULL is the newest trace. The same file is never added twice. */
enum status targets_add(struct targets *targets, const char *word);
/* Appends each trace in the user's folder, oldest first, or the running ones alone. */
enum status targets_add_folder(struct targets *targets, bool running_only);
/* STATUS_DAMAGED if `status` is STATUS_DONE and any of them is damaged; else `status`. */
enum status targets_status(const struct targets *targets, enum status status);

/* Opens a file as the kind that recognises it. */
enum status target_open_file(const char *path, struct target **target);

#endif
