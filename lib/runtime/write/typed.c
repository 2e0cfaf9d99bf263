/*
 * The entry points for up to six arguments. Each has unrolled code for the shapes that suit it. Any
 * other shape goes to the loop of copy_ops.c, and what that refuses goes to the slow path.
 */
#include "lib/runtime/write/copy_ops.h"
#include "lib/runtime/write/handle.h"
#include "lib/runtime/write/quick.h"
#include "lib/runtime/write/renewal.h"

#define UNROLLED _Pragma("GCC unroll 6")

WAKE_HOT uint8_t shape_of(const struct wake_site_cache *cache)
{
    return atomic_load_explicit(&cache->shape, memory_order_acquire);
}

/* A plain load, which the compiler can make a part of the compare. */
WAKE_HOT bool has_shape(const struct wake_site_cache *cache, uint8_t shape)
{
    if (WAKE_UNLIKELY(*(const uint8_t *)&cache->shape != shape))
        return false;
    atomic_thread_fence(memory_order_acquire);
    return true;
}

WAKE_HOT bool record_ints(const struct wake_site_cache *cache, const uint64_t *values, size_t count)
{
    struct wake_quick quick;
    size_t bytes = (1 + (count + 1) / 2) * sizeof(uint64_t);
    if (!wake_quick_begin(&quick, cache, bytes))
        return false;
    /* Volatile, or the compiler spends more instructions on joining them. */
    volatile uint32_t *halves = (void *)(quick.head + sizeof(uint64_t));
    UNROLLED
    for (size_t i = 0; i < count / 2 * 2; i++)
        halves[i] = (uint32_t)values[i];
    if (count % 2)
        memcpy(quick.head + bytes - sizeof(uint64_t), &values[count - 1], sizeof(uint64_t));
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

enum { ANY_POSITION = WAKE_TYPED_MAX_ };

/* If a record has one string at a known position, the compiler drops all tests of its ops. */
WAKE_HOT bool is_text(const struct wake_site_cache *cache, size_t index, size_t position)
{
    return position == ANY_POSITION ? cached_op(cache, index) >= WAKE_COPY_STRING
                                    : index == position;
}

/* Goes on from wake_quick_enter. It measures first, so that one test of the room serves for all. */
WAKE_UNWATCHED static inline bool record_strings(struct wake_quick *quick,
                                                 const struct wake_site_cache *cache,
                                                 const uint64_t *values, size_t count,
                                                 size_t position)
{
    enum { LONGEST = WAKE_QUICK_BYTES_MAX - 128 }; /* beside the other values */
    struct wake_view_ texts[WAKE_TYPED_MAX_];
    size_t words = 0;
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        const void *value = (const void *)(uintptr_t)values[i];
        texts[i] = (struct wake_view_){NULL, 0};
        if (!is_text(cache, i, position))
            continue;
        if (position == ANY_POSITION && cached_op(cache, i) == WAKE_COPY_VIEW) {
            texts[i] = *(const struct wake_view_ *)value;
            if (WAKE_UNLIKELY(texts[i].wake_length > LONGEST))
                return wake_quick_end_at(quick, NULL);
        } else {
            texts[i].wake_text = value;
            if (WAKE_UNLIKELY(!value || !wake_measure_text(value, LONGEST, &texts[i].wake_length)))
                return wake_quick_end_at(quick, NULL);
        }
        words += wake_words_for(texts[i].wake_length);
    }
    words += wake_head_words(atomic_load_explicit(&cache->head, memory_order_relaxed));
    if (WAKE_UNLIKELY(position == ANY_POSITION && words * 8 > WAKE_QUICK_BYTES_MAX))
        return wake_quick_end_at(quick, NULL);
    if (!wake_quick_reserve(quick, cache, words * sizeof(uint64_t)))
        return false;
    wake_quick_set_length(quick, words);
    char *next = quick->head + sizeof(uint64_t);
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        next = is_text(cache, i, position)
                   ? wake_copy_text(next, texts[i].wake_text, texts[i].wake_length)
                   : wake_copy_number(next, cached_op(cache, i), values[i]);
    }
    wake_quick_end_whole(quick);
    return true;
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

#define VALUES_1(array) (uint32_t)array[0]
#define VALUES_2(array) VALUES_1(array), (uint32_t)array[1]
#define VALUES_3(array) VALUES_2(array), (uint32_t)array[2]
#define VALUES_4(array) VALUES_3(array), (uint32_t)array[3]
#define VALUES_5(array) VALUES_4(array), (uint32_t)array[4]
#define VALUES_6(array) VALUES_5(array), (uint32_t)array[5]

#define APART __attribute__((noinline)) WAKE_UNWATCHED static

#define EACH_POSITION_1(m, n) m(n, 0)
#define EACH_POSITION_2(m, n) EACH_POSITION_1(m, n) m(n, 1)
#define EACH_POSITION_3(m, n) EACH_POSITION_2(m, n) m(n, 2)
#define EACH_POSITION_4(m, n) EACH_POSITION_3(m, n) m(n, 3)
#define EACH_POSITION_5(m, n) EACH_POSITION_4(m, n) m(n, 4)
#define EACH_POSITION_6(m, n) EACH_POSITION_5(m, n) m(n, 5)

/* Unlike always_inline, `flatten` spares a build without optimisation 27 large copies. */
#define EMIT_STRINGS(n, position)                                                                  \
    __attribute__((flatten))                                                                       \
    APART void emit_strings_##n##_at_##position(wake_handle_ handle, TYPED_##n(uint64_t))          \
    {                                                                                              \
        struct wake_quick quick;                                                                   \
        if (WAKE_UNLIKELY(!wake_quick_enter(&quick, WAKE_HAS_CYCLES)))                             \
            emit_again_##n(handle, TYPED_##n());                                                   \
        else if (WAKE_UNLIKELY(!record_strings(&quick, wake_cache_of(handle),                      \
                                               (uint64_t[]){TYPED_##n()}, n, position)))           \
            emit_any_##n(handle, TYPED_##n());                                                     \
    }

#define IF_ONE_STRING(n, position)                                                                 \
    if (shape == WAKE_SHAPE_ONE_STRING + 8 * position + n)                                         \
        emit_strings_##n##_at_##position(handle, TYPED_##n());                                     \
    else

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
    EACH_POSITION_##n(EMIT_STRINGS, n)                                                             \
    EMIT_STRINGS(n, ANY_POSITION)                                                                  \
    WAKE_TOGETHER void wake_emit_##n(wake_handle_ handle, TYPED_##n(uint64_t))                     \
    {                                                                                              \
        uint8_t shape = shape_of(wake_cache_of(handle));                                           \
        EACH_POSITION_##n(IF_ONE_STRING, n)                                                        \
        if (shape == WAKE_SHAPE_NUMBERS + n)                                                       \
            emit_numbers_##n(handle, TYPED_##n());                                                 \
        else if (shape == WAKE_SHAPE_STRINGS + n)                                                  \
            emit_strings_##n##_at_ANY_POSITION(handle, TYPED_##n());                               \
        else                                                                                       \
            emit_any_##n(handle, TYPED_##n());                                                     \
    }                                                                                              \
    WAKE_TOGETHER APART void emit_widened_##n(wake_handle_ handle, TYPED_##n(uint32_t))            \
    {                                                                                              \
        wake_emit_##n(handle, TYPED_##n());                                                        \
    }                                                                                              \
    WAKE_TOGETHER WAKE_UNWATCHED void wake_emit_ints_##n(wake_handle_ handle, TYPED_##n(uint32_t)) \
    {                                                                                              \
        uint64_t values[] = {TYPED_##n()};                                                         \
        values[n - 1] = wake_in_register(values[n - 1]); /* or gcc moves it, and widens it later */\
        const struct wake_site_cache *cache = wake_cache_of(handle);                               \
        if (WAKE_UNLIKELY(!has_shape(cache, WAKE_SHAPE_INTS + n)))                                 \
            emit_widened_##n(handle, VALUES_##n(values));                                          \
        else if (WAKE_UNLIKELY(!record_ints(cache, values, n)))                                    \
            emit_ints_again_##n(handle, VALUES_##n(values));                                       \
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
