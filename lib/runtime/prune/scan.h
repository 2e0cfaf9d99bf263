/* One look at every trace of a folder, as runs. */
#ifndef WAKE_RUNTIME_PRUNE_SCAN_H
#define WAKE_RUNTIME_PRUNE_SCAN_H

#include "lib/base/buffer.h"
#include "lib/format/life.h"
#include "lib/runtime/prune/room_count.h"

/* In the order in which they go. */
enum wake_rank {
    WAKE_RANK_CLEAN,
    WAKE_RANK_CHILD,    /* only a child marked no end: it died, or called _exit as children do */
    WAKE_RANK_VANISHED, /* by exec, _exit or a signal that nobody caught */
    WAKE_RANK_CRASH,    /* caught, in any of its processes */
};

/* An ended trace. The first of a run's stands for the run, in the fields from `next` on. */
struct wake_ended {
    const char *name;
    uint64_t id, run_id, bytes;
    uint64_t last_words;               /* 0 until they are needed */
    size_t first_member, member_count; /* in the scan's list */
    uint32_t unended;                  /* processes */
    bool may_thin, is_running;

    struct wake_ended *next; /* trace of its run */
    uint64_t program;        /* a hash of its name */
    uint64_t key, age_ns;    /* what wake_runs_sort goes by */
    enum wake_rank rank;
    bool is_newest, is_spared, is_gone;
};

struct wake_scan {
    int folder;
    struct wake_ended **runs;
    size_t run_count, files;
    uint32_t running; /* first traces of their runs */
    uint64_t bytes;   /* of all ended traces */
    struct wake_buffer names, traces, members, order;
};

#define WAKE_SCOPED_SCAN __attribute__((cleanup(wake_scan_free))) struct wake_scan
/* Gives running traces their slots, if there is a count. False if memory ran out. */
bool wake_scan_take(struct wake_scan *scan, int folder, struct wake_room_count *room_count);
void wake_scan_free(struct wake_scan *scan);

/* What `program` holds for the runs of a program with this name. */
uint64_t wake_program_key(const char *name);

/* By key, and then oldest first. */
void wake_runs_sort(struct wake_ended **runs, size_t count);

#endif
