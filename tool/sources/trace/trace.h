/*
 * What a trace offers beyond the common interface: to cores, which hold one, and to the recorder.
 */
#ifndef WAKE_TOOL_SOURCES_TRACE_TRACE_H
#define WAKE_TOOL_SOURCES_TRACE_TRACE_H

#include <sys/stat.h>

#include "lib/format/image.h"
#include "tool/model/batch.h"

extern const struct target_kind trace_kind;

/* An ended trace in `size` bytes of memory, aligned to 8, that outlive it. `path` names it. */
enum status trace_open_memory(const char *path, const void *bytes, size_t size,
                              struct target **target);

/* The same for bytes from malloc, which it owns whether it succeeds or not. */
enum status trace_open_allocated(const char *path, void *bytes, size_t size,
                                 struct target **target);

/* Whether it is a trace, and that of wakelog.ko: running, or not. */
bool trace_is_kernels(const struct target *target);
/* Why a site that has `cannot_record` cannot. */
const char *site_obstacle_text(const struct site *site);
/* As its kind opens it, but never to write. */
enum status trace_open_to_look(const char *path, int fd, struct target **target);

/* The rest take a target of trace_kind. */
const struct wake_identity *trace_identity(struct target *target);
struct wake_header_extra *trace_extra(struct target *target);
/* Refuses, with the reason, what the running kernel's trace cannot do. */
enum status trace_check_kernel_change(struct target *target, const struct wake_rules *batch);
/* Looks again, and updates `program`. */
bool trace_is_running(struct target *target);
/* The room that it takes, given the status of its file. */
uint64_t trace_bytes_used(struct target *target, const struct stat *file);
/* Makes them one run, whose state and end come from the trace of its main process. */
void trace_join_run(struct target *const *traces, size_t count);
/* The processes that have recorded and still hold a stream, as they see their own pids. */
size_t trace_members(struct target *target, uint32_t *pids, size_t capacity);
/* Those of them that have ended, and marked no exit. */
size_t trace_vanished_members(struct target *target, uint32_t *pids, size_t capacity);
/* Whether the process holds a stream, or made the trace. */
bool trace_has_member(struct target *target, uint32_t pid);
/* Whether a child has left it at a fork, for a trace of its own. */
bool trace_has_parted_children(struct target *target);
/* Holds the sites of every batch collected so far. Ids are only ever added. */
const struct site_table *trace_site_table(struct target *target);

/*
 * After `start`: replaces `batch` with what is new, at most about `max_bytes`. If one record
 * happened before another it is in no later batch; a record that was being written meanwhile may
 * come a batch late. The last batch of an ended trace closes with EVENT_END.
 */
enum next trace_collect(struct target *target, struct batch *batch, size_t max_bytes);

/*
 * After `start`: from now on writers wake the recorder and, if they are to `wait`, wait for each
 * trace_collect, which also reports progress.
 * With `skip_past` what the trace already holds is neither collected nor counted as lost.
 * Refused while another recorder is attached. Closing the target detaches.
 */
enum status trace_attach_recorder(struct target *target, bool wait, bool skip_past);
/* After that, with `skip_past`: counts as lost what came since the last recorder left. */
void trace_go_on_from_last_recorder(struct target *target);
/* NULL if it had ended before the recorder came. */
struct wake_recorder_link *trace_recorder_link(struct target *target);

/*
 * Copies an ended one into the empty file `fd`. A copy above `whole_up_to` bytes is thinned, as in
 * lib/format/thin.h. 0 or an errno.
 */
int trace_copy(struct target *target, int fd, uint64_t whole_up_to, uint64_t thin_to);

/* many_traces.c */
/* Changes within a segment of the clock of any record. It reads one cache line. */
uint64_t trace_activity(struct target *target);
/* Whether the last trace_collect left some for the next. */
bool trace_has_backlog(struct target *target);
/* Its events have streams below this. */
uint32_t trace_stream_count(struct target *target);
/* Gives back the memory that reading took. */
void trace_release_pages(struct target *target);
/* Whether reading it would take far more memory than its file does. */
bool trace_claims_too_much(struct target *target);

#endif
