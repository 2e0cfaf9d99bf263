/*
 * The entry points for up to six arguments. Each has unrolled code for the shapes that suit it. Any
 * other shape goes to the loop of copy_ops.c, and what that refuses goes to the slow path.
 */
#include "lib/runtime/write/copy_ops.h"
#include "lib/runtime/write/handle.h"
#include "lib/runtime/write/quick.h"
#include "lib/runtime/write/renewal.h"

#define UNROLLED _Pragma("GCC unroll 6")

WAKE_HOT bool has_shape(const struct wake_site_cache *cache, size_t shape)
{
    return atomic_load_explicit(&cache->shape, memory_order_acquire) == shape;
}

WAKE_HOT bool record_ints(const struct wake_site_cache *cache, const uint32_t *values, size_t count)
{
    struct wake_quick quick;
    size_t bytes = (1 + (count + 1) / 2) * sizeof(uint64_t);
    if (!wake_quick_begin(&quick, cache, bytes))
        return false;
    /* Volatile, or the compiler spends more instructions on joining them. */
    volatile uint32_t *halves = (void *)(quick.head + sizeof(uint64_t));
    UNROLLED
    for (size_t i = 0; i < count / 2 * 2; i++)
        halves[i] = values[i];
    if (count % 2)
        memcpy(quick.head + bytes - sizeof(uint64_t), &(uint64_t){values[count - 1]}, 8);
    wake_quick_end_whole(&quick);
    return true;
}

WAKE_HOT size_t cached_op(const struct wake_site_cache *cache, size_t index)
{
    return atomic_load_explicit(&cache->ops[index], memory_order_relaxed);
}

WAKE_HOT bool record_numbers(const struct wake_site_cache *cache, const uint64_t *values,
                             size_t count)
{
    struct wake_quick quick;
    if (!wake_quick_begin(&quick, cache, (1 + count) * sizeof(uint64_t)))
        return false;
    char *next = quick.head + sizeof(uint64_t);
    UNROLLED
    for (size_t i = 0; i < count; i++)
        next = wake_copy_number(next, cached_op(cache, i), values[i]);
    wake_quick_end(&quick, (size_t)(next - quick.head));
    return true;
}

/* The values wait in memory, which is cheaper than saving registers for them. */
WAKE_HOT bool record_strings(const struct wake_site_cache *cache, const volatile uint64_t *values,
                             size_t count)
{
    struct wake_quick quick;
    size_t unchecked = (1 + count) * sizeof(uint64_t) + WAKE_TEXT_SPARE;
    if (!wake_quick_begin(&quick, cache, unchecked))
        return false;
    const char *limit = wake_quick_limit(&quick) - unchecked;
    char *next = quick.head + sizeof(uint64_t);
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        size_t op = cached_op(cache, i);
        if (op < WAKE_COPY_STRING)
            next = wake_copy_number(next, op, values[i]);
        else if (op == WAKE_COPY_STRING
                     ? !wake_copy_string(&next, limit, (const char *)(uintptr_t)values[i])
                     : !wake_copy_view(&next, limit, (const void *)(uintptr_t)values[i]))
            return wake_quick_end_at(&quick, NULL);
    }
    if (!next)
        __builtin_unreachable();
    return wake_quick_end_at(&quick, next);
}

__attribute__((noinline)) static void emit_words(wake_handle_ handle, const uint64_t *words,
                                                 size_t count)
{
    struct wake_site_call call;
    if (!wake_record_words(wake_cache_of(handle), handle, words, count) &&
        wake_begin_call(&call, handle, wake_stack_pointer()))
        wake_slow_path_call(&call, wake_relative(&call.row->format),
                            &(struct wake_arguments){.words = words, .count = count});
}

WAKE_TOGETHER WAKE_UNWATCHED void wake_emit_0(wake_handle_ handle)
{
    const struct wake_site_cache *cache = wake_cache_of(handle);
    if (WAKE_UNLIKELY(!has_shape(cache, WAKE_SHAPE_INTS) || !record_ints(cache, NULL, 0)))
        emit_words(handle, NULL, 0);
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type, or nothing */
/* NOLINTBEGIN(misc-no-recursion): a call starts again at most once, see renewal.h */
#define TYPED_1(type) type a
#define TYPED_2(type) TYPED_1(type), type b
#define TYPED_3(type) TYPED_2(type), type c
#define TYPED_4(type) TYPED_3(type), type d
#define TYPED_5(type) TYPED_4(type), type e
#define TYPED_6(type) TYPED_5(type), type f

#define APART __attribute__((noinline)) WAKE_UNWATCHED static

/*
 * Separate functions, so that the quicker ones save no registers for the others. When only the
 * context has run out, a call starts again in code that is already in the cache.
 */
#define ENTRY_POINTS(n)                                                                            \
    APART void emit_any_##n(wake_handle_ handle, TYPED_##n(uint64_t))                              \
    {                                                                                              \
        emit_words(handle, (const uint64_t[]){TYPED_##n()}, n);                                    \
    }                                                                                              \
    WAKE_TOGETHER APART void emit_again_##n(wake_handle_ handle, TYPED_##n(uint64_t))              \
    {                                                                                              \
        if (wake_renew_main_lane(n + 1))                                                           \
            wake_emit_##n(handle, TYPED_##n());                                                    \
        else                                                                                       \
            emit_any_##n(handle, TYPED_##n());                                                     \
    }                                                                                              \
    WAKE_TOGETHER APART void emit_ints_again_##n(wake_handle_ handle, TYPED_##n(uint32_t))         \
    {                                                                                              \
        if (wake_renew_main_lane(n + 1))                                                           \
            wake_emit_ints_##n(handle, TYPED_##n());                                               \
        else                                                                                       \
            emit_any_##n(handle, TYPED_##n());                                                     \
    }                                                                                              \
    WAKE_TOGETHER APART void emit_numbers_##n(wake_handle_ handle, TYPED_##n(uint64_t))            \
    {                                                                                              \
        if (WAKE_UNLIKELY(!record_numbers(wake_cache_of(handle), (uint64_t[]){TYPED_##n()}, n)))   \
            emit_again_##n(handle, TYPED_##n());                                                   \
    }                                                                                              \
    APART void emit_strings_##n(wake_handle_ handle, TYPED_##n(uint64_t))                          \
    {                                                                                              \
        const uint64_t values[] = {TYPED_##n()};                                                   \
        if (WAKE_UNLIKELY(!record_strings(wake_cache_of(handle), values, n)))                      \
            emit_words(handle, values, n);                                                         \
    }                                                                                              \
    WAKE_TOGETHER void wake_emit_##n(wake_handle_ handle, TYPED_##n(uint64_t))                     \
    {                                                                                              \
        if (has_shape(wake_cache_of(handle), WAKE_SHAPE_STRINGS + n))                              \
            emit_strings_##n(handle, TYPED_##n());                                                 \
        else if (has_shape(wake_cache_of(handle), WAKE_SHAPE_NUMBERS + n))                         \
            emit_numbers_##n(handle, TYPED_##n());                                                 \
        else                                                                                       \
            emit_any_##n(handle, TYPED_##n());                                                     \
    }                                                                                              \
    WAKE_TOGETHER APART void emit_widened_##n(wake_handle_ handle, TYPED_##n(uint32_t))            \
    {                                                                                              \
        wake_emit_##n(handle, TYPED_##n());                                                        \
    }                                                                                              \
    WAKE_TOGETHER WAKE_UNWATCHED void wake_emit_ints_##n(wake_handle_ handle, TYPED_##n(uint32_t)) \
    {                                                                                              \
        const struct wake_site_cache *cache = wake_cache_of(handle);                               \
        if (WAKE_UNLIKELY(!has_shape(cache, WAKE_SHAPE_INTS + n)))                                 \
            emit_widened_##n(handle, TYPED_##n());                                                 \
        else if (WAKE_UNLIKELY(!record_ints(cache, (const uint32_t[]){TYPED_##n()}, n)))           \
            emit_ints_again_##n(handle, TYPED_##n());                                              \
    }

ENTRY_POINTS(1)
ENTRY_POINTS(2)
ENTRY_POINTS(3)
ENTRY_POINTS(4)
ENTRY_POINTS(5)
ENTRY_POINTS(6)
/* NOLINTEND(misc-no-recursion) */
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */
