/*
 * Private to wakelog.h: WAKE_TAG("conn", id) is, in effect,
 *
 *     struct wake_saved_tag_ saved = wake_tag_begin_signed("conn", id);
 *
 * with wake_tag_end(&saved) on every way out of the block.
 */
#ifndef WAKELOG_TAG_H
#define WAKELOG_TAG_H

/* A literal of 1 to 32 bytes; any other key does not compile. */
#define WAKE_TAG_KEY_SIZE_(key) sizeof(char[sizeof("" key) > 1 && sizeof("" key) <= 33 ? 1 : -1])

#ifdef WAKE_DISABLE
#define WAKE_BLOCK_TAG_(n, key, value) \
    enum { WAKE_JOIN_(wake_tag_, n) = WAKE_TAG_KEY_SIZE_(key) + sizeof((void)(value), 0) }
#else

/* What the key stood for before the block. */
struct wake_saved_tag_ {
    uint64_t wake_words[13];
};

/* clang-format off */
#ifdef __cplusplus
extern "C" {
#endif
WAKE_API_ struct wake_saved_tag_ wake_tag_begin_signed(const char *, long long);
WAKE_API_ struct wake_saved_tag_ wake_tag_begin_unsigned(const char *, unsigned long long);
WAKE_API_ struct wake_saved_tag_ wake_tag_begin_text(const char *, const char *);
WAKE_API_ struct wake_saved_tag_ wake_tag_begin_chars(const char *, const char *, size_t);
WAKE_API_ void wake_tag_end(const struct wake_saved_tag_ *);
#ifdef __cplusplus
}

extern "C++" {
WAKE_HELPER_ wake_saved_tag_ wake_tag_begin_(const char *wake_key, const char *wake_text)
{
    return wake_tag_begin_text(wake_key, wake_text);
}

/* std::string, std::string_view and their like. */
template <class WakeT_>
WAKE_HELPER_ auto wake_tag_begin_(const char *wake_key, const WakeT_ &wake_text)
    -> decltype(wake_tag_begin_chars(wake_key, wake_text.data(), wake_text.size()))
{
    return wake_tag_begin_chars(wake_key, wake_text.data(), wake_text.size());
}

template <class WakeT_, class = decltype(static_cast<uint64_t>(WakeT_()))>
WAKE_HELPER_ wake_saved_tag_ wake_tag_begin_(const char *wake_key, WakeT_ wake_value)
{
    typedef typename wake_integer_<WakeT_>::wake_type wake_integer;
    static_assert(static_cast<wake_integer>(3) / 2 * 2 < 3, "a tag takes an integer or a string");
    return static_cast<wake_integer>(-1) > 0
               ? wake_tag_begin_unsigned(wake_key, static_cast<uint64_t>(static_cast<wake_wide_>(wake_value)))
               : wake_tag_begin_signed(wake_key, static_cast<int64_t>(static_cast<wake_wide_>(wake_value)));
}
}
#define WAKE_TAG_BEGIN_(key, value) wake_tag_begin_(key, value)
#else
#define WAKE_TAG_BEGIN_(key, value)                                                                \
    __extension__ _Generic(1 ? (value) : 0,                                                        \
        char *: wake_tag_begin_text, const char *: wake_tag_begin_text,                            \
        unsigned: wake_tag_begin_unsigned, unsigned long: wake_tag_begin_unsigned,                 \
        unsigned long long: wake_tag_begin_unsigned, int: wake_tag_begin_signed,                   \
        long: wake_tag_begin_signed, long long: wake_tag_begin_signed)(key, value)
#endif

#define WAKE_BLOCK_TAG_(n, key, value)                                                             \
    const struct wake_saved_tag_ WAKE_JOIN_(wake_tag_, n)                                          \
        __attribute__((__cleanup__(wake_tag_end), __unused__)) =                                   \
            WAKE_TAG_BEGIN_(((void)WAKE_TAG_KEY_SIZE_(key), key), value)
/* clang-format on */

#endif
#endif
