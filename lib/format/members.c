#include "lib/format/members.h"

static bool member_is_child_of(const struct wake_member *child, const struct wake_member *parent)
{
    return child->pid && child->parent == parent->pid &&
           child->forked_uptime > parent->forked_uptime;
}

/* Whether the two are known to have lived side by side. */
static bool member_worked_beside(const struct wake_member *elder, const struct wake_member *younger)
{
    return elder->active_uptime > younger->forked_uptime ||
           (elder->flags & WAKE_MEMBER_ALIVE && !(younger->flags & WAKE_MEMBER_NEW_SESSION));
}

/* The youngest child, unless it is one of several workers. */
static const struct wake_member *member_only_child(const struct wake_member *members, size_t count,
                                                   const struct wake_member *parent)
{
    const struct wake_member *youngest = NULL;
    for (const struct wake_member *child = members; child < members + count; child++)
        if (member_is_child_of(child, parent) &&
            (!youngest || child->forked_uptime > youngest->forked_uptime))
            youngest = child;
    for (const struct wake_member *child = members; youngest && child < members + count; child++)
        if (child != youngest && member_is_child_of(child, parent) &&
            member_worked_beside(child, youngest))
            return NULL;
    return youngest;
}

static bool member_outlived(const struct wake_member *child, const struct wake_member *parent)
{
    /* A daemon may crash before its launcher has had the time to leave. */
    if (child->signal && !wake_member_marked_end(parent) &&
        parent->active_uptime < child->forked_uptime)
        return true;
    /* It would have, if the parent too was on its way out. */
    if (child->flags & WAKE_MEMBER_ENDED_EARLY)
        return parent->active_uptime <
               child->forked_uptime +
                   (parent->flags & WAKE_MEMBER_EXITED ? WAKE_MEMBER_LAUNCH_NS : 0);
    if (child->flags & WAKE_MEMBER_ENDED_BLIND)
        return parent->active_uptime <
               (parent->flags & WAKE_MEMBER_EXITED ? child->active_uptime : child->forked_uptime);
    if (wake_member_marked_end(child))
        return child->flags & WAKE_MEMBER_ENDED_ORPHAN;
    return child->flags & WAKE_MEMBER_ALIVE || child->active_uptime > parent->active_uptime;
}

/* A child that never marks its end may have outlived its parent in silence. */
static bool member_was_left(const struct wake_member *child, const struct wake_member *parent)
{
    return !wake_member_marked_end(child) && parent->flags & WAKE_MEMBER_MAY_DAEMONIZE &&
           (parent->flags & WAKE_MEMBER_LEFT_CHILD || child->flags & WAKE_MEMBER_GRANDCHILD);
}

/* A parent that marked no end is a launcher that called _exit, or a master that was killed. */
static bool member_looks_like_launcher(const struct wake_member *parent,
                                       const struct wake_member *child)
{
    if (child->flags & WAKE_MEMBER_BORN_ORPHAN)
        return true;
    if (child->flags & WAKE_MEMBER_ALIVE)
        return child->flags & WAKE_MEMBER_NEW_SESSION && !parent->parent;
    return parent->flags & WAKE_MEMBER_MAY_DAEMONIZE && !parent->parent;
}

static bool member_takes_over(const struct wake_member *child, const struct wake_member *parent)
{
    if (parent->signal || parent->flags & WAKE_MEMBER_ALIVE)
        return false;
    if (parent->flags & WAKE_MEMBER_EXITED)
        return member_outlived(child, parent) || member_was_left(child, parent);
    return member_outlived(child, parent) && member_looks_like_launcher(parent, child);
}

const struct wake_member *wake_main_member(const struct wake_member *members, size_t count)
{
    const struct wake_member *chosen = NULL;
    if (!count)
        return NULL;
    for (const struct wake_member *member = members; member < members + count; member++)
        if (member->pid && (!chosen || member->forked_uptime < chosen->forked_uptime))
            chosen = member;
    /* Each step leads to a younger one, so damage cannot make a loop. */
    while (chosen) {
        const struct wake_member *child = member_only_child(members, count, chosen);
        if (!child || !member_takes_over(child, chosen))
            break;
        chosen = child;
    }
    return chosen;
}
