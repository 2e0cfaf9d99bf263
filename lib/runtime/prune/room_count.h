/*
 * A folder's count of the room that its ended traces take, in a small file that programs map. It
 * spares most starts a look at every trace, and tells an exit, which may open nothing, whether the
 * folder is full.
 *
 * A new trace takes a slot. Its clean exit adds its room to the count. A later start that finds it
 * ended adds whatever is still missing, and frees the slot. A scan of the folder sets the count
 * right. The count is only a hint: nothing is deleted but on the word of a scan.
 */
#ifndef WAKE_RUNTIME_PRUNE_ROOM_COUNT_H
#define WAKE_RUNTIME_PRUNE_ROOM_COUNT_H

#include "lib/format/folder.h"

enum { WAKE_ROOM_COUNT_SIZE = 8192, WAKE_ROOM_COUNT_SLOTS = 56 };

struct wake_room_count_slot {
    _Atomic uint64_t id;      /* of a trace that was running; 0 for none */
    _Atomic uint64_t counted; /* bytes that its exit has added */
    char name[WAKE_TRACE_NAME_MAX];
};

struct wake_room_count {
    _Atomic uint64_t ended_bytes;
    _Atomic uint64_t cap;     /* that the last scan went by; 0 before the first */
    _Atomic uint64_t allowed; /* the cap, or more if what is spared exceeds that */
    _Atomic uint64_t folder_changed_ns;
    _Atomic uint32_t files, starts; /* at the last scan, and since */
    _Atomic uint32_t is_doubtful;   /* a trace has no slot, or another hand changed the folder */
    _Atomic uint32_t next_slot;
    struct wake_room_count_slot slots[WAKE_ROOM_COUNT_SLOTS];
};

_Static_assert(sizeof(struct wake_room_count) <= WAKE_ROOM_COUNT_SIZE, "it fits its file");

/* Returns its handle, or a negative errno. */
int wake_room_count_open(int folder, bool create);
/* NULL if it cannot be had. */
struct wake_room_count *wake_room_count_map(int fd);
/* Whether stores to it are still safe: its file may have been emptied. */
bool wake_room_count_is_usable(struct wake_room_count *room_count);

/* NULL if the trace has none. */
struct wake_room_count_slot *wake_room_count_find(struct wake_room_count *room_count, uint64_t id);
void wake_room_count_watch(struct wake_room_count *room_count, uint64_t id, const char *name);
/* Looks at up to `most` of the traces that have slots, and counts those that have ended. */
void wake_room_count_settle(struct wake_room_count *room_count, int folder, unsigned most);

#endif
