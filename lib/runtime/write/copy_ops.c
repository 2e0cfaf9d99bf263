#include "lib/runtime/write/copy_ops.h"

#include "lib/runtime/write/quick.h"
#include "lib/runtime/write/recent_name.h"
#include "lib/runtime/write/renewal.h"

/* A name's number, the padding, and the zeros after it. */
enum { TEXT_EXTRA_BYTES = 3 * sizeof(uint64_t) };

/* The head and each op may take a word unchecked, so only strings look at the room left. */
enum { UNCHECKED_BYTES = (1 + WAKE_COPY_OPS_MAX) * sizeof(uint64_t) + TEXT_EXTRA_BYTES };

static inline unsigned op_at(const struct wake_site_cache *cache, size_t index)
{
    return atomic_load_explicit(&cache->ops[index], memory_order_relaxed);
}

WAKE_HOT bool text_fits(const char *next, const char *limit, size_t length)
{
    return length < WAKE_QUICK_BYTES_MAX && (ptrdiff_t)length < limit - next;
}

/* A name is stored as a text whose length stands one word earlier, before its number. */
WAKE_HOT char *copy_name(char *next, const char *text, size_t length, uint64_t number,
                         bool is_signed)
{
    char *end = wake_copy_text(next + sizeof(uint64_t), text, length);
    uint64_t header = length | WAKE_STRING_NAMED | (is_signed ? WAKE_STRING_SIGNED : 0);
    wake_copy_number(wake_copy_number(next, WAKE_COPY_WORD, header), WAKE_COPY_WORD, number);
    return end;
}

/* With a precision, the text need not be terminated. `row` is NULL unless it may be a name. */
WAKE_HOT char *copy_any_string(char *next, const char *limit, const char *text, size_t most,
                               const struct wake_site *row)
{
    size_t length = 0;
    if (!text)
        return NULL;
    if (most != SIZE_MAX)
        length = strnlen(text, most < WAKE_QUICK_BYTES_MAX ? most : WAKE_QUICK_BYTES_MAX);
    else if (!wake_measure_text(text, WAKE_QUICK_BYTES_MAX, &length))
        return NULL;
    if (!text_fits(next, limit, length))
        return NULL;
    const struct wake_named *name = row ? wake_recent_name(wake_this_thread, row, text) : NULL;
    return name ? copy_name(next, text, length, name->number, name->is_signed)
                : wake_copy_text(next, text, length);
}

WAKE_HOT char *copy_any_view(char *next, const char *limit, unsigned op,
                             const struct wake_view_ *view)
{
    if (!view || !text_fits(next, limit, view->wake_length))
        return NULL;
    if (op == WAKE_COPY_VIEW)
        return wake_copy_text(next, view->wake_text, view->wake_length);
    const struct wake_named_view_ *named = (const void *)view;
    return copy_name(next, view->wake_text, view->wake_length, named->wake_number,
                     op == WAKE_COPY_SIGNED_NAME);
}

WAKE_HOT uint64_t next_in_list(va_list *list, unsigned op)
{
    if (op == WAKE_COPY_WORD)
        return va_arg(*list, unsigned long long);
    if (op < WAKE_COPY_DOUBLE)
        return va_arg(*list, unsigned);
    if (op != WAKE_COPY_DOUBLE)
        return (uintptr_t)va_arg(*list, const void *);
    double real = va_arg(*list, double);
    uint64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

WAKE_HOT bool begin_or_renew(struct wake_quick *quick, const struct wake_site_cache *cache,
                             bool by_cycles)
{
    return wake_quick_begin_by(quick, cache, UNCHECKED_BYTES, by_cycles) ||
           (wake_renew_main_lane(UNCHECKED_BYTES / sizeof(uint64_t)) &&
            wake_quick_begin_by(quick, cache, UNCHECKED_BYTES, by_cycles));
}

/*
 * The arguments are in `list`, or if that is NULL in `words`. Returns the payload's end, or NULL.
 */
WAKE_HOT char *copy_by_ops(char *next, const char *limit, const struct wake_site_cache *cache,
                           const struct wake_site *row, va_list *list, const uint64_t *words,
                           size_t count)
{
    uint32_t id = atomic_load_explicit(&cache->id, memory_order_relaxed);
    uint64_t value = 0;
    for (unsigned i = 0, op; next && (op = op_at(cache, i)); i++) {
        /* A negative precision becomes huge, which is as good as none. */
        size_t most = op == WAKE_COPY_PRECISE_STRING ? (uint32_t)value : SIZE_MAX;
        if (op == WAKE_COPY_ERRNO || op == WAKE_COPY_HALF_ERRNO)
            value = (unsigned)errno;
        else if (list)
            value = next_in_list(list, op);
        else
            value = count ? (count--, *words++) : 0;
        if (op < WAKE_COPY_STRING)
            next = wake_copy_number(next, op, value);
        else if (op >= WAKE_COPY_VIEW)
            next = copy_any_view(next, limit, op, (const void *)(uintptr_t)value);
        else
            next = copy_any_string(next, limit, (const char *)(uintptr_t)value, most,
                                   id & WAKE_CACHE_NAMED ? row : NULL);
    }
    return next;
}

WAKE_HOT bool has_ops(const struct wake_site_cache *cache)
{
    return atomic_load_explicit(&cache->shape, memory_order_acquire) != WAKE_SHAPE_CLOSED;
}

WAKE_HOT bool record_by_ops(const struct wake_site_cache *cache, const struct wake_site *row,
                            va_list *list, const uint64_t *words, size_t count, bool by_cycles)
{
    struct wake_quick quick;
    if (!begin_or_renew(&quick, cache, by_cycles))
        return false;
    const char *limit = wake_quick_limit(&quick) - UNCHECKED_BYTES;
    char *payload = quick.head + sizeof(uint64_t);
    return wake_quick_end_at(&quick, copy_by_ops(payload, limit, cache, row, list, words, count));
}

__attribute__((noinline)) WAKE_UNWATCHED static bool
record_by_system_clock(const struct wake_site_cache *cache, const struct wake_site *row,
                       va_list *list, const uint64_t *words, size_t count)
{
    return cache->shape == WAKE_SHAPE_SYSTEM_CLOCK &&
           record_by_ops(cache, row, list, words, count, false);
}

/* With a copy of its own, since one that a call could see would slow the usual way. */
__attribute__((noinline)) static bool
record_list_by_system_clock(const struct wake_site_cache *cache, const struct wake_site *row,
                            va_list list)
{
    va_list copy;
    va_copy(copy, list);
    bool recorded = record_by_system_clock(cache, row, &copy, NULL, 0);
    va_end(copy);
    return recorded;
}

WAKE_HOT bool is_open_on_usual_clock(const struct wake_site_cache *cache)
{
    return atomic_load_explicit(&cache->shape, memory_order_acquire) >= WAKE_SHAPE_ANY;
}

WAKE_UNWATCHED bool wake_record_words(const struct wake_site_cache *cache,
                                      const struct wake_site *row, const uint64_t *words,
                                      size_t count)
{
    if (WAKE_UNLIKELY(!is_open_on_usual_clock(cache)))
        return WAKE_HAS_CYCLES && record_by_system_clock(cache, row, NULL, words, count);
    return record_by_ops(cache, row, NULL, words, count, WAKE_HAS_CYCLES);
}

WAKE_UNWATCHED bool wake_record_list(const struct wake_site_cache *cache,
                                     const struct wake_site *row, va_list list)
{
    if (WAKE_UNLIKELY(!is_open_on_usual_clock(cache)))
        return WAKE_HAS_CYCLES && record_list_by_system_clock(cache, row, list);
    va_list copy;
    va_copy(copy, list);
    bool recorded = record_by_ops(cache, row, &copy, NULL, 0, WAKE_HAS_CYCLES);
    va_end(copy);
    return recorded;
}

bool wake_capture_by_ops(struct wake_buffer *payload, const struct wake_site_cache *cache,
                         const struct wake_site *row, const uint64_t *words, size_t count)
{
    size_t room =
        payload->capacity < WAKE_QUICK_BYTES_MAX ? payload->capacity : WAKE_QUICK_BYTES_MAX;
    if (!has_ops(cache) || room < UNCHECKED_BYTES)
        return false;
    const char *limit = payload->data + room - UNCHECKED_BYTES;
    const char *end = copy_by_ops(payload->data, limit, cache, row, NULL, words, count);
    if (end)
        payload->length = (size_t)(end - payload->data);
    return end;
}
