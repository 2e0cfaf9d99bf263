/*
 * WAKE_SCOPE. Readers pair entries with exits by their nesting. Coroutines and fibers do not nest,
 * so an exit that is out of turn carries its own duration. For that a scope keeps a mark: the
 * counter at its entry, and the thread's depth of scopes.
 */
#include "lib/runtime/write/handle.h"
#include "lib/runtime/write/quick.h"

enum {
    MARK_DEPTH_BITS = 16,
    MARK_COARSE_BITS = 4, /* of the counter that are dropped; the rest last for two weeks */
    DEPTH_JUMP = 40503,   /* far from any real depth, however often it is added */
};

/* It differs between threads, since a coroutine may move. */
static uint16_t depth_in_mark(const struct wake_thread *thread)
{
    return (uint16_t)(thread->scope_depth + thread->tid * DEPTH_JUMP);
}

static uint64_t time_in_mark(uint64_t counter)
{
    return counter >> MARK_COARSE_BITS << MARK_DEPTH_BITS;
}

WAKE_UNWATCHED uint64_t wake_emit_enter(wake_handle_ handle)
{
    const struct wake_site_cache *cache = wake_cache_of(handle);
    struct wake_quick quick;
    uint64_t counter = 0;
    if (cache->shape >= WAKE_SHAPE_ANY && wake_quick_begin(&quick, cache, sizeof counter)) {
        memcpy(&counter, quick.head, sizeof counter);
        counter = quick.lane->context.counter + wake_head_ticks(counter);
        wake_quick_end_whole(&quick);
    } else if (wake_the_runtime) {
        wake_emit_0(handle);
        counter = wake_counter(wake_the_runtime->image.counter_kind);
    }
    struct wake_thread *thread = wake_this_thread;
    if (thread->tid)
        thread->scope_depth++;
    return time_in_mark(counter) | depth_in_mark(thread);
}

/* Never 0, unless there is no clock. */
__attribute__((noinline)) static uint64_t ns_since_mark(uint64_t mark)
{
    WAKE_KEEP_ERRNO;
    struct wake_runtime *runtime = wake_the_runtime;
    struct wake_clock_segment segment;
    if (!runtime)
        return 0;
    wake_clock_current(&runtime->image, &segment);
    uint64_t now = time_in_mark(wake_counter(runtime->image.counter_kind)) | UINT16_MAX;
    uint64_t ticks = (now - mark) >> MARK_DEPTH_BITS << MARK_COARSE_BITS;
    return ((ticks >> 16) * segment.scale >> 16) + ((ticks & UINT16_MAX) * segment.scale >> 32) + 1;
}

static uint64_t exit_word(uint64_t mark)
{
    struct wake_thread *thread = wake_this_thread;
    bool is_in_turn = (uint16_t)mark == depth_in_mark(thread);
    /* After the jump, no scope that is open now will be in turn. */
    if (thread->tid)
        thread->scope_depth += is_in_turn ? UINT32_MAX : DEPTH_JUMP;
    return is_in_turn ? 0 : ns_since_mark(mark);
}

WAKE_HOT bool leave_quickly(wake_handle_ handle, uint64_t word, bool by_cycles)
{
    struct wake_quick quick;
    return !(wake_row_flags(handle) & WAKE_FLAG_PRINT) &&
           wake_quick_begin_by(&quick, wake_cache_of(handle), 2 * sizeof word, by_cycles) &&
           wake_quick_end_at(&quick,
                             wake_copy_number(quick.head + sizeof word, WAKE_COPY_WORD, word));
}

__attribute__((noinline)) WAKE_UNWATCHED static void leave_slowly(wake_handle_ handle,
                                                                  uint64_t word)
{
    struct wake_site_call call;
    if (wake_cache_of(handle)->shape == WAKE_SHAPE_SYSTEM_CLOCK &&
        leave_quickly(handle, word, false))
        return;
    if (wake_begin_call(&call, handle, wake_stack_pointer()))
        wake_slow_path_payload(&call,
                               &(struct wake_buffer){.data = (char *)&word, .length = sizeof word});
}

/* The switch may have changed since the entry. */
WAKE_UNWATCHED void wake_emit_leave(wake_handle_ handle, uint64_t mark)
{
    const struct wake_site_cache *cache = wake_cache_of(handle);
    uint64_t word = exit_word(mark);
    if (cache->shape < WAKE_SHAPE_ANY || !leave_quickly(handle, word, WAKE_HAS_CYCLES))
        leave_slowly(handle, word);
}

void wake_leave_(struct wake_scope_ *scope)
{
    if (scope->wake_handle)
        wake_emit_leave(scope->wake_handle, scope->wake_mark);
}
