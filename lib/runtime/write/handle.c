/* What a site calls before it evaluates its arguments, and while it does. */
#include "lib/runtime/write/handle.h"

#include "lib/os/process.h"
#include "lib/runtime/start/start.h"
#include "lib/runtime/write/gate.h"

/* The thread that is loading an object. It may come back to a site, as in the program's malloc. */
static _Atomic uint32_t loading_thread;

void wake_load(const struct wake_bounds *bounds, int passive)
{
    WAKE_KEEP_ERRNO;
    struct wake_sections sections = {wake_relative(&bounds->switches),
                                     wake_relative(&bounds->switches_end),
                                     wake_relative(&bounds->guard), wake_relative(&bounds->rows),
                                     wake_relative(&bounds->rows_end)};
    loading_thread = wake_own_tid();
    wake_runtime_start(&sections, passive);
    loading_thread = 0;
}

/* For a site that runs before the constructor of its object. */
__attribute__((noinline)) static void load_early(const struct wake_site *row)
{
    if (loading_thread == wake_own_tid() || (!wake_the_runtime && !wake_libc_has_started()))
        return;
    wake_load(wake_relative(&row->object), row->options & WAKE_ROW_PASSIVE_);
    /* If that failed, the site is not to try again. */
    uint8_t unset = 0;
    atomic_compare_exchange_strong(wake_row_switch(row), &unset, WAKE_SWITCH_OFF_);
}

wake_handle_ wake_open_row(const struct wake_site *row)
{
    const struct wake_asking_site site = {.its_switch = wake_row_switch(row), .row = row};
    unsigned flags = wake_row_flags(row);
    if (!wake_the_runtime || (flags & WAKE_FLAG_ASK && !wake_gate_opens(&site)))
        return NULL;
    flags = wake_row_flags(row);
    if (flags & WAKE_FLAG_PRINT)
        return wake_slow_handle(row);
    /* A registered site's switch lies in the image, which may have no room for records. */
    return flags & WAKE_FLAG_RECORD && wake_the_runtime->recording ? row : NULL;
}

__attribute__((noinline)) static wake_handle_ open_unshut_row(const struct wake_site *row)
{
    const struct wake_asking_site site = {.its_switch = wake_row_switch(row), .row = row};
    if (!wake_row_flags(row) && !wake_row_registered(row))
        load_early(row);
    /* It counts after conditions and before the limit, which the calls that it skips do not use. */
    if (!(row->options & WAKE_ROW_COUNTED_ && wake_row_flags(row) & WAKE_FLAGS_ON))
        return wake_open_row(row);
    return wake_row_flags(row) & WAKE_FLAG_ASK && !wake_gate_may_open(&site) ? NULL : row;
}

wake_handle_ wake_open(const struct wake_site *row)
{
    if (wake_row_flags(row) & WAKE_FLAG_ASK && wake_gate_is_shut(wake_row_switch(row)))
        return NULL;
    return open_unshut_row(row);
}

__attribute__((noinline)) static void bind_row(const struct wake_site *row)
{
    struct wake_site_info info;
    wake_row_info(row, &info);
    wake_site_cache_bind(wake_cache_of(row), &info, wake_row_place(wake_the_runtime, row));
}

bool wake_begin_call(struct wake_site_call *call, wake_handle_ handle, uintptr_t stack)
{
    const struct wake_site *row = wake_row_of(handle);
    *call = (struct wake_site_call){
        .cache = wake_cache_of(row), .flags = wake_row_flags(row), .stack = stack, .row = row};
    /* The switch has changed while the arguments were evaluated, so a condition may be untested. */
    if (handle != row && !(call->flags & WAKE_FLAG_PRINT))
        call->flags = WAKE_FLAG_ASK | WAKE_FLAG_PRINT;
    if (!(atomic_load_explicit(&call->cache->id, memory_order_relaxed) & WAKE_CACHE_BOUND)) {
        if (!wake_the_runtime)
            return false;
        bind_row(row);
    }
    return true;
}

const char *wake_note_name(wake_handle_ handle, const char *text, uint64_t number, int is_signed)
{
    const struct wake_site *row = wake_row_of(handle);
    struct wake_thread *thread = wake_own_thread();
    struct wake_site_cache *cache = wake_cache_of(row);
    if (!thread)
        return text;
    if (!(atomic_load_explicit(&cache->id, memory_order_relaxed) & WAKE_CACHE_NAMED))
        wake_site_cache_expect_names(cache);
    struct wake_recent_name *recent = &thread->names[thread->name_count++ % WAKE_NAME_SLOTS];
    /* A signal handler must find the entry taken before it is filled. */
    atomic_signal_fence(memory_order_seq_cst);
    *recent = (struct wake_recent_name){row, {text, number, is_signed}};
    return text;
}
