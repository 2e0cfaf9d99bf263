#include "lib/runtime/prune/scan.h"

#include "lib/base/hash.h"
#include "lib/format/members.h"
#include "lib/os/clock.h"
#include "lib/os/new_file.h"
#include "lib/os/process.h"
#include "lib/runtime/prune/trace_file.h"

enum { SCAN_ABANDONED_SECONDS = 60 };

uint64_t wake_program_key(const char *name)
{
    return wake_hash_bytes(0, name, strnlen(name, sizeof((struct wake_identity *)0)->name - 1));
}

static bool scan_comes_after(const struct wake_ended *a, const struct wake_ended *b)
{
    return a->key != b->key ? a->key > b->key : a->age_ns > b->age_ns;
}

/* A Shell sort, since qsort may allocate. */
void wake_runs_sort(struct wake_ended **runs, size_t count)
{
    for (size_t gap = count; gap > 1;) {
        gap = gap / 3 + 1 < gap ? gap / 3 + 1 : 1;
        for (size_t next = gap; next < count; next++) {
            struct wake_ended *moved = runs[next];
            size_t at = next;
            for (; at >= gap && scan_comes_after(runs[at - gap], moved); at -= gap)
                runs[at] = runs[at - gap];
            runs[at] = moved;
        }
    }
}

/* What a program that was killed while it made its trace has left. */
static void scan_remove_abandoned(int folder, const char *name)
{
    struct wake_file_status status;
    if (wake_file_status_in(folder, name, wake_own_user(), &status) &&
        (int64_t)(wake_wall_ns() - status.modified_ns) >
            SCAN_ABANDONED_SECONDS * (int64_t)WAKE_NS_PER_S)
        wake_folder_remove(folder, name);
}

static enum wake_rank scan_rank_without_members(const struct wake_file_head *head)
{
    if (head->extra.crashed_processes)
        return WAKE_RANK_CRASH;
    bool is_clean = head->extra.run_id ? !head->extra.unended || !head->header.writers_used
                                       : head->header.clean_exit;
    return is_clean ? WAKE_RANK_CLEAN : WAKE_RANK_VANISHED;
}

static void scan_add(struct wake_scan *scan, const char *name, const struct wake_trace_file *file,
                     const struct wake_present *present)
{
    const struct wake_file_head *head = &file->head;
    const struct wake_identity *identity = &head->header.identity;
    struct wake_ended trace = {
        .name = name,
        .id = identity->id,
        .run_id = wake_run_of(head),
        .bytes = file->bytes,
        .last_words = head->extra.last_words,
        .first_member = scan->members.length / sizeof(struct wake_member),
        .unended = head->extra.unended,
        .may_thin = file->may_thin,
        .is_running = !file->is_over,
        .program = wake_program_key(identity->name),
        .key = wake_run_of(head),
        .age_ns = wake_active_at(head, present),
        .rank = scan_rank_without_members(head),
    };
    for (size_t slot = 0; slot < WAKE_MEMBER_SLOTS; slot++) {
        const struct wake_member *member = &head->extra.members[slot];
        if (member->pid) {
            wake_buffer_add(&scan->members, member, sizeof *member);
            trace.member_count++;
        }
    }
    wake_buffer_add(&scan->traces, &trace, sizeof trace);
    scan->bytes += trace.is_running ? 0 : trace.bytes;
    scan->running += trace.is_running && !head->extra.parent_trace;
    scan->files++;
}

static void scan_consider(struct wake_scan *scan, const char *name,
                          struct wake_room_count *room_count, const struct wake_present *present)
{
    size_t length = strlen(name);
    size_t suffix = strlen(WAKE_TRACE_SUFFIX);
    struct wake_trace_file file;
    if (strncmp(name, WAKE_UNPUBLISHED_PREFIX, strlen(WAKE_UNPUBLISHED_PREFIX)) == 0)
        scan_remove_abandoned(scan->folder, name);
    if (length <= suffix || strcmp(name + length - suffix, WAKE_TRACE_SUFFIX) != 0)
        return;
    if (!wake_trace_file_read(scan->folder, name, &file)) {
        if (file.is_emptied)
            wake_folder_remove(scan->folder, name);
        return;
    }
    scan_add(scan, name, &file, present);
    uint64_t id = file.head.header.identity.id;
    struct wake_room_count_slot *slot = room_count ? wake_room_count_find(room_count, id) : NULL;
    if (slot && file.is_over)
        atomic_compare_exchange_strong(&slot->id, &id, 0);
    else if (slot)
        slot->counted = 0;
    else if (room_count && file.life == WAKE_LIFE_RUNNING)
        wake_room_count_watch(room_count, id, name);
}

/* A daemon's launchers, which are older than the main process, may mark no end either. */
static enum wake_rank scan_rank_of_members(const struct wake_member *members, size_t count,
                                           uint32_t unended)
{
    const struct wake_member *chosen = wake_main_member(members, count);
    bool child_recorded = false;
    uint32_t launchers = 0;
    if (!chosen || !(chosen->flags & WAKE_MEMBER_EXITED))
        return WAKE_RANK_VANISHED;
    for (const struct wake_member *member = members; member < members + count; member++) {
        child_recorded |= member->forked_uptime > chosen->forked_uptime;
        launchers +=
            member->forked_uptime < chosen->forked_uptime && !wake_member_marked_end(member);
    }
    return child_recorded && unended > launchers ? WAKE_RANK_CHILD : WAKE_RANK_CLEAN;
}

/* Makes one run of these traces, which are oldest first. The last stands for it. */
static struct wake_ended *scan_join(const struct wake_scan *scan, struct wake_ended **traces,
                                    size_t count)
{
    struct wake_member room[WAKE_MEMBER_SLOTS];
    WAKE_SCOPED_BUFFER members = WAKE_BUFFER_IN(room);
    struct wake_ended *run = traces[count - 1];
    uint32_t unended = 0;
    for (size_t i = 0; i < count; i++) {
        unended += traces[i]->member_count ? traces[i]->unended : 0;
        traces[i]->next = i ? traces[i - 1] : NULL;
        run->rank = traces[i]->rank > run->rank ? traces[i]->rank : run->rank;
        if (traces[i]->member_count)
            wake_buffer_add(&members, scan->members.data + traces[i]->first_member * sizeof *room,
                            traces[i]->member_count * sizeof *room);
    }
    size_t member_count = members.length / sizeof *room;
    if (member_count && run->rank != WAKE_RANK_CRASH)
        run->rank = scan_rank_of_members((const void *)members.data, member_count, unended);
    return run;
}

/* A server may fork for ever, so the ended traces of its children go one by one. */
static void scan_add_children(struct wake_scan *scan, struct wake_ended **traces, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (traces[i]->is_running || traces[i]->id == traces[i]->run_id)
            continue;
        struct wake_ended *child = scan_join(scan, traces + i, 1);
        if (child->rank == WAKE_RANK_VANISHED)
            child->rank = WAKE_RANK_CHILD;
        scan->runs[scan->run_count++] = child;
    }
}

/* The list of traces becomes that of runs, in place. */
static void scan_group(struct wake_scan *scan)
{
    struct wake_ended **traces = scan->runs;
    wake_runs_sort(traces, scan->files);
    for (size_t first = 0, end = 0; first < scan->files; first = end) {
        bool goes_on = false;
        for (; end < scan->files && traces[end]->run_id == traces[first]->run_id; end++)
            goes_on |= traces[end]->is_running;
        if (goes_on) {
            scan_add_children(scan, traces + first, end - first);
        } else {
            struct wake_ended *run = scan_join(scan, traces + first, end - first);
            scan->runs[scan->run_count++] = run;
        }
    }
}

bool wake_scan_take(struct wake_scan *scan, int folder, struct wake_room_count *room_count)
{
    struct wake_present present = wake_present_now();
    scan->folder = folder;
    wake_folder_list(folder, &scan->names);
    for (size_t at = 0; at < scan->names.length; at += strlen(scan->names.data + at) + 1)
        scan_consider(scan, scan->names.data + at, room_count, &present);
    if (!scan->files)
        return !scan->names.failed;
    scan->runs = wake_buffer_add_zeros(&scan->order, scan->files * sizeof(void *));
    if (!scan->runs || scan->names.failed || scan->traces.failed || scan->members.failed)
        return false;
    for (size_t i = 0; i < scan->files; i++)
        scan->runs[i] = (struct wake_ended *)(void *)scan->traces.data + i;
    scan_group(scan);
    return true;
}

void wake_scan_free(struct wake_scan *scan)
{
    wake_buffer_free(&scan->names);
    wake_buffer_free(&scan->traces);
    wake_buffer_free(&scan->members);
    wake_buffer_free(&scan->order);
}
