/* From the word that a user typed to open targets. */
#ifndef WAKE_TOOL_TARGETS_RESOLVE_H
#define WAKE_TOOL_TARGETS_RESOLVE_H

#include "tool/targets/targets.h"

/* What a TARGET word asks for, by its spelling alone. */
struct target_word {
    enum { WORD_PID, WORD_NAME, WORD_NAME_OR_FILE, WORD_FILE, WORD_KERNEL } form;
    const char *text; /* without `pid:` or `name:` */
    uint32_t pid;     /* 0 unless it is a number that a process could have */
};

struct target_word target_word_read(const char *word);

/* Appends what `word` means; NULL is the newest trace. The same file is never added twice. */
enum status targets_add(struct targets *targets, const char *word);
/* The same for each of `words`, up to the first that fails; none at all is the newest trace. */
enum status targets_add_all(struct targets *targets, char *const *words, size_t count);
/* For a file that holds one target. */
enum status target_open_file(const char *path, struct target **target);
/* Appends the newest running trace, or failing that the newest of all. */
enum status targets_add_liveliest(struct targets *targets);
/* Appends each trace in the user's folder, oldest first, or the running ones alone. */
enum status targets_add_folder(struct targets *targets, bool running_only);
/* If `word` is a name: fills the empty `targets` with its newest run that died. */
bool targets_add_earlier_death(struct targets *targets, const char *word);

#endif
