/* A list of outputs, opened: streams, files and log daemons. */
#ifndef WAKE_RUNTIME_PRINT_DESTINATIONS_H
#define WAKE_RUNTIME_PRINT_DESTINATIONS_H

#include "lib/os/channel.h"
#include "lib/os/system.h"
#include "lib/printf/line.h"
#include "lib/printf/output_list.h"
#include "lib/runtime/state/runtime.h"

struct wake_destination {
    enum wake_output_kind kind;
    unsigned level;
    struct wake_channel channel;
    atomic_bool warned;
    const char *path; /* absolute, so that it means the same after chdir */
};

struct wake_destinations {
    size_t count;
    unsigned first_tag; /* of its channels */
    struct wake_destination destinations[WAKE_OUTPUTS_MAX];
    char shown[sizeof((struct wake_header *)NULL)->output]; /* the list, for `why` */
    char paths[WAKE_OUTPUTS_MAX][WAKE_PATH_MAX];
};

/*
 * Opens all of the list or none. `current`, which may be NULL, is in use meanwhile. Returns 0, or a
 * negative errno and the item that failed.
 */
int wake_destinations_open(struct wake_destinations **opened, const struct wake_output_list *list,
                           const struct wake_destinations *current,
                           const struct wake_output_item **failed);
/* One that cannot be opened keeps what it has. */
void wake_destinations_reopen(struct wake_destinations *destinations);
void wake_destinations_close(struct wake_destinations *destinations);
/* For a list that was never used: also deletes the files that opening it made. */
void wake_destinations_undo(struct wake_destinations *destinations);

/* `line` ends in a newline. The journal takes `entry` instead. May change errno. */
void wake_destination_write(struct wake_destination *destination, struct wake_write_turn *turn,
                            const struct wake_entry *entry, const struct wake_buffer *line);

#endif
