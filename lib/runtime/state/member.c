#include "lib/runtime/state/member.h"

#include "lib/format/members.h"
#include "lib/os/clock.h"
#include "lib/os/life.h"
#include "lib/os/process.h"
#include "lib/os/sandbox.h"

enum { MEMBER_GENERATIONS = (WAKE_MEMBER_SLOTS - 1) / 2 };

/* NULL if it has none, or a younger one has taken its slot. */
static struct wake_member *member_of_process(struct wake_runtime *runtime)
{
    uint32_t slot = runtime->process->member_slot;
    struct wake_member *member = slot ? &wake_extra(&runtime->image)->members[slot - 1] : NULL;
    return member && member->pid == runtime->lineage.member_pid ? member : NULL;
}

static void member_fill(struct wake_runtime *runtime, struct wake_member *member, uint32_t flags)
{
    struct wake_lineage *lineage = &runtime->lineage;
    member->pid = 0;
    member->pid_namespace = runtime->process->pid_namespace;
    member->parent = lineage->parent_pid;
    member->flags = flags | (lineage->may_daemonize ? WAKE_MEMBER_MAY_DAEMONIZE : 0);
    member->signal = 0;
    member->session = lineage->session;
    member->forked_uptime = lineage->forked_uptime;
    member->active_uptime = lineage->forked_uptime;
    member->pid = lineage->member_pid;
}

void wake_member_begin_trace(struct wake_runtime *runtime)
{
    struct wake_header_extra *extra = wake_extra(&runtime->image);
    struct wake_lineage *lineage = &runtime->lineage;
    if (extra->run_id == runtime->image.header->identity.id) {
        lineage->session = wake_own_session();
        lineage->member_pid = runtime->process->pid;
        lineage->parent_pid = lineage->generation = lineage->forks = 0;
        lineage->forked_uptime = wake_boot_ns();
        member_fill(runtime, extra->members, 0);
        runtime->process->member_slot = 1;
        runtime->process->has_joined = true;
    } else if (runtime->process->member_slot) {
        member_fill(runtime, &extra->members[runtime->process->member_slot - 1], 0);
    }
    extra->active_uptime = extra->start_uptime = wake_boot_ns();
    extra->unended = 1;
    runtime->process->is_counted = true;
}

void wake_member_forked(struct wake_runtime *runtime)
{
    /* Each copy of the library has a fork handler. */
    if (!runtime->recording || runtime->process->is_counted)
        return;
    runtime->process->is_counted = true;
    runtime->lineage.forks++;
    runtime->lineage.forked_uptime = wake_boot_ns();
    wake_extra(&runtime->image)->unended++;
    runtime->lineage.is_first_child =
        !atomic_exchange(&wake_extra(&runtime->image)->youngest_child, wake_own_pid()) ||
        (runtime->lineage.is_first_child && runtime->lineage.forks > 1);
}

/* The first process of a new pid namespace cannot see its parent. */
static enum wake_life member_life_of_parent(uint32_t parent)
{
    return parent && wake_own_pid() > 1 ? wake_process_life(parent) : WAKE_LIFE_RUNNING;
}

static bool member_has_lost(uint32_t parent)
{
    return member_life_of_parent(parent) == WAKE_LIFE_ENDED;
}

static void member_join(struct wake_runtime *runtime)
{
    struct wake_header_extra *extra = wake_extra(&runtime->image);
    struct wake_lineage *lineage = &runtime->lineage;
    if (atomic_exchange(&runtime->process->has_joined, true))
        return;
    wake_member_forked(runtime); /* _Fork and clone run no handler */
    uint32_t flags = lineage->forks > 1 ? WAKE_MEMBER_GRANDCHILD : 0;
    if (wake_boot_ns() - lineage->forked_uptime < WAKE_MEMBER_LAUNCH_NS &&
        member_has_lost(lineage->member_pid))
        flags |= WAKE_MEMBER_BORN_ORPHAN;
    lineage->parent_pid = lineage->member_pid;
    lineage->member_pid = wake_own_pid();
    lineage->forks = 0;
    if (lineage->generation >= MEMBER_GENERATIONS)
        return;
    uint32_t slot = 1 + 2 * lineage->generation++;
    slot += extra->members[slot].forked_uptime > extra->members[slot + 1].forked_uptime;
    member_fill(runtime, &extra->members[slot], flags);
    runtime->process->member_slot = slot + 1;
}

struct wake_member *wake_member_note_activity(struct wake_runtime *runtime)
{
    WAKE_KEEP_ERRNO;
    if (!runtime->process->has_joined)
        member_join(runtime);
    struct wake_member *member = member_of_process(runtime);
    wake_member_was_active(wake_extra(&runtime->image), member, wake_boot_ns());
    return member;
}

/* A daemon that ends at once may be quicker than its launcher. Its new session gives it away. */
static bool member_may_be_early_daemon(const struct wake_lineage *lineage)
{
    return lineage->may_daemonize && lineage->is_first_child && lineage->generation == 1 &&
           wake_boot_ns() - lineage->forked_uptime < WAKE_MEMBER_LAUNCH_NS &&
           !wake_may_be_in_sandbox() && wake_own_session() != lineage->session;
}

static uint32_t member_ending_flags(struct wake_runtime *runtime, int signal)
{
    uint32_t child = wake_extra(&runtime->image)->youngest_child;
    enum wake_life parent = member_life_of_parent(runtime->lineage.parent_pid);
    uint32_t flags = (parent == WAKE_LIFE_ENDED ? WAKE_MEMBER_ENDED_ORPHAN : 0) |
                     (parent == WAKE_LIFE_UNKNOWN ? WAKE_MEMBER_ENDED_BLIND : 0);
    if (parent == WAKE_LIFE_RUNNING && member_may_be_early_daemon(&runtime->lineage))
        flags |= WAKE_MEMBER_ENDED_EARLY;
    if (signal)
        return flags;
    if (runtime->lineage.may_daemonize && child && child != runtime->lineage.member_pid &&
        wake_process_life(child) == WAKE_LIFE_RUNNING)
        flags |= WAKE_MEMBER_LEFT_CHILD;
    return flags | WAKE_MEMBER_EXITED;
}

void wake_member_mark_end(struct wake_runtime *runtime, int signal)
{
    struct wake_header_extra *extra = wake_extra(&runtime->image);
    struct wake_process *process = runtime->process;
    /* A child of vfork shares its parent's state. */
    if (process->has_joined && runtime->lineage.member_pid != wake_own_pid())
        return;
    wake_member_forked(runtime);
    /* One that never recorded matters only as a daemon. */
    if (process->has_joined || member_has_lost(runtime->lineage.member_pid))
        wake_member_note_activity(runtime);
    struct wake_member *member = member_of_process(runtime);
    if (member) {
        member->signal = (uint32_t)signal;
        member->flags =
            (member->flags & ~(uint32_t)WAKE_MEMBER_EXITED) | member_ending_flags(runtime, signal);
    }
    extra->crashed_processes += signal != 0;
    if (!atomic_exchange(&process->has_ended, true))
        extra->unended--;
}

void wake_member_unmark_end(struct wake_runtime *runtime)
{
    struct wake_member *member = member_of_process(runtime);
    if (member)
        member->flags &= ~(uint32_t)(WAKE_MEMBER_EXITED | WAKE_MEMBER_LEFT_CHILD |
                                     WAKE_MEMBER_ENDED_ORPHAN | WAKE_MEMBER_ENDED_EARLY);
    if (atomic_exchange(&runtime->process->has_ended, false))
        wake_extra(&runtime->image)->unended++;
}
