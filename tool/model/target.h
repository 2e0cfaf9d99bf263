/* Every kind of target behind one interface: its sites, its switches and its events. */
#ifndef WAKE_TOOL_MODEL_TARGET_H
#define WAKE_TOOL_MODEL_TARGET_H

#include "lib/rules/rules.h"
#include "tool/base/allocate.h"
#include "tool/base/report.h"
#include "tool/model/event.h"

enum run_state { STATE_NONE, STATE_RUNNING, STATE_EXITED, STATE_DIED };

/* "running", "exited" or "died"; "unknown" if that cannot be told, or it has no program. */
const char *run_state_name(enum run_state state);

/* What is known of the program behind a target. No string is NULL. */
struct program {
    const char *name, *host, *executable;
    const char *output; /* where `p` prints, spelt as in WAKELOG_OUTPUT */
    uint32_t has_sink;  /* as in struct wake_header */
    const uint8_t *build_id;
    size_t build_id_length;
    uint32_t pid;
    uint64_t run_id; /* shared by the traces of one run; 0 if it is not known */
    uint64_t start_ns, active_ns;
    uint64_t saved_ns;    /* when `wakelog save` took it, or 0 */
    uint64_t counter_id;  /* what an archive stores of that in struct target */
    unsigned crash_setup; /* enum wake_crash_setup, as far as it is known */
    enum run_state state;
    int signal;     /* that ended it; 0 if none is known */
    bool main_died; /* it is running, but only in children that its main process left */
};

/* Each site once, in the target's own order. WAKE_MAX_LEVEL's removal markers stand apart. */
struct site_list {
    struct site **sites, **removed;
    size_t count, removed_count;
};

/* A larger size for a running program's trace. */
struct resize {
    uint64_t bytes;
    const char *typed;
    bool dry_run; /* only checks that it could be done */
};

struct change {
    const struct wake_rules *batch; /* with their deadlines and limits; may be empty */
    const char *text;               /* for the notice in the trace; NULL for none */
};

/* The bounds and `tail` let a target skip work; it may give more, so the caller still filters. */
struct reading {
    bool follow;
    bool counts_streams;  /* each loss must name its stream, if it has one */
    bool takes_bare_core; /* one with no trace gives just its end */
    uint64_t since_ns;
    uint64_t until_ns; /* 0 for no bound. A loss that began before it is still wanted */
    uint64_t tail;     /* only this many last records are wanted; 0 for all */

    /* Records may be left out unless both of these want them. Either may be NULL. */
    bool (*wants_site)(void *context, const struct site *site);
    bool (*wants_thread)(void *context, uint32_t tid);
    /* Or, unless 0: only this many last ones of each thread are wanted, and a count of the rest. */
    uint64_t thread_tail;
    void (*count_skipped)(void *context, uint32_t pid, uint32_t tid, uint64_t records);
    void *context;
};

enum next { NEXT_EVENT, NEXT_IDLE, NEXT_END }; /* idle: following, and nothing new yet */

/* A kind embeds this as the first member of its own struct. */
struct target {
    const struct target_kind *kind;
    const char *path;
    struct program program;
    uint64_t id;         /* the same for every copy of it, under any name; 0 if it has none */
    bool is_side_trace;  /* another open trace of its run has the main process */
    uint64_t counter_id; /* equal for targets whose events share a counter; 0 if unknown */
    bool is_read;        /* a merge has come to its end */
    bool damaged;        /* set by report_damage */
};

enum { TARGET_HEAD_SIZE = 4096 };

/* A job that a kind cannot do is NULL. Each reports its own errors. */
struct target_kind {
    const char *noun; /* with its article: "an archive" */
    /* `head` is the file's first TARGET_HEAD_SIZE bytes, or all of it. */
    bool (*recognise)(const unsigned char *head, size_t length);
    /* Owns `fd`, which is read-only, whether it succeeds or not. */
    enum status (*open)(const char *path, int fd, struct target **target);
    /* The same for a pipe that is followed, from which `head` has been read. */
    enum status (*open_pipe)(const char *path, int fd, const unsigned char *head, size_t length,
                             struct target **target);
    void (*close)(struct target *target);

    /*
     * These bound the copy of a piped or packed file. 0 is 1 TiB, and any number of zeros in a row.
     */
    uint64_t size_max, zeros_max;
    /* How long the file says that it is, or 0 if too little of it is there to tell. */
    uint64_t (*stated_size)(int fd);

    /* As they are now. The list lasts until the next call; its sites as long as the target. */
    enum status (*sites)(struct target *target, struct site_list *list);
    /* The rules that it remembers, oldest first. */
    void (*rules)(struct target *target, struct wake_rules *rules);
    enum status (*change)(struct target *target, const struct change *change);
    enum status (*resize)(struct target *target, const struct resize *resize);

    /* `next` never blocks. `start` may be called again, to read from the beginning. */
    enum status (*start)(struct target *target, const struct reading *reading);
    enum next (*next)(struct target *target, struct event *event);
    /* Once it has been read: lets go of its file and buffers. Only its sites and `close` remain. */
    void (*rest)(struct target *target);
    /* How much has been read, from 0 to 1. */
    double (*progress)(struct target *target);
    /* For a target of several programs: the one behind its last event, or NULL. */
    const char *(*name_program)(struct target *target, const struct event *event);
    /* Calls `visit` with each caught crash: see lib/format/crash.h. */
    void (*crashes)(struct target *target, void (*visit)(void *, const void *body, size_t size),
                    void *context);
};

/* From a boot's id of 16 bytes, which is all zero if unknown, and an enum wake_counter_kind. */
uint64_t counter_id_of(const uint8_t *boot_id, uint32_t counter_kind);

/* Marks the target, and says where the damage is. */
__attribute__((format(printf, 2, 3))) void report_damage(struct target *target, const char *format,
                                                         ...);

/* The name of the program that an event of this target came from. */
const char *target_program_name(struct target *source, const struct event *event);

#endif
