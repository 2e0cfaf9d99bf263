/* Finding the file that an object was loaded from, and refusing any other. */
#ifndef WAKE_TOOL_UNWIND_BINARY_H
#define WAKE_TOOL_UNWIND_BINARY_H

#include <libelf.h>

#include "tool/unwind/process_snapshot.h"

enum binary_verdict {
    BINARY_UNEXAMINED,
    BINARY_MATCHES,
    BINARY_UNVERIFIED, /* the object's build id is not known */
    BINARY_MISSING,
    BINARY_MISMATCHED,
};

struct binary {
    enum binary_verdict verdict;
    char *path;               /* of the file that is used or refused, or NULL */
    Elf *elf;                 /* or NULL */
    struct build_id build_id; /* of the file that was refused */
    int error;                /* why it is missing */
};

/* `elsewhere` is NULL, or a file or a folder to try before the object's own path. */
struct binary binary_find(const struct snapshot_object *object, const char *elsewhere);
void binary_free(struct binary *binary);

#endif
