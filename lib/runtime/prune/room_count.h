/*
 * A folder's count of the room that its ended traces take, in a small file that programs map. It
 * spares most starts a look at every trace, and tells an exit, which may open nothing, whether the
 * folder is full.
 *
 * A new trace takes a slot. Its clean exit adds its room to the count. A later start that finds it
 * ended adds whatever is still missing, and frees the slot. A scan of the folder sets the count
 * right. No trace of another process is touched but on the word of a scan.
 *
 * A child of a privileged program may drop its privileges, so it must not keep this file mapped.
 * Such children add their exits to a second file. Others believe that one only up to the share of
 * the room that children could also fill by logging.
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

/* What exits add to. */
struct wake_ended_room {
    _Atomic uint64_t bytes;
    _Atomic uint64_t has_large; /* an exit has stayed whole, uncounted, since it could not fit */
};

struct wake_room_count {
    struct wake_ended_room ended;
    _Atomic uint64_t cap;     /* that the last scan went by; 0 before the first */
    _Atomic uint64_t allowed; /* the cap, or more if what stays leaves no room for a trace */
    _Atomic uint64_t folder_changed_ns;
    _Atomic uint32_t files, starts; /* at the last scan, and since */
    _Atomic uint32_t is_doubtful;   /* a trace has no slot, or another hand changed the folder */
    _Atomic uint32_t next_slot;
    _Atomic int32_t running; /* runs; one that died may count until the next scan */
    struct wake_room_count_slot slots[WAKE_ROOM_COUNT_SLOTS];
};

struct wake_children_count {
    struct wake_ended_room ended;
    _Atomic uint64_t others_bytes; /* a copy of the folder's count, for the children to read */
};

_Static_assert(sizeof(struct wake_room_count) <= WAKE_ROOM_COUNT_SIZE, "it fits its file");

enum wake_count_kind { WAKE_COUNT_OF_FOLDER, WAKE_COUNT_OF_CHILDREN };

/* Returns its handle, or a negative errno. */
int wake_room_count_open(int folder, enum wake_count_kind kind, bool create);
/* These take either kind. The first gives NULL if it cannot be had. */
void *wake_room_count_map(int fd, enum wake_count_kind kind);
void wake_room_count_unmap(void *count, enum wake_count_kind kind);
/* Whether stores to it are still safe: its file may have been emptied. */
bool wake_room_count_is_usable(void *count, enum wake_count_kind kind);

/* A count that a race has taken below zero reads as zero. */
static inline uint64_t wake_counted(uint64_t bytes)
{
    return bytes > INT64_MAX ? 0 : bytes;
}

/* NULL if the trace has none. */
struct wake_room_count_slot *wake_room_count_find(struct wake_room_count *room_count, uint64_t id);
void wake_room_count_watch(struct wake_room_count *room_count, uint64_t id, const char *name);
/* Looks at up to `most` of the traces that have slots, and counts those that have ended. */
void wake_room_count_settle(struct wake_room_count *room_count, int folder, unsigned most);

#endif
