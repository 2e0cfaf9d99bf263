/*
 * The processes of a run, and which is its main one.
 *
 * A forked process becomes a member when it first records. A trace keeps the run's first process
 * and the last two members of each of four generations below it, which is enough to tell an only
 * child from one of several workers. The first process is the main one, until it leaves a daemon
 * behind. Its child's new session would prove that, but a sandbox may kill a process that asks for
 * its session. So a reader adds that proof while the child lives, and later the marks decide.
 */
#ifndef WAKE_FORMAT_MEMBERS_H
#define WAKE_FORMAT_MEMBERS_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/format/layout.h"

/* A launcher that does not wait has left by then. */
#define WAKE_MEMBER_LAUNCH_NS UINT64_C(50000000)

enum wake_member_flag {
    WAKE_MEMBER_EXITED = 1 << 0,
    WAKE_MEMBER_MAY_DAEMONIZE = 1 << 1, /* its program can start a session */
    WAKE_MEMBER_LEFT_CHILD = 1 << 2,    /* the youngest child lived when it exited */
    WAKE_MEMBER_GRANDCHILD = 1 << 3,    /* of `parent`, through a process that never recorded */
    WAKE_MEMBER_BORN_ORPHAN = 1 << 4,   /* `parent` ended right after the fork */
    WAKE_MEMBER_ENDED_ORPHAN = 1 << 5,  /* `parent` had ended when it marked its own end */
    WAKE_MEMBER_ENDED_BLIND = 1 << 6,   /* the system would not tell that */
    WAKE_MEMBER_ENDED_EARLY = 1 << 7,   /* in a new session, before a launcher need have left */
    /* Never stored: what a reader finds of a process that lives. */
    WAKE_MEMBER_ALIVE = 1 << 30,
    WAKE_MEMBER_NEW_SESSION = 1 << 29,
};

/* The members come from all the traces of one run. NULL if there is none. */
const struct wake_member *wake_main_member(const struct wake_member *members, size_t count);

static inline bool wake_member_marked_end(const struct wake_member *member)
{
    return member->flags & WAKE_MEMBER_EXITED || member->signal;
}

#endif
