/* Finding the file that an object was loaded from and its debug file, and refusing any other. */
#ifndef WAKE_TOOL_UNWIND_BINARY_H
#define WAKE_TOOL_UNWIND_BINARY_H

#include "tool/unwind/stacks.h"

/* Where to look, beside the paths that the process had. All zero is nowhere else. */
struct binary_search {
    const char *elsewhere; /* a file, a folder or another system's root, to try first */
    bool debuginfod;       /* ask the servers in DEBUGINFOD_URLS last */
};

enum binary_verdict {
    BINARY_MISSING,
    BINARY_MATCHES,
    BINARY_UNVERIFIED, /* the object's build id is not known */
    BINARY_MISMATCHED,
    BINARY_DAMAGED,
};

/* All zero is one that is missing. */
struct binary {
    enum binary_verdict verdict;
    char *path;               /* of the file that is used or refused, or NULL */
    struct build_id build_id; /* of that file */
    int error;                /* why it is missing; 0 if there is no such file */
    bool has_code, has_dwarf;
};

static inline bool binary_is_usable(const struct binary *binary)
{
    return binary->path &&
           (binary->verdict == BINARY_MATCHES || binary->verdict == BINARY_UNVERIFIED);
}

struct binary binary_examine(const char *path, const struct build_id *wanted);
/*
 * Gives a debug file, which has names but no unwind tables, only if the file itself is not there.
 */
struct binary binary_find(const struct snapshot_object *object, const char *elsewhere);
/* Looks in `elsewhere` alone. `link` is the name that the object gives its debug file, or NULL. */
struct binary binary_find_debug(const struct snapshot_object *object, const char *link,
                                const char *elsewhere);
void binary_free(struct binary *binary);
/* Visits that file, or those in the folder's first levels, until `visit` returns true. */
void binary_scan_folder(const char *folder, bool (*visit)(void *context, const char *path),
                        void *context);

/* Notes why the file could not be used or not be checked, if that is so. */
void binary_add_note(struct stacks *stacks, const struct snapshot_object *object,
                     const struct binary *binary);

#endif
