/*
 * A process at one moment, as a core, a caught crash or ptrace gives it: all that unwinding needs.
 */
#ifndef WAKE_TOOL_UNWIND_PROCESS_SNAPSHOT_H
#define WAKE_TOOL_UNWIND_PROCESS_SNAPSHOT_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/format/crash.h"

enum { BUILD_ID_MAX = 32 };

struct build_id {
    uint8_t bytes[BUILD_ID_MAX];
    size_t length; /* 0 if it is not known */
};

struct awaited_mutex {
    uint64_t address; /* 0 for none */
    uint32_t holder;
    bool is_timed;
};

struct snapshot_thread {
    uint32_t tid;
    uint64_t pc;
    uint64_t registers[WAKE_CRASH_REGISTERS]; /* by DWARF number */
    uint64_t system_call;                     /* its number, if the thread is in one */
    bool lacks_registers;
    char name[16];                /* "" if it is not known */
    struct awaited_mutex awaited; /* only if the snapshot `is_live` */
};

struct snapshot_object {
    uint64_t start, end;
    char *path;
    char *live_path; /* the same file by way of /proc, or NULL */
    struct build_id build_id;
    bool is_executable;
    bool deleted;   /* the file at `path` is no longer the one that was loaded */
    bool in_memory; /* the vDSO has no file */
};

struct snapshot_region {
    uint64_t address, size;
    const unsigned char *bytes;
    bool is_owned; /* else they are borrowed */
};

struct fault {
    int signal;       /* 0 for none */
    int code;         /* as si_code */
    uint64_t address; /* if `code` is positive; else the sender's pid, if it has a sender */
    bool has_code;
};

/* All zero is an empty snapshot. */
struct process_snapshot {
    uint32_t machine, pid;
    uint64_t ns; /* 0 if it is not known */
    struct fault fault;
    bool handled, overflow, may_dump; /* as in enum wake_crash_flag */
    bool is_live;                     /* its regions are not all from one moment */
    struct snapshot_thread *threads;  /* the one that took the signal is first */
    size_t thread_count, thread_capacity;
    struct snapshot_object *objects;
    size_t object_count, object_capacity;
    struct snapshot_region *regions; /* by address, once snapshot_sort_regions has run */
    size_t region_count, region_capacity;
    const void *file; /* the mapping that the regions lie in, or NULL */
    size_t file_size;
};

void snapshot_free(struct process_snapshot *snapshot);

struct snapshot_thread *snapshot_add_thread(struct process_snapshot *snapshot);
/* `path` is spelt as in /proc, with a mark if the file was deleted. */
struct snapshot_object *snapshot_add_object(struct process_snapshot *snapshot, const char *path);
void snapshot_add_region(struct process_snapshot *snapshot, struct snapshot_region region);
void snapshot_sort_regions(struct process_snapshot *snapshot);

/* What is preserved from `address` to the end of its region; of size 0 if nothing is. */
struct snapshot_region snapshot_memory(const struct process_snapshot *snapshot, uint64_t address);
/* False if not all of it is preserved. */
bool snapshot_peek(const struct process_snapshot *snapshot, uint64_t address, void *to,
                   size_t size);
/*
 * Gives back the pages of its file that have been read, so that a large core takes little memory.
 */
void snapshot_release_pages(const struct process_snapshot *snapshot);
struct snapshot_object *snapshot_executable(const struct process_snapshot *snapshot);

/* `body` is untrusted, and must outlive the snapshot. False if it is malformed. */
bool snapshot_read_crash(struct process_snapshot *snapshot, const void *body, size_t size,
                         const char *executable);

/* One that is too long to keep counts as unknown. */
struct build_id build_id_from(const void *bytes, size_t length);
bool build_ids_equal(const struct build_id *a, const struct build_id *b);
const char *build_id_text(const struct build_id *id, char text[2 * BUILD_ID_MAX + 1]);

#endif
