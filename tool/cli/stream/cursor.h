/*
 * How far each stream of each target has been read. A record may become visible after a later one
 * of another thread, so one time for a whole target would leave gaps.
 *
 * A trace forgets its past but counts it, so its streams are marked by a count of records, read or
 * lost. An archive is read from the middle, so its streams, and all notices without a count, are
 * marked by their latest time.
 */
#ifndef WAKE_TOOL_CLI_STREAM_CURSOR_H
#define WAKE_TOOL_CLI_STREAM_CURSOR_H

#include "tool/model/target.h"

struct place {
    uint64_t counter, ns;
    uint64_t count; /* of records, or of the events at just that counter */
};

struct mark {
    uint64_t target_id, stream;
    struct place reached;
    struct place start; /* as `reached` was when this reading of the target began */
    uint64_t passed;    /* towards `start.count` */
    bool is_held;       /* an event was left for a later reading */
};

/* All zero is a cursor at the beginning, with no file. */
struct cursor {
    const char *path;
    void *marks; /* a tree */
    struct mark *recent, *recent_summary;
    size_t count;
    bool has_moved;
};

/* A file that does not exist is the beginning. */
enum status cursor_load(struct cursor *cursor, const char *path);
/* Call it only once all that it has passed is written. The file changes whole or not at all. */
enum status cursor_save(struct cursor *cursor);
void cursor_free(struct cursor *cursor);

/* Before a target is read: adjusts `reading`. Refuses one in which no place can be kept. */
enum status cursor_begin(struct cursor *cursor, const struct target *target,
                         struct reading *reading);
/* Moves past an archive's files that are gone. True, with the loss, if some were still unread. */
bool cursor_pass_removed(struct cursor *cursor, struct target *target, struct event *loss);
/*
 * Moves past the event, and says whether it is new. A count is cut down to what is new. An event
 * after `until_ns` is left for a later reading, with the rest of its stream.
 */
bool cursor_pass(struct cursor *cursor, const struct target *source, struct event *event,
                 uint64_t until_ns);

/* For cursor_file.c. */
struct mark *cursor_mark(struct cursor *cursor, uint64_t target_id, uint64_t stream);
/* Lists the marks, having merged the oldest if they are too many. The caller frees the list. */
struct mark **cursor_list(struct cursor *cursor, size_t *count);

#endif
