/* The state of the runtime: one for each process, however many copies of the library it holds. */
#ifndef WAKE_RUNTIME_STATE_RUNTIME_H
#define WAKE_RUNTIME_STATE_RUNTIME_H

#include <errno.h>

#include "lib/format/image.h"
#include "lib/format/site.h"
#include "lib/os/system.h"
#include "lib/os/text.h"
#include "lib/os/write_turn.h"
#include "lib/rules/rule_cache.h"
#include "lib/runtime/state/room.h"

enum { WAKE_THREAD_SLABS = 18 };

enum {
    WAKE_OWN_TRAITS = WAKE_TRAIT_PACKED | WAKE_TRAIT_CUSTOM_TEXT |
                      (WAKE_LIBC_IS_GLIBC ? 0 : WAKE_TRAIT_OTHER_LIBC) |
                      (WAKE_LIBC_HAS_USUAL_ERRNO ? 0 : WAKE_TRAIT_OTHER_ERRNO) |
                      (sizeof(long) == 4 ? WAKE_TRAIT_LONG_32 : 0) |
                      (sizeof(size_t) == 4 ? WAKE_TRAIT_SIZE_32 : 0),
};

enum { WAKE_RECEIVERS = 32 };

/* Which threads are printing just now: see print/receivers.h. */
struct wake_printing {
    _Atomic uint32_t users[WAKE_RECEIVERS], waiting_inside[WAKE_RECEIVERS];
    struct wake_write_turn turn;
};

/* No version of the rules is this one. */
#define WAKE_TABLE_IS_STALE UINT64_MAX

/* Lies in memory that a forked child finds zeroed. */
struct wake_process {
    struct wake_mutex lock;
    _Atomic uint32_t lock_holder;
    struct wake_printing printing;
    uint32_t pid, pid_namespace; /* 0 until it first records */
    bool is_creator;             /* of the trace */
    _Atomic bool recorded, exited;
    _Atomic bool holds_other_traces;              /* so a fork has to wait */
    _Atomic uint32_t claimed_writers[65536 / 32]; /* a bit for each, so that exit skips the rest */
    _Atomic uint32_t claimed_groups[65536 / 32 / 32]; /* a bit for each word of those */
    uint32_t member_slot;                             /* from 1; 0 for none */
    bool is_counted;                                  /* in the trace's `unended` */
    _Atomic bool has_joined, has_ended;               /* as a member of the run */
};

/* What a child inherits, to find its place among the run's members. */
struct wake_lineage {
    uint32_t member_pid, parent_pid; /* the last member of this line, and the one before it */
    uint32_t generation;             /* of that member */
    uint32_t forks;                  /* since it */
    uint64_t forked_uptime;
    uint32_t session;
    bool may_daemonize, is_first_child;
};

struct wake_pruning {
    struct wake_room_count *room_count; /* of the trace's folder; NULL in a child that has parted */
    struct wake_children_count *children; /* or NULL */
    uint64_t cap;                         /* WAKELOG_DIR_SIZE */
    uint64_t allowed;                     /* by the count, when this process last looked */
    bool may_unload;                      /* so what looks like the exit may be none */
};

/* Where a process's trace lies, and so its children's. */
struct wake_trace_folder {
    uint64_t device, inode;
    int handle; /* kept by a privileged program that may leave the path behind; else below 1 */
    char path[WAKE_PATH_MAX];
};

/* Holds no pointer into any copy of the library, which may be unloaded before the others. */
struct wake_runtime {
    struct wake_image image; /* a file, or private memory while there is none */
    struct wake_room room;
    _Atomic bool recording; /* into a file or, if none could be made, for a core alone */
    bool has_file;
    uint64_t wanted_pool_size; /* of a file that is still to be made for the first active object */
    _Atomic uint32_t copies, copies_ever;
    _Atomic bool counts_program; /* among `copies`: see wake_load_listed */
    _Atomic uint32_t next_probe;
    _Atomic uint64_t next_growth_ns; /* when a frozen pool tries again */
    struct wake_site_rates *_Atomic site_rates;

    struct wake_process *process;
    uint32_t ancestor_pid, ancestor_namespace; /* of the last process of this line that recorded */
    uint32_t ancestor_session;
    struct wake_lineage lineage;
    struct wake_pruning pruning;
    void *life_token; /* see wake_life_begin */

    struct wake_thread *thread_slabs[WAKE_THREAD_SLABS];
    uint32_t thread_count, next_reuse;

    struct wake_tag_store *tag_stores;
    _Atomic bool can_name_threads;
    char name_at_start[16]; /* which every thread has until it is given another */

    struct wake_rule_cache rules;
    struct wake_decisions *decisions;
    _Atomic uint64_t *decisions_version; /* in that table */
    struct wake_object *_Atomic objects;
    struct wake_listed_object *listed_objects;
    struct wake_dynamic_sites *_Atomic dynamic_sites;
    struct wake_registered_sites *registered_sites;
    struct wake_output *output;
    char *arena;
    size_t arena_left;

    uint64_t device, inode;
    bool published;
    _Atomic bool parts_at_fork; /* the process was privileged when it last looked */
    struct wake_trace_folder folder;
    char path[WAKE_PATH_MAX]; /* of the trace, or of its folder until it is published */
};

/* NULL until wake_runtime_start has succeeded. */
extern struct wake_runtime *_Atomic wake_the_runtime;

/* Whether the image may take this much more: see room.h. Keeps errno. */
bool wake_may_grow(struct wake_runtime *runtime, uint64_t bytes);

#endif
