/*
 * The bytes of a trace file, little-endian. docs/format.md walks through them.
 *
 *   header | writers | site histories | notices | spare page | heap | pool | units | more heap
 *
 * The file is sparse: whoever first needs a page commits it. Any process of the run and any
 * command may store anything here, so each side checks what it reads.
 */
#ifndef WAKE_FORMAT_LAYOUT_H
#define WAKE_FORMAT_LAYOUT_H

#include <stdatomic.h>
#include <stdint.h>

/* Format 1 has a magic of its own, since its library prunes any file that starts with that one. */
#define WAKE_TRACE_MAGIC "\x89WAKT\r\n\x1a"
#define WAKE_FORMAT_1_MAGIC "\x89WAKE\r\n\x1a"
#define WAKE_TRACE_SUFFIX ".wake"
#define WAKE_UNNAMED_TRACE "wakelog-child" WAKE_TRACE_SUFFIX

enum {
    WAKE_TRACE_VERSION = 2,
    WAKE_MAGIC_SIZE = 8,
    WAKE_HEADERS_SIZE = 8192, /* of the header and its extra part, with room to grow */
    WAKE_SITE_HOLDS = 4,
    WAKE_POOL_PARTS = 15,
    WAKE_HISTORY_PAGES = 512,
    WAKE_CLOCK_SLOTS = 16,
    WAKE_RULE_SLOTS = 16,
    WAKE_CRASH_SLOTS = 8,
    WAKE_BLOCK_BUCKETS = 128,
    WAKE_MEMBER_SLOTS = 9,
    WAKE_NOTICE_SLOTS = 1024,
    WAKE_COMMITTED_RANGES = 32,
};

enum wake_counter_kind { WAKE_COUNTER_MONOTONIC, WAKE_COUNTER_CYCLES };

struct wake_geometry {
    uint64_t file_size;
    uint64_t writers, notices, heap, pool; /* offsets */
    uint32_t unit_size, unit_count, writer_count, notice_count;
    uint32_t page_size;
    uint32_t unit_entry_size; /* in the table behind the pool; 0 in format 1 */
};

/* Written once, before the file has a name. Its texts are terminated. */
struct wake_identity {
    char magic[WAKE_MAGIC_SIZE];
    uint32_t version;
    uint32_t features; /* a reader refuses a bit that it does not know */
    uint64_t checksum; /* of the rest of this struct */
    struct wake_geometry geometry;
    uint64_t id; /* the RANDOM of the file's name */
    uint64_t start_ns;
    uint32_t pid, parent_pid, pid_namespace;
    uint32_t counter_kind;
    uint32_t build_id_length, reserved;
    uint8_t build_id[32];
    char name[64], host[72], executable[1024];
};

/* One straight piece of the line from counter to wall clock: see clock.h. */
struct wake_clock_segment {
    uint64_t counter, ns, scale;              /* as in struct wake_context */
    uint64_t window;                          /* ticks for which it holds */
    uint64_t base_counter, base_monotonic_ns; /* the earlier reading that gives the scale */
    uint64_t check;
    uint64_t reserved;
};

/* Room in the heap for one version of the remembered rules: see rule_store.h. */
struct wake_rule_slot {
    _Atomic uint64_t claimed_ns;
    _Atomic uint64_t offset, capacity, length, checksum;
};

/* How `wakelog record` asks writers to wait for it: see recorder.h. */
struct wake_recorder_link {
    _Atomic uint64_t attached;   /* WAKE_RECORDER_ATTACHED, which stray bytes will not spell */
    _Atomic uint32_t progress;   /* a futex; the recorder adds one for each pass */
    _Atomic uint32_t stalled_at; /* progress + 1 when a writer gave up waiting */
    _Atomic uint32_t wanted;     /* a futex; set by a writer to wake the recorder */
    _Atomic uint32_t waiting;    /* set by a writer that sleeps on `progress` */
};

/* Above the first bit stands the least severe level that a sink of wake_add_sink takes. */
enum { WAKE_HAS_LINE_SINK = 1, WAKE_SINK_LEVEL_SHIFT = 1 };

/* Fields that different threads write lie in different cache lines. */
struct wake_header { // NOLINT(clang-analyzer-optin.performance.Padding)
    struct wake_identity identity;

    /* The pool: see chunk.h. */
    _Alignas(64) _Atomic uint64_t recycle_cursor; /* laps << 32 | the next unit */
    _Alignas(64) _Atomic uint32_t units_used;
    _Atomic uint32_t pool_frozen; /* the file system is too full for it to grow */
    _Atomic uint32_t writers_used, writers_active;
    _Atomic uint64_t reserved, death_serial;
    _Atomic uint64_t dropped; /* records that found no chunk */
    _Alignas(64) struct wake_recorder_link recorder;

    _Alignas(64) _Atomic uint64_t clock_current;
    _Atomic uint64_t clock_claims;
    /* Hints that spare `ps` and the pruner a walk through the records. */
    _Atomic uint64_t active_ns;  /* last sign of life, within a clock segment */
    _Atomic uint32_t clean_exit; /* format 1: the last process has exited; or wakelog.ko has */
    _Alignas(64) _Atomic uint64_t clock[WAKE_CLOCK_SLOTS][8]; /* struct wake_clock_segment */

    /* The heap: see catalog.h. */
    _Atomic uint64_t heap_top;
    _Atomic uint32_t site_ids, block_count;
    _Atomic uint64_t blocks[WAKE_BLOCK_BUCKETS];

    _Atomic uint64_t rules_current; /* see rule_store.h; 0 while there are none */
    uint64_t format_1_deadline;
    struct wake_rule_slot rules[WAKE_RULE_SLOTS];

    _Atomic uint64_t notice_count;

    /* For `wakelog why`. */
    _Atomic uint32_t has_sink; /* WAKE_HAS_LINE_SINK, and the level of other sinks */
    char output[512];          /* where `p` prints, spelt as in WAKELOG_OUTPUT; may be torn */
};

/* Room for one caught crash: see crash_slots.h. */
struct wake_crash_slot {
    _Atomic uint64_t state, offset, size, checksum;
};

enum wake_sign_kind { WAKE_SIGN_NONE, WAKE_SIGN_LOCK, WAKE_SIGN_TOKEN, WAKE_SIGN_KERNEL };

/* How to tell whether a trace is running: see life.h. */
struct wake_life_sign {
    uint64_t device, inode; /* of the file that was made, as against a copy */
    uint32_t kind, token, token_namespace, reserved;
};

/* A process that may be the main one of its run: see members.h. */
struct wake_member {
    _Atomic uint32_t pid; /* 0 for none */
    uint32_t pid_namespace;
    uint32_t parent; /* the nearest ancestor that was a member; 0 for the run's first process */
    _Atomic uint32_t flags;
    _Atomic uint32_t signal; /* that ended it, if that was caught */
    uint32_t session;        /* at the start of the run */
    uint64_t forked_uptime;
    _Atomic uint64_t active_uptime;
};

/* A part that was added to the pool: see pool_parts.h. */
struct wake_stored_part {
    _Atomic uint64_t offset;
    _Atomic uint32_t count, reserved;
};

/* The latest of several moments. Each field only grows. */
struct wake_stored_instant {
    _Atomic uint64_t counter, ns;
};

/* What format 2 adds. It follows the header. A field that is 0 is absent, so more can follow. */
struct wake_header_extra { // NOLINT(clang-analyzer-optin.performance.Padding)
    /* The run that this trace belongs to. */
    uint64_t run_id;       /* the id of the run's first trace */
    uint64_t parent_trace; /* the id of the trace that it parted from at a fork */
    _Atomic uint32_t parted_children, prune_at_child;
    _Atomic uint32_t has_recorded;
    _Atomic uint32_t has_unnamed_children; /* whose traces are files in memory: see part.c */

    /* Clocks. Traces with the same boot and kind of counter share that counter. */
    uint8_t boot_id[16];

    /* How the file is mapped. */
    _Atomic uint64_t grown_size; /* stored once the file is that long; a multiple of the page */
    _Atomic uint64_t committed_changes;
    _Atomic uint64_t committed[WAKE_COMMITTED_RANGES]; /* start << 32 | end, in units of 4 KiB */

    /* Whether the run goes on, and how it ended. An uptime is on the machine's CLOCK_BOOTTIME. */
    struct wake_life_sign life_sign;
    uint64_t start_uptime;
    _Atomic uint64_t active_uptime;
    _Atomic uint32_t unended;        /* processes that share the trace and have marked no end */
    _Atomic uint32_t youngest_child; /* the pid of the last to be forked */
    _Atomic uint32_t crashed_processes;
    _Atomic uint32_t is_tallied; /* an exit has added its room to the count of its folder */
    uint64_t thinned_bytes;      /* the room that it takes since it was thinned; 0 if it was not */
    uint64_t last_words;         /* see ending.h; 0 until a pruner has needed them */
    struct wake_member members[WAKE_MEMBER_SLOTS];

    /* Crashes. */
    _Atomic uint64_t crash_setup; /* enum wake_crash_setup */
    _Atomic uint64_t crash_serial;
    struct wake_crash_slot crash_slots[WAKE_CRASH_SLOTS];

    /* Rules. Both times are on the boot clock. */
    _Atomic uint64_t rules_expired; /* rules with a deadline up to this one have ended */
    _Atomic uint64_t rules_change_began;

    /* The recorder. */
    _Atomic uint64_t announce_name; /* the end of its folder's name, as text: see recorder.h */
    _Atomic uint64_t announce_mark; /* what `attached` of a trace that goes there starts as */

    /* The pool. These count units. */
    _Alignas(64) _Atomic uint64_t kept_window; /* the next << 32 | the end: see write/pool.c */
    _Atomic uint32_t pinned_units;             /* in the chunks that writers keep */
    _Atomic uint32_t rare_units, severe_units, held_units; /* see keeping.h */
    _Atomic uint32_t told_of_freeze;
    _Atomic uint32_t next_writer; /* where the search for a free one goes on */
    _Atomic uint32_t history_pages[WAKE_HISTORY_PAGES / 32]; /* a bit for each that is committed */
    _Atomic uint32_t part_count;
    _Atomic uint32_t burst_units; /* see keeping.h */
    struct wake_stored_part parts[WAKE_POOL_PARTS];

    /* How far losses reach that no later record gives a time: see ending.h. */
    struct wake_stored_instant last_of_ended, last_dropped;
    /* How far the last recorder got, for one that goes on from it. */
    _Atomic uint64_t recorder_records, recorder_ns;
};

_Static_assert(sizeof(struct wake_header) + sizeof(struct wake_header_extra) <= WAKE_HEADERS_SIZE,
               "the writers start there");

enum wake_stored_notice_kind { WAKE_NOTICE_CONTROL = 1, WAKE_NOTICE_SIGNAL };

/* A ring of rare events that any process can add to without owning a chunk. */
struct wake_stored_notice {
    _Atomic uint64_t serial; /* its place in the count, from 1; 0 while it is being written */
    uint64_t counter, ns;
    uint32_t pid;
    uint16_t kind, signal;
    char text[224];
};

/*
 * A stream of chunks with one thread at a time behind it. Its numbers go on when it changes hands.
 */
struct wake_writer {
    _Alignas(64) _Atomic uint64_t owner; /* pid << 32 | tid; 0 when free */
    _Atomic uint64_t next_number;        /* of its next chunk */
    _Atomic uint64_t keep_from;          /* nobody recycles its chunks from this number on */
    _Atomic uint64_t written;            /* records before its current chunk; all, once free */
    _Atomic uint64_t drained;            /* the recorder has its chunks below this number */
    _Atomic uint32_t death;              /* its place among the unclean ends; 0 if none */
    _Atomic uint16_t units;              /* of the chunks that it keeps */
    _Atomic uint8_t history;             /* chunks before `keep_from` that are worth sparing */
    _Atomic uint8_t generation;          /* how often it has been freed */
    _Atomic uint32_t chunk;              /* the first unit of its current chunk */
    _Atomic uint32_t pid_namespace;
    _Atomic uint32_t exited;   /* its process was seen to exit */
    _Atomic uint32_t end_mark; /* for a thread of another pid namespace: see write/writers.h */
};

/* Records follow it. The chunk's last word repeats `state`. */
struct wake_chunk {
    _Atomic uint64_t state;   /* number << 17 | writer << 1 | ready */
    _Atomic uint64_t fill;    /* whole records << 32 | bytes in use, with this struct */
    _Atomic uint64_t first;   /* records that its writer finished before this chunk */
    _Atomic uint64_t started; /* the counter, no later than any of its records */
    _Atomic uint32_t units;   /* its length. In format 1: not 0 if it holds errors and warnings */
    _Atomic uint32_t edges;
    _Atomic uint64_t check; /* of the others but `fill` and `edges` */
};

enum { WAKE_CHUNK_FIRST_OF_THREAD = 1, WAKE_CHUNK_LAST_OF_THREAD = 2, WAKE_CHUNK_EDGES = 3 };

/* An entry of the table behind the pool. */
struct wake_unit {
    _Atomic uint64_t state;   /* see chunk.h; 0 if it was never used */
    _Atomic uint64_t keeping; /* see keeping.h */
};

/* What all processes know of the sites whose ids leave one remainder: see write/site_rate.h. */
struct wake_site_history {
    _Atomic uint64_t due_ns; /* when its rare records so far would have come, at the rare rate */
    _Atomic uint32_t holds[WAKE_SITE_HOLDS];
    _Atomic uint32_t records;
    _Atomic uint16_t overdrawn; /* records beyond the rare rate, since it last had a rest */
    _Atomic uint16_t ahead_ms;  /* `due_ns`, as seen from its last record */
};

enum wake_block_kind { WAKE_BLOCK_SITES = 1, WAKE_BLOCK_CRASH /* only in format 1 */ };

/* An entry of the catalog. `size` bytes follow that never change, then whatever its kind keeps. */
struct wake_block {
    _Atomic uint64_t next; /* offset of the block before it in its bucket */
    uint64_t checksum;     /* of kind and body */
    uint32_t kind, size;
    /* Only for WAKE_BLOCK_SITES. */
    uint32_t first_id;
    _Atomic uint32_t unloaded_by;      /* the last process to unload it, until it is loaded again */
    uint64_t switches;                 /* offset of its switches */
    _Atomic uint64_t rate_limits;      /* offset of a struct wake_rate_limit for each site, or 0 */
    _Atomic uint32_t private_switches; /* a process could not map them, so cannot be switched */
    uint32_t cannot_record;            /* in a kernel: see kernel/interface.h */
};

/*
 * The body of WAKE_BLOCK_SITES: this, the sites, for each switch the index of its site (uint32_t),
 * then strings, each named by its offset from the first. After the body comes a struct
 * wake_site_state for each site.
 */
struct wake_sites_body {
    uint32_t site_count, switch_count;
    uint32_t object; /* its path, or "" for the program */
    uint32_t traits;
};

/* Added to a stored kind: the format has braces, and the string after it is the site's letters. */
enum { WAKE_STORED_BRACES = 0x80 };

struct wake_stored_site {
    uint32_t format, file, func, module, class_name, line;
    uint8_t level, detail, class_bit, kind;
};

struct wake_site_state {
    _Atomic uint8_t flags;   /* with WAKE_FLAG_ASK, in format 2, only the rules say what they are */
    _Atomic uint8_t reached; /* it ran while on, at least once; for a guard, it has been on */
};

struct wake_rate_limit {
    _Atomic uint32_t limit, period_ms; /* a limit of 0 is none */
    _Atomic uint64_t window;           /* its start in ms << 26 | calls let through */
    _Atomic uint64_t held;             /* calls held back, ever */
};

#endif
