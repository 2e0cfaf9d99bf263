/*
 * All that a printed line meets stands in one table: the list of outputs, the line format and each
 * sink. Threads and signal handlers read it with no lock, while the program may change it.
 *
 * A slot is live while its bit is set in the mask of its role. A reader counts itself among the
 * slot's users, and only then checks the bit. A changer clears the bit, and only then looks at the
 * count. All of these are sequentially consistent, so at least one of the two sees the other. A
 * slot that is not live and has no users may be freed and filled again.
 *
 * The counts lie in memory that a forked child finds zeroed: the threads behind them are gone.
 */
#ifndef WAKE_RUNTIME_PRINT_RECEIVERS_H
#define WAKE_RUNTIME_PRINT_RECEIVERS_H

#include "lib/printf/line_format.h"
#include "lib/printf/zone.h"
#include "lib/runtime/print/destinations.h"

enum wake_role {
    WAKE_ROLE_DESTINATIONS, /* at most one; with none, lines go to stderr */
    WAKE_ROLE_FORMAT,       /* at most one */
    WAKE_ROLE_LINE_SINK,    /* at most one, in place of the destinations */
    WAKE_ROLE_EVENT_SINK,   /* beside them */
    WAKE_ROLES,
};

enum { WAKE_NO_RECEIVER = -1 };

struct wake_chosen_format {
    struct wake_line_format line;
    struct wake_zone zone;
    struct wake_identity identity; /* the names of the host and program, if there is no trace */
};

struct wake_receiver {
    enum wake_role role;
    void (*function)(void); /* of a sink */
    void *data;             /* a sink's context; else pages that the slot owns */
    _Atomic unsigned level; /* of an event sink */
    _Atomic uint32_t generation;
};

/* Holds no pointer into this copy of the library, since several copies share it. */
struct wake_output {
    _Atomic uint32_t live[WAKE_ROLES];
    struct wake_receiver slots[WAKE_RECEIVERS];
    struct wake_destination standard_error;
};

/* For readers. A slot that is held stays as it is until it is released. */
bool wake_receiver_hold(struct wake_runtime *runtime, enum wake_role role, int slot);
/* The one slot of its role, or WAKE_NO_RECEIVER. */
int wake_receiver_hold_only(struct wake_runtime *runtime, enum wake_role role);
void wake_receiver_release(struct wake_runtime *runtime, int slot);

/* The rest need the runtime's lock. */

/* A slot that can be filled, or WAKE_NO_RECEIVER. */
int wake_receiver_vacant(struct wake_runtime *runtime);
/* The data of the one slot of its role, or NULL. */
void *wake_receiver_current(struct wake_runtime *runtime, enum wake_role role);
/* Fills a vacant slot, and makes it live: beside the other event sinks, or else alone. */
void wake_receiver_install(struct wake_runtime *runtime, int slot, enum wake_role role,
                           void (*function)(void), void *data);

#endif
