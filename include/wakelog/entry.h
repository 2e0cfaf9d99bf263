/* Private to wakelog.h: the functions that sites call. */
#ifndef WAKELOG_ENTRY_H
#define WAKELOG_ENTRY_H

#ifdef __cplusplus
extern "C" {
#endif

#ifndef WAKE_TIER_WINDOWS_
#define WAKE_API_ __attribute__((__visibility__("default")))
#define WAKE_LISTED_API_
#elif defined(WAKE_SHARED_LIBRARY)
#define WAKE_API_ __attribute__((__dllexport__))
#define WAKE_LISTED_API_ WAKE_API_
#else /* a program needs no dllimport, so the same code links with either library */
#define WAKE_API_
#define WAKE_LISTED_API_
#endif

/* Saves a jump on every record. */
#if __has_attribute(__noplt__) && !defined(WAKE_TIER_WINDOWS_)
#define WAKE_ENTRY_ WAKE_API_ __attribute__((__noplt__))
#else
#define WAKE_ENTRY_ WAKE_API_
#endif

/* A site that is on, for the length of one call: its row, or what wake_open returned. */
typedef const struct wake_site *wake_handle_;

/* Returns NULL if the site is off after all: a deadline has passed, or a limit holds it back. */
WAKE_ENTRY_ wake_handle_ wake_open(const struct wake_site *);

/* Returns NULL but for the first call, and every n-th after it unless that is 0. */
WAKE_ENTRY_ wake_handle_ wake_count_call(wake_handle_, uint64_t /* n */);

/* For arguments that all have 32 bits. */
WAKE_ENTRY_ void wake_emit_0(wake_handle_);
WAKE_ENTRY_ void wake_emit_ints_1(wake_handle_, uint32_t);
WAKE_ENTRY_ void wake_emit_ints_2(wake_handle_, uint32_t, uint32_t);
WAKE_ENTRY_ void wake_emit_ints_3(wake_handle_, uint32_t, uint32_t, uint32_t);
WAKE_ENTRY_ void wake_emit_ints_4(wake_handle_, uint32_t, uint32_t, uint32_t, uint32_t);
WAKE_ENTRY_ void wake_emit_ints_5(wake_handle_, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t);
WAKE_ENTRY_ void wake_emit_ints_6(wake_handle_, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t,
                                  uint32_t);

/* Each word is an integer, a pointer or the bits of a double. The format says which. */
WAKE_ENTRY_ void wake_emit_1(wake_handle_, uint64_t);
WAKE_ENTRY_ void wake_emit_2(wake_handle_, uint64_t, uint64_t);
WAKE_ENTRY_ void wake_emit_3(wake_handle_, uint64_t, uint64_t, uint64_t);
WAKE_ENTRY_ void wake_emit_4(wake_handle_, uint64_t, uint64_t, uint64_t, uint64_t);
WAKE_ENTRY_ void wake_emit_5(wake_handle_, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);
WAKE_ENTRY_ void wake_emit_6(wake_handle_, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                             uint64_t);

/* For more arguments, or wider ones. */
WAKE_ENTRY_ void wake_emit_list(wake_handle_, const char *, ...)
    __attribute__((__format__(WAKE_PRINTF_, 2, 3)));

WAKE_ENTRY_ void wake_emit_with(wake_handle_, wake_formatter_fn *, const char *, ...);
WAKE_ENTRY_ void wake_emit_bytes(wake_handle_, const void *, size_t);
/* The entry to a scope returns a mark, which its exit needs. */
WAKE_ENTRY_ uint64_t wake_emit_enter(wake_handle_);
WAKE_ENTRY_ void wake_emit_leave(wake_handle_, uint64_t /* mark */);

struct wake_scope_ {
    wake_handle_ wake_handle;
    uint64_t wake_mark;
};

/* Returns the text, and remembers its number for the record that the site is about to make. */
WAKE_ENTRY_ const char *wake_note_name(wake_handle_, const char *, uint64_t, int /* signed */);

/* A site that has no row of its own. All zero until wake_register fills it, the switch last. */
struct wake_slot_ {
    const uint8_t *wake_switch;
    const struct wake_site *wake_row;
};

/* Returns the site's switch. If that failed it is off, and the slot stays empty. Keeps errno. */
WAKE_API_ const uint8_t *wake_register(struct wake_slot_ *, const char * /* format */,
                                       const char * /* file */, const char * /* func */,
                                       const char * /* module */, const char * /* class name */,
                                       const char * /* signature */, int /* line */,
                                       int /* level, detail, class bit and kind: a byte each */,
                                       int /* WAKE_ROW_* */);

/* MinGW and clang-cl differ in long double, so neither may link the other's library. */
#if defined(WAKE_TIER_WINDOWS_) && __SIZEOF_LONG_DOUBLE__ == 8
#define wake_load_listed wake_load_listed_for_clang_cl
#endif

/* As wake_register, for the slot with this index. */
WAKE_LISTED_API_ const uint8_t *wake_register_listed(struct wake_listing_ *, int);
/* Each takes any address in the object. */
WAKE_LISTED_API_ void wake_load_listed(const void *, int /* passive */);
WAKE_LISTED_API_ void wake_unload_listed(const void *);

WAKE_API_ void wake_load(const struct wake_bounds *, int /* passive */);
WAKE_API_ void wake_unload(const struct wake_bounds *);

#ifdef __cplusplus
}
#endif

#endif
