/* Which of the full files of a rotation stay. */
#ifndef WAKE_TOOL_ARCHIVE_RETENTION_H
#define WAKE_TOOL_ARCHIVE_RETENTION_H

#include "tool/archive/parts.h"

/* Each holds unless it is 0. The first two take in the current file. */
struct keep_limits {
    uint64_t files, bytes, age_ns;
};

/* All zero is an empty one. */
struct retention {
    struct full_part *parts; /* oldest first */
    size_t count, capacity;
    uint64_t bytes;
};

/* `age_ns` is that of its last record. */
void retention_add(struct retention *retention, uint64_t part, uint64_t size, uint64_t age_ns);
/* Removes the oldest files until the limits hold, with a current file of `current_size`. */
void retention_apply(struct retention *retention, const struct keep_limits *limits,
                     const struct wake_file_place *place, uint64_t current_size);
void retention_free(struct retention *retention);

#endif
