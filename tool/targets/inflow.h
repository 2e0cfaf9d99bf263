/* Bytes that can be read only once: from a pipe, or from inside a compressed or tar file. */
#ifndef WAKE_TOOL_TARGETS_INFLOW_H
#define WAKE_TOOL_TARGETS_INFLOW_H

#include <sys/types.h>

#include "tool/model/target.h"

struct inflow {
    const char *name;
    int fd;           /* or, if that is -1: */
    void *pack;       /* libarchive's, at the member to read */
    char damage[160]; /* why it ended early; empty if it has not */
    bool has_ended;
    bool source_failed; /* the damage is in the pipe or the pack, not in the bytes that it gave */
    bool says_if_it_waits; /* once, when a pipe stays open and silent */
    size_t head_length, head_taken;
    unsigned char head[TARGET_HEAD_SIZE];
};

/* Reads ahead, so that `head` has the next bytes. With `may_pause`, a silent pipe ends that. */
void inflow_look_ahead(struct inflow *inflow, bool may_pause);
/* Gives 0 at the end, which `damage` may explain. */
size_t inflow_read(struct inflow *inflow, void *bytes, size_t size);
void inflow_set_damage(struct inflow *inflow, const char *why);

/*
 * Copies one file of that kind to an unnamed file, since kinds seek and map. Returns a read-only
 * descriptor, or reports why not and returns -1.
 */
int inflow_copy(struct inflow *inflow, const struct target_kind *kind, struct timespec modified);

#endif
