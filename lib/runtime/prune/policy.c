#include "lib/runtime/prune/policy.h"

#include <errno.h>

#include "lib/base/hash.h"
#include "lib/format/ending.h"
#include "lib/runtime/prune/budget.h"
#include "lib/runtime/prune/trace_file.h"

/* A smaller trace has nothing to give up. */
enum { POLICY_THIN_FROM = WAKE_THIN_DEATH_BYTES };

static bool policy_is_death(const struct wake_ended *run)
{
    return run->rank >= WAKE_RANK_VANISHED;
}

static void policy_sort_by_rank(struct wake_scan *scan)
{
    for (size_t i = 0; i < scan->run_count; i++)
        scan->runs[i]->key = scan->runs[i]->rank;
    wake_runs_sort(scan->runs, scan->run_count);
}

/* Marks the first and the newest of each program's runs that have at least this rank. */
static void policy_spare(struct wake_scan *scan, enum wake_rank rank)
{
    struct wake_ended **runs = scan->runs;
    size_t count = scan->run_count;
    for (size_t i = 0; i < count; i++)
        runs[i]->key = runs[i]->rank >= rank ? runs[i]->program | 1 : 0;
    wake_runs_sort(runs, count);
    for (size_t i = 0; i < count; i++) {
        if (!runs[i]->key)
            continue;
        bool is_newest = i + 1 == count || runs[i + 1]->key != runs[i]->key;
        runs[i]->is_spared |= is_newest || i == 0 || runs[i - 1]->key != runs[i]->key;
        runs[i]->is_newest |= is_newest && rank == WAKE_RANK_VANISHED;
    }
}

static void policy_delete(struct wake_scan *scan, struct wake_ended *run)
{
    if (run->is_spared || run->is_gone)
        return;
    run->is_gone = true;
    for (struct wake_ended *trace = run; trace; trace = trace->next) {
        int error = wake_folder_remove(scan->folder, trace->name);
        if (!error || error == -ENOENT) {
            scan->bytes -= trace->bytes;
            scan->files--;
        }
    }
}

static void policy_delete_rank(struct wake_scan *scan, enum wake_rank rank, uint64_t aim)
{
    for (size_t i = 0; i < scan->run_count && scan->bytes > aim; i++)
        if (scan->runs[i]->rank == rank)
            policy_delete(scan, scan->runs[i]);
}

static void policy_thin(struct wake_scan *scan, uint64_t aim)
{
    for (size_t i = 0; i < scan->run_count && scan->bytes > aim; i++) {
        struct wake_ended *run = scan->runs[i];
        if (run->is_gone || run->is_newest)
            continue;
        for (struct wake_ended *trace = run; trace; trace = trace->next) {
            if (!trace->may_thin || trace->bytes <= POLICY_THIN_FROM)
                continue;
            uint64_t bytes = wake_trace_file_thin(scan->folder, trace->name, trace->bytes);
            scan->bytes += bytes - trace->bytes;
            trace->bytes = bytes;
        }
    }
}

static uint64_t policy_ending_of(const struct wake_scan *scan, struct wake_ended *run,
                                 uint64_t mask)
{
    if (run->is_gone || !policy_is_death(run))
        return 0;
    if (!run->last_words)
        run->last_words = wake_trace_file_last_words(scan->folder, run->name);
    return wake_hash_word(wake_hash_word(run->program, run->rank), run->last_words & mask) | 1;
}

/*
 * An exec, an _exit and a crash that nobody caught leave the same marks. But good runs end alike
 * time after time, so the deaths that go first are from the largest group with the same ending.
 */
static void policy_delete_repeats(struct wake_scan *scan, uint64_t mask, uint64_t aim)
{
    struct wake_ended **runs = scan->runs;
    size_t count = scan->run_count;
    if (scan->bytes <= aim)
        return;
    for (size_t i = 0; i < count; i++)
        runs[i]->key = policy_ending_of(scan, runs[i], mask);
    wake_runs_sort(runs, count);
    /* The new key is the smaller, the more runs with that ending have followed. */
    uint64_t ending = 0;
    uint64_t followers = 0;
    for (size_t i = count; i-- > 0;) {
        followers = runs[i]->key && runs[i]->key == ending ? followers + 1 : 0;
        ending = runs[i]->key;
        runs[i]->key = ~followers;
    }
    wake_runs_sort(runs, count);
    for (size_t i = 0; i < count && scan->bytes > aim && runs[i]->key != UINT64_MAX; i++)
        if (runs[i]->rank == WAKE_RANK_VANISHED)
            policy_delete(scan, runs[i]);
}

/* The most that a clean run of this program has left. */
static uint64_t policy_largest_exit(const struct wake_scan *scan, uint64_t program)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < scan->run_count; i++) {
        const struct wake_ended *run = scan->runs[i];
        if (run->rank == WAKE_RANK_CLEAN && run->program == program && run->bytes > largest)
            largest = run->bytes;
    }
    return largest;
}

static void policy_delete_deaths(struct wake_scan *scan, uint64_t aim)
{
    policy_delete_repeats(scan, UINT64_MAX, aim);
    policy_delete_repeats(scan, WAKE_LAST_SITE_MASK, aim);
    policy_sort_by_rank(scan);
    policy_delete_rank(scan, WAKE_RANK_VANISHED, aim);
    policy_delete_rank(scan, WAKE_RANK_CRASH, aim);
}

void wake_prune_scanned(struct wake_scan *scan, uint64_t cap, uint64_t program)
{
    uint64_t aim = cap - wake_budget_slack(cap);
    uint64_t expected = policy_largest_exit(scan, program);
    expected = expected < wake_budget_largest(cap) ? expected : wake_budget_largest(cap);
    if (scan->bytes + expected <= cap)
        return;
    policy_spare(scan, WAKE_RANK_VANISHED);
    policy_spare(scan, WAKE_RANK_CRASH);
    policy_sort_by_rank(scan);
    policy_delete_rank(scan, WAKE_RANK_CLEAN, (scan->bytes <= cap ? scan->bytes : aim) - expected);
    if (scan->bytes <= cap)
        return;
    policy_thin(scan, aim);
    policy_delete_rank(scan, WAKE_RANK_CHILD, aim);
    if (scan->bytes > cap)
        policy_delete_deaths(scan, aim);
}
