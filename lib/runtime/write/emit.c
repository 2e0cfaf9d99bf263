/* What sites call. The quickest way, for a few integers, is all here. */
#include "lib/format/clock.h"
#include "lib/runtime/start/objects.h"
#include "lib/runtime/state/public.h"
#include "lib/runtime/write/copy_ops.h"
#include "lib/runtime/write/gate.h"
#include "lib/runtime/write/lane.h"

static inline uint32_t quick_head_of(const struct wake_site *site)
{
    struct wake_site_cache *slot = wake_relative(&site->slot);
    return atomic_load_explicit(&slot->quick_head, memory_order_relaxed);
}

/* Appends a head and the first of `values`, if that needs nothing but plain stores. */
WAKE_HOT bool record_quickly(const struct wake_site *site, uint64_t head,
                             const uint64_t values[WAKE_QUICK_WORDS])
{
    struct wake_thread *thread = wake_this_thread;
    struct wake_lane *lane = &thread->lanes[WAKE_LANE_MAIN];
    if (WAKE_UNLIKELY(wake_row_flags(site) & WAKE_FLAG_PRINT) ||
        WAKE_UNLIKELY(!wake_lane_enter(lane, wake_stack_pointer())))
        return false;
    uint64_t ticks = 0;
    if (WAKE_UNLIKELY(!wake_lane_is_ready(thread, 1 + WAKE_QUICK_WORDS, &ticks))) {
        wake_lane_leave(lane);
        return false;
    }
    /* Storing all four needs no loop; those beyond the record are never published. */
    _Atomic uint64_t *cursor = wake_lane_cursor(lane);
    wake_store_word(cursor + 1, values[0]);
    wake_store_word(cursor + 2, values[1]);
    wake_store_word(cursor + 3, values[2]);
    wake_store_word(cursor + 4, values[3]);
    wake_store_word(cursor, head | wake_head(0, 0, ticks));
    __builtin_prefetch((const char *)cursor + lane->prefetch, 1);
    wake_lane_publish(lane, WAKE_ONE_RECORD + wake_head_words(head) * sizeof(uint64_t));
    wake_lane_leave(lane);
    return true;
}

__attribute__((noinline)) static void bind_row(const struct wake_site *site)
{
    struct wake_site_info info;
    wake_row_info(site, &info);
    wake_site_cache_bind(wake_relative(&site->slot), &info, wake_row_place(wake_the_runtime, site));
}

/* False if this copy of the library never started, so that a stray byte switched the site on. */
static inline bool open_call(struct wake_site_call *call, const struct wake_site *site,
                             uintptr_t stack)
{
    *call = (struct wake_site_call){wake_relative(&site->slot), wake_row_flags(site), stack, site,
                                    NULL};
    if (WAKE_UNLIKELY(
            !(atomic_load_explicit(&call->slot->id, memory_order_relaxed) & WAKE_CACHE_BOUND))) {
        if (!wake_the_runtime)
            return false;
        bind_row(site);
    }
    return true;
}

/* wake_emit chooses between these two, and passes the site's quick head in place of its format. */
#define ENTRY_POINT __attribute__((used, noinline, visibility("hidden")))
ENTRY_POINT void wake_emit_any(const struct wake_site *site, uint64_t head, ...);
ENTRY_POINT void wake_emit_words(const struct wake_site *site, uint64_t head, uint64_t a,
                                 uint64_t b, uint64_t c, uint64_t d);

__attribute__((noinline)) static void emit_slowly(const struct wake_site *site, va_list arguments)
{
    struct wake_site_call call;
    if (open_call(&call, site, wake_stack_pointer()))
        wake_slow_path_call(&call, wake_relative(&site->format), arguments);
}

WAKE_HOT void emit_list(const struct wake_site *site, va_list arguments)
{
    if (!wake_record_by_copy_ops(wake_relative(&site->slot), wake_row_flags(site), site, arguments))
        emit_slowly(site, arguments);
}

void wake_emit_any(const struct wake_site *site, uint64_t head, ...)
{
    va_list arguments;
    va_start(arguments, head);
    emit_list(site, arguments);
    va_end(arguments);
}

/* Registers that hold no argument may be read all the same. */
void wake_emit_words(const struct wake_site *site, uint64_t head, uint64_t a, uint64_t b,
                     uint64_t c, uint64_t d)
{
    if (WAKE_UNLIKELY(!record_quickly(site, (uint32_t)head, (const uint64_t[]){a, b, c, d})))
        wake_emit_any(site, 0, a, b, c, d);
}

#ifdef WAKE_EMIT_ASSEMBLY
WAKE_EMIT_ASSEMBLY;
_Static_assert(offsetof(struct wake_site, slot) == 4 &&
                   offsetof(struct wake_site_cache, quick_head) == 0,
               "wake_emit knows these offsets");
#else
void wake_emit(const struct wake_site *site, const char *format, ...)
{
    va_list arguments;
    uint32_t head = quick_head_of(site);
    va_start(arguments, format);
    if (head) {
        uint64_t values[WAKE_QUICK_WORDS];
        for (size_t i = 0; i < WAKE_QUICK_WORDS; i++)
            values[i] = va_arg(arguments, uint64_t);
        wake_emit_words(site, head, values[0], values[1], values[2], values[3]);
    } else {
        emit_list(site, arguments);
    }
    va_end(arguments);
}
#endif

__attribute__((noinline)) static void emit_mark_slowly(const struct wake_site *site, bool leaving)
{
    uint64_t word = 0;
    struct wake_buffer payload = {.data = (char *)&word, .length = leaving ? sizeof word : 0};
    struct wake_site_call call;
    if (open_call(&call, site, wake_stack_pointer()))
        wake_slow_path_payload(&call, &payload);
}

void wake_emit_mark(const struct wake_site *site, int leaving)
{
    static const uint64_t zeros[WAKE_QUICK_WORDS];
    uint32_t head = quick_head_of(site);
    if (WAKE_UNLIKELY(!head || !record_quickly(site, head + wake_head(0, leaving != 0, 0), zeros)))
        emit_mark_slowly(site, leaving);
}

void wake_emit_bytes(const struct wake_site *site, const void *bytes, size_t length)
{
    WAKE_KEEP_ERRNO;
    uint64_t array[64];
    WAKE_SCOPED_PAYLOAD payload = wake_payload_begin(WAKE_BUFFER_IN(array));
    struct wake_site_call call;
    if (!open_call(&call, site, wake_stack_pointer()))
        return;
    wake_capture_bytes(&payload, bytes, length);
    wake_slow_path_payload(&call, &payload);
}

const struct wake_site *wake_gate(const struct wake_site *site)
{
    struct wake_runtime *runtime = wake_the_runtime;
    if (!runtime)
        return NULL;
    struct wake_place place = {NULL, 0};
    if (site->kind != WAKE_KIND_GUARD_)
        place = wake_row_place(runtime, site);
    return wake_gate_opens(runtime, wake_relative(&site->on), place) ? site : NULL;
}

const char *wake_note_name(const struct wake_site *site, const char *text, uint64_t number,
                           int is_signed)
{
    struct wake_thread *thread = wake_own_thread();
    struct wake_site_cache *slot = wake_relative(&site->slot);
    if (!thread)
        return text;
    if (!(atomic_load_explicit(&slot->id, memory_order_relaxed) & WAKE_CACHE_NAMED))
        atomic_fetch_or(&slot->id, WAKE_CACHE_NAMED);
    struct wake_recent_name *recent = &thread->names[thread->name_count++ % WAKE_NAME_SLOTS];
    /* A signal handler must find the entry taken before it is filled. */
    atomic_signal_fence(memory_order_seq_cst);
    *recent = (struct wake_recent_name){site, {text, number, is_signed}};
    return text;
}
