/*
 * A folder's count of the room that its ended traces take, in a small file that programs map. It
 * spares most starts a look at every trace, and tells an exit, which may open nothing, whether the
 * folder is full.
 *
 * A new trace takes a slot. Its clean exit adds its room to the count. A later start that finds it
 * ended adds whatever is still missing, and frees the slot. A survey of the folder sets the count
 * right. The tally is only a hint: nothing is deleted but on the word of a survey.
 */
#ifndef WAKE_RUNTIME_PRUNE_TALLY_H
#define WAKE_RUNTIME_PRUNE_TALLY_H

#include "lib/format/folder.h"

enum { WAKE_TALLY_SIZE = 8192, WAKE_TALLY_SLOTS = 56 };

struct wake_tally_slot {
    _Atomic uint64_t id;      /* of a trace that was running; 0 for none */
    _Atomic uint64_t counted; /* bytes that its exit has added */
    char name[WAKE_TRACE_NAME_MAX];
};

struct wake_tally {
    _Atomic uint64_t ended_bytes;
    _Atomic uint64_t cap;     /* that the last survey went by; 0 before the first */
    _Atomic uint64_t allowed; /* the cap, or more if what is spared exceeds that */
    _Atomic uint64_t folder_changed_ns;
    _Atomic uint32_t files, starts; /* at the last survey, and since */
    _Atomic uint32_t is_doubtful;   /* a trace has no slot, or another hand changed the folder */
    _Atomic uint32_t next_slot;
    struct wake_tally_slot slots[WAKE_TALLY_SLOTS];
};

_Static_assert(sizeof(struct wake_tally) <= WAKE_TALLY_SIZE, "it fits its file");

/* Returns its handle, or a negative errno. */
int wake_tally_open(int folder, bool create);
/* NULL if it cannot be had. */
struct wake_tally *wake_tally_map(int fd);
/* Whether stores to it are still safe: its file may have been emptied. */
bool wake_tally_is_usable(struct wake_tally *tally);

/* NULL if the trace has none. */
struct wake_tally_slot *wake_tally_find(struct wake_tally *tally, uint64_t id);
void wake_tally_watch(struct wake_tally *tally, uint64_t id, const char *name);
/* Looks at up to `most` of the traces that have slots, and counts those that have ended. */
void wake_tally_settle(struct wake_tally *tally, int folder, unsigned most);

#endif
