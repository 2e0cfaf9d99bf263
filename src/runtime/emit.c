/* What sites call. The quickest way, for a few integers, is all here. */
#include "format/clock.h"
#include "runtime/gate.h"
#include "runtime/lane.h"
#include "runtime/moves.h"
#include "runtime/objects.h"
#include "runtime/public.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Appends a head and the first words of `values`, if that needs nothing but plain stores. */
__attribute__((always_inline)) static inline bool
record_quickly(uint32_t head, uintptr_t stack, const uint64_t values[WAKE_QUICK_WORDS])
{
    struct wake_lane *lane = &wake_this_thread->lanes[WAKE_LANE_MAIN];
    if (UNLIKELY(atomic_load_explicit(&lane->busy, memory_order_relaxed)))
        return false;
    wake_lane_enter(lane, stack);
    uint64_t ticks = wake_cycles() - lane->context.counter;
    uint64_t fill = lane->fill;
    struct wake_chunk *chunk = lane->chunk;
    if (UNLIKELY(ticks >= lane->window || !wake_lane_fits(lane, 1 + WAKE_QUICK_WORDS))) {
        wake_lane_leave(lane);
        return false;
    }
    /* Storing all four needs no loop; those beyond the record are never published. */
    _Atomic uint64_t *cursor = wake_chunk_word(chunk, (uint32_t)fill);
    __builtin_prefetch((const char *)cursor + WAKE_PREFETCH_BYTES, 1);
    wake_store_word(cursor, head | wake_head(0, 0, ticks));
    wake_store_word(cursor + 1, values[0]);
    wake_store_word(cursor + 2, values[1]);
    wake_store_word(cursor + 3, values[2]);
    wake_store_word(cursor + 4, values[3]);
    fill += WAKE_ONE_RECORD + wake_head_words(head) * sizeof(uint64_t);
    lane->fill = fill;
    wake_chunk_publish(chunk, fill);
    wake_lane_leave(lane);
    return true;
}

static inline uint32_t quick_head_of(const struct wake_site *site)
{
    struct wake_slot *slot = wake_relative(&site->slot);
    return atomic_load_explicit(&slot->quick_head, memory_order_relaxed);
}

__attribute__((noinline)) static void bind_row(const struct wake_site *site)
{
    struct wake_site_info info;
    wake_row_info(site, &info);
    wake_slot_bind(wake_relative(&site->slot), &info, wake_row_place(wake_the_runtime, site));
}

/* False if this copy of the library never started, so that only a stray byte switched the site on.
 */
static inline bool open_hit(struct wake_hit *hit, const struct wake_site *site, uintptr_t stack)
{
    *hit = (struct wake_hit){wake_relative(&site->slot), wake_row_flags(site), stack, site, NULL};
    if (UNLIKELY(!(atomic_load_explicit(&hit->slot->id, memory_order_relaxed) & WAKE_SLOT_BOUND))) {
        if (!wake_the_runtime)
            return false;
        bind_row(site);
    }
    return true;
}

__attribute__((noinline)) static void emit_list(const struct wake_site *site, const char *format,
                                                va_list arguments, uintptr_t stack)
{
    struct wake_hit hit;
    if (open_hit(&hit, site, stack))
        wake_record_call(&hit, format, arguments);
}

void wake_emit(const struct wake_site *site, const char *format, ...)
{
    uintptr_t stack = wake_stack_pointer();
    uint32_t head = quick_head_of(site);
    if (head && !UNLIKELY(wake_row_flags(site) & WAKE_FLAG_PRINT)) {
        /* Registers that hold no argument may be read all the same. */
        va_list registers;
        uint64_t values[WAKE_QUICK_WORDS];
        va_start(registers, format);
        for (size_t i = 0; i < WAKE_QUICK_WORDS; i++)
            values[i] = va_arg(registers, uint64_t);
        va_end(registers);
        if (!UNLIKELY(!record_quickly(head, stack, values)))
            return;
    }
    va_list arguments;
    va_start(arguments, format);
    emit_list(site, format, arguments, stack);
    va_end(arguments);
}

__attribute__((noinline)) static void emit_mark_slowly(const struct wake_site *site, bool leaving,
                                                       uintptr_t stack)
{
    uint64_t word = 0;
    struct wake_buffer payload = {.data = (char *)&word, .length = leaving ? sizeof word : 0};
    struct wake_hit hit;
    if (open_hit(&hit, site, stack))
        wake_deliver_payload(&hit, &payload);
}

void wake_emit_mark(const struct wake_site *site, int leaving)
{
    static const uint64_t zeros[WAKE_QUICK_WORDS];
    uintptr_t stack = wake_stack_pointer();
    uint32_t head = quick_head_of(site);
    if (UNLIKELY(!head || wake_row_flags(site) & WAKE_FLAG_PRINT ||
                 !record_quickly(head + (uint32_t)wake_head(0, leaving != 0, 0), stack, zeros)))
        emit_mark_slowly(site, leaving, stack);
}

void wake_emit_bytes(const struct wake_site *site, const void *bytes, size_t length)
{
    WAKE_KEEP_ERRNO;
    uint64_t array[64];
    WAKE_SCOPED_BUFFER payload = WAKE_BUFFER_IN(array);
    struct wake_hit hit;
    if (!open_hit(&hit, site, wake_stack_pointer()))
        return;
    wake_capture_bytes(&payload, bytes, length);
    wake_deliver_payload(&hit, &payload);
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
    struct wake_slot *slot = wake_relative(&site->slot);
    if (!thread)
        return text;
    if (!(atomic_load_explicit(&slot->id, memory_order_relaxed) & WAKE_SLOT_NAMED))
        atomic_fetch_or(&slot->id, WAKE_SLOT_NAMED);
    struct wake_recent_name *recent = &thread->names[thread->name_count++ % WAKE_NAME_SLOTS];
    /* A signal handler must find the entry taken before it is filled. */
    atomic_signal_fence(memory_order_seq_cst);
    *recent = (struct wake_recent_name){site, {text, number, is_signed}};
    return text;
}
