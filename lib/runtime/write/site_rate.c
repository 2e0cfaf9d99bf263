#include "lib/runtime/write/site_rate.h"

#include "lib/os/memory.h"
#include "lib/runtime/start/objects.h"
#include "lib/runtime/state/lock.h"

#define RARE_INTERVAL_NS (500 * WAKE_NS_PER_MS)
#define RARE_BURST_NS (64 * RARE_INTERVAL_NS)
#define REVIEW_INTERVAL_NS (4 * WAKE_NS_PER_S)

enum {
    HOT_SITES_MAX = 8000,
    LISTED_WITHOUT_ROW = 1,
    OVERDRAFT_RECORDS = 192, /* after those of RARE_BURST_NS */
    RARE_BURST_WORDS = 256,
    RARE_BURST_RECORDS_MIN = 4,
    RARE_BURST_RECORDS_MAX = 32,
};

struct wake_site_rates {
    _Atomic uint64_t reviewed_ns;
    _Atomic uint32_t hot_count;
    /* A row, or a cache with LISTED_WITHOUT_ROW. One that finds no place here stays hot. */
    _Atomic uintptr_t hot[HOT_SITES_MAX];
};

static struct wake_site_rates *site_rates_of(struct wake_runtime *runtime)
{
    struct wake_site_rates *rates = runtime->site_rates;
    struct wake_site_rates *mapped = rates ? NULL : wake_map_pages(sizeof *mapped);
    if (mapped && !atomic_compare_exchange_strong(&runtime->site_rates, &rates, mapped))
        wake_unmap(mapped, sizeof *mapped);
    return runtime->site_rates;
}

/* NULL if the file system has no page for it. */
static struct wake_site_history *history_of_site(struct wake_image *image, uint32_t id)
{
    const struct wake_geometry *geometry = &image->geometry;
    uint64_t first = wake_histories_offset(geometry);
    uint32_t count = (uint32_t)((geometry->notices - first) / sizeof(struct wake_site_history));
    uint64_t offset = first + id % count * sizeof(struct wake_site_history);
    uint32_t page = (uint32_t)(offset / geometry->page_size % WAKE_HISTORY_PAGES);
    uint32_t bit = UINT32_C(1) << page % 32;
    _Atomic uint32_t *committed = &wake_extra(image)->history_pages[page / 32];
    if (!(*committed & bit)) {
        if (!wake_image_commit(image, offset, sizeof(struct wake_site_history)))
            return NULL;
        *committed |= bit;
    }
    return (void *)((char *)image->header + offset);
}

static bool is_short_burst(uint64_t ahead_ns, size_t words)
{
    uint32_t records = (uint32_t)(ahead_ns / RARE_INTERVAL_NS);
    return records <= RARE_BURST_RECORDS_MIN ||
           (records <= RARE_BURST_RECORDS_MAX && records * (words + 1) <= RARE_BURST_WORDS);
}

/* Threads that race here let a record or two too many through. */
static enum wake_worth worth_by_rate(struct wake_site_history *history, size_t words)
{
    uint64_t now = wake_monotonic_ns();
    uint64_t due = atomic_load_explicit(&history->due_ns, memory_order_relaxed);
    /* One that is further ahead comes from junk, or from another time namespace. */
    if (due - now > 2 * RARE_BURST_NS) {
        due = now;
        atomic_store_explicit(&history->overdrawn, 0, memory_order_relaxed);
    }
    due += RARE_INTERVAL_NS;
    if (due - now > RARE_BURST_NS) {
        bool may_overdraw =
            history->overdrawn < OVERDRAFT_RECORDS && history->overdrawn++ < OVERDRAFT_RECORDS;
        return may_overdraw ? WAKE_WORTH_BURST : WAKE_WORTH_CHATTER;
    }
    atomic_store_explicit(&history->due_ns, due, memory_order_relaxed);
    uint16_t ahead_ms = (uint16_t)((due - now) / WAKE_NS_PER_MS);
    bool is_catching_up = ahead_ms <= atomic_exchange(&history->ahead_ms, ahead_ms);
    return is_catching_up || is_short_burst(due - now, words) ? WAKE_WORTH_RARE : WAKE_WORTH_BURST;
}

static void make_hot(struct wake_site_rates *rates, const struct wake_rated_site *site)
{
    if (atomic_fetch_or(&site->cache->id, WAKE_CACHE_HOT) & WAKE_CACHE_HOT)
        return;
    wake_site_cache_open(site->cache, site->row, site->info);
    uint32_t place = rates && rates->hot_count < HOT_SITES_MAX ? rates->hot_count++ : HOT_SITES_MAX;
    bool may_unload = site->row && site->row->on;
    if (place < HOT_SITES_MAX)
        rates->hot[place] =
            may_unload ? (uintptr_t)site->row : (uintptr_t)site->cache | LISTED_WITHOUT_ROW;
}

void wake_site_rate_judge(struct wake_runtime *runtime, const struct wake_rated_site *site,
                          struct wake_new_record *record)
{
    uint32_t state = atomic_load_explicit(&site->cache->id, memory_order_relaxed);
    record->worth = WAKE_WORTH_CHATTER;
    record->history = NULL;
    if (state & WAKE_CACHE_HOT)
        return;
    struct wake_site_history *history = history_of_site(&runtime->image, record->id);
    if (state & WAKE_CACHE_SEVERE)
        record->worth = WAKE_WORTH_SEVERE;
    else if (history)
        record->worth = worth_by_rate(history, record->words);
    /* A slow site may well record right after a probation has begun. */
    if (state & WAKE_CACHE_ON_PROBATION)
        atomic_fetch_and(&site->cache->id, ~(uint32_t)WAKE_CACHE_ON_PROBATION);
    if (record->worth != WAKE_WORTH_CHATTER)
        record->history = history;
    else if (!(state & WAKE_CACHE_ON_PROBATION))
        make_hot(site_rates_of(runtime), site);
}

static void put_on_probation(struct wake_runtime *runtime, uintptr_t listed)
{
    struct wake_site_cache *cache = (void *)(listed - LISTED_WITHOUT_ROW);
    if (!(listed & LISTED_WITHOUT_ROW)) {
        const struct wake_site *row = (const void *)listed;
        if (!wake_row_is_loaded(runtime, row))
            return;
        cache = wake_relative(&row->cache);
    }
    if (!(cache->id & WAKE_CACHE_HOT))
        return;
    struct wake_site_history *history =
        history_of_site(&runtime->image, cache->id & WAKE_SITE_ID_MAX);
    if (history) {
        history->due_ns = wake_monotonic_ns() + RARE_BURST_NS;
        history->ahead_ms = 0;
    }
    wake_site_cache_close(cache);
    atomic_fetch_xor(&cache->id, WAKE_CACHE_HOT | WAKE_CACHE_ON_PROBATION);
}

void wake_site_rates_review(struct wake_runtime *runtime, uint64_t ns)
{
    struct wake_site_rates *rates = runtime->site_rates;
    if (!rates || !atomic_load_explicit(&rates->hot_count, memory_order_relaxed))
        return;
    uint64_t last = atomic_load_explicit(&rates->reviewed_ns, memory_order_relaxed);
    /* Another thread's record may be a little newer, and the clock may have been set back. */
    if (ns - last + REVIEW_INTERVAL_NS < 2 * REVIEW_INTERVAL_NS || runtime->process->lock_holder ||
        !atomic_compare_exchange_strong(&rates->reviewed_ns, &last, ns) || !last)
        return;
    WAKE_KEEP_ERRNO;
    /* The lock keeps objects from being unloaded meanwhile. */
    WAKE_SCOPED_LOCK lock = {0};
    if (!wake_lock(runtime, &lock))
        return;
    uint32_t count = atomic_exchange(&rates->hot_count, 0);
    for (uint32_t place = count < HOT_SITES_MAX ? count : HOT_SITES_MAX; place-- > 0;) {
        uintptr_t listed = atomic_exchange(&rates->hot[place], 0);
        if (listed)
            put_on_probation(runtime, listed);
    }
}
