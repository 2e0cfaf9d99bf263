/*
 * Whether a trace is running: the one answer, for pruners, readers and the recorder.
 *
 * A trace names its sign of life, which lasts as long as any process maps the trace:
 *   a lock    on the file, where a mapping keeps it;
 *   a token   of the system's, elsewhere;
 *   none      if neither could be had.
 * A sign speaks only for the file that the program made. Of a copy nothing is known, unless each
 * of its processes has marked its end.
 */
#ifndef WAKE_FORMAT_LIFE_H
#define WAKE_FORMAT_LIFE_H

#include "lib/format/image.h"
#include "lib/os/life.h"

/* The start of a trace file, as it lies there. */
struct wake_file_head {
    struct wake_header header;
    struct wake_header_extra extra; /* all zero for format 1 */
};

/* False if the file is no trace. The identity is unchecked, but its texts are terminated. */
bool wake_file_head_read(int fd, struct wake_file_head *head);

/* Gives the new trace in `fd` its sign. Returns a page that must stay mapped with it, or NULL. */
void *wake_life_begin(struct wake_image *image, int fd);

/* `fd` is -1 for a trace that is in no file. */
enum wake_life wake_life_of(int fd, const struct wake_identity *identity,
                            const struct wake_header_extra *extra);
/* The same for a file whose head has not been read. */
enum wake_life wake_file_life(int fd);

/* What puts traces in order, however the wall clock was set. */
struct wake_present {
    uint64_t boot_wall_ns; /* when the machine booted, by the wall clock as it is now */
    uint64_t wall_ns;
};

struct wake_present wake_present_now(void);
/* When the trace started, and when it last showed life, by that wall clock. */
uint64_t wake_started_at(const struct wake_file_head *head, const struct wake_present *present);
uint64_t wake_active_at(const struct wake_file_head *head, const struct wake_present *present);

static inline uint64_t wake_run_of(const struct wake_file_head *head)
{
    return head->extra.run_id ? head->extra.run_id : head->header.identity.id;
}

#endif
