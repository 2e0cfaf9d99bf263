/* Private to wakelog.h: sites as rows in the sections of an ELF object. site.h has the contract. */
#ifndef WAKELOG_ELF_H
#define WAKELOG_ELF_H

#include "cpu.h"

#ifdef WAKE_PASSIVE
#define WAKE_IS_PASSIVE_ 1
#else
#define WAKE_IS_PASSIVE_ 0
#endif

/* clang-format off */
/*
 * Fences the switches into pages of their own, and makes the sections exist even with no sites.
 * wake_sw itself is not aligned: lld with thin LTO keeps every unit's copy of this group, and each
 * would pad it by a page. "nobits" keeps the fences out of the file. LTO joins units, hence .ifndef.
 * The linker defines the bounds. They are hidden, or a library would bind to the program's.
 */
#define WAKE_FENCE_(name, align, size)                                                             \
    ".pushsection " name ",\"awGR\",\"nobits\",wake_fence,comdat\n"                                \
    ".balign " align "\n.zero " size "\n.popsection\n"
#define WAKE_BOUND_(name) ".hidden " name "\n.long " name "-.\n"
#define WAKE_FENCES_                                                                               \
    ".ifndef .Lwake_fence\n.set .Lwake_fence,1\n"                                                  \
    WAKE_FENCE_("wake_head", WAKE_PAGE_, WAKE_PAGE_)                                               \
    WAKE_FENCE_("wake_sw", "1", "1")                                                               \
    WAKE_FENCE_("wake_guard", WAKE_PAGE_, "1")                                                     \
    ".pushsection wake_rows,\"aR\",\"progbits\"\n.balign 8\n.popsection\n"                         \
    ".pushsection .rodata.wake,\"aG\",\"progbits\",wake_bounds_,comdat\n.balign 4\n"               \
    ".weak wake_bounds_\n.hidden wake_bounds_\nwake_bounds_:\n"                                    \
    WAKE_BOUND_("__start_wake_sw") WAKE_BOUND_("__stop_wake_sw")                                   \
    WAKE_BOUND_("__start_wake_guard")                                                              \
    WAKE_BOUND_("__start_wake_rows") WAKE_BOUND_("__stop_wake_rows")                               \
    ".popsection\n.endif"

/* clang drops a file's own asm from a C++ module, so there each site brings the fences. */
#if defined(__clang__) && defined(__cplusplus) && __cplusplus >= 202002L
#define WAKE_SITE_FENCES_ WAKE_FENCES_ "\n"
#else
#define WAKE_SITE_FENCES_
#endif

#define WAKE_INT_OF_(name) WAKE_PRINT_INT_ "[" #name "]"
#define WAKE_OFFSET_(name) WAKE_PRINT_ "[" #name "]-.,"

/*
 * Emits `rows` switches and descriptions, for the levels from `level` up, then the instructions.
 *
 * The runtime joins equal descriptions into one site. So no asm names another, and the compiler may
 * copy, split or drop them as it likes. No asm goto: clang rejects it beside cleanups. No static:
 * C99 inline and -fPIC C++ inline reject it. Strings are operands, so the assembler never parses
 * them. "?" drops the rows with a discarded comdat; "R" keeps them from --gc-sections; `inline`
 * hides their length from the inliner.
 */
#define WAKE_ROWS_(instructions, cache, rows, level, detail, class_name, class_bit, kind, format)  \
    __asm__ __volatile__ __inline__(WAKE_SITE_FENCES_                                              \
        ".pushsection wake_sw,\"aw?R\",\"nobits\"\n"                                               \
        "8: .zero " WAKE_INT_OF_(wake_rows) "\n.popsection\n"                                      \
        ".pushsection .bss.wake,\"aw?\",\"nobits\"\n.balign 32\n"                                  \
        "7: .if " #cache "\n.zero " #cache "*" WAKE_INT_OF_(wake_rows) "\n"                        \
        ".endif\n.popsection\n"                                                                    \
        ".pushsection wake_rows,\"a?R\",\"progbits\"\n.balign 8\n9: .set .Lwake_i,0\n"             \
        ".rept " WAKE_INT_OF_(wake_rows) "\n"                                                      \
        ".long 7b+" #cache "*.Lwake_i-.,0,8b+.Lwake_i-.,wake_bounds_-.,"                           \
        WAKE_OFFSET_(wake_format) WAKE_OFFSET_(wake_file) WAKE_OFFSET_(wake_func)                  \
        WAKE_OFFSET_(wake_module) WAKE_OFFSET_(wake_class) WAKE_OFFSET_(wake_signature)            \
        "0," WAKE_INT_OF_(wake_line) "," WAKE_INT_OF_(wake_bytes) "+.Lwake_i,"                     \
        WAKE_INT_OF_(wake_options) "\n"                                                            \
        ".set .Lwake_i,.Lwake_i+1\n"                                                               \
        ".endr\n.popsection\n" instructions                                                        \
        : [wake_rows] "i"(rows), [wake_format] WAKE_SYMBOL_("" format),                            \
          [wake_file] WAKE_SYMBOL_(__FILE__), [wake_func] WAKE_SYMBOL_(__func__),                  \
          [wake_module] WAKE_SYMBOL_(WAKE_MODULE_), [wake_class] WAKE_SYMBOL_(class_name),         \
          [wake_signature] WAKE_SYMBOL_(WAKE_SIGNATURE_), [wake_line] "i"(__LINE__),               \
          [wake_bytes] "i"((level) + (detail) * 0x100 + (class_bit) * 0x10000 +                    \
                           (kind) % 0x100 * 0x1000000),                                            \
          [wake_options] "i"(WAKE_IS_PASSIVE_ + (kind) / 0x100))

/* So rare, to the compiler, that it spends no padding on the code of a site that is on. */
#define WAKE_RARELY_(condition) __builtin_expect_with_probability(condition, 0, 0.9999)

/* The call is rare, but kept in line it is 20 bytes shorter than one that is moved away. */
#define WAKE_OPEN_ONE_(handle, ...)                                                                \
    {                                                                                              \
        int wake_flag_ = 0;                                                                        \
        WAKE_ROWS_(WAKE_TEST_(wake_flag_), 0, 1, __VA_ARGS__);                                     \
        if (WAKE_RARELY_(wake_flag_)) {                                                            \
            WAKE_ROWS_(WAKE_FETCH_(handle, wake_flag_), 32, 1, __VA_ARGS__);                       \
            if (!handle)                                                                           \
                __builtin_unreachable();                                                           \
            if (__builtin_expect(wake_flag_, 1))                                                   \
                handle = wake_open(handle);                                                        \
        }                                                                                          \
    }

/* The program may have a macro named as a member of the row. */
enum { WAKE_ON_AT_ = offsetof(struct wake_site, on) };
typedef int32_t __attribute__((__may_alias__)) wake_offset_;

#define WAKE_OPEN_NTH_(handle, index, rows, ...)                                                   \
    {                                                                                              \
        uintptr_t wake_on_ = 0;                                                                    \
        WAKE_ROWS_(WAKE_ADDRESS_(handle), 32, rows, 1, __VA_ARGS__);                               \
        handle += index;                                                                           \
        wake_on_ = WAKE_POINTER_(uintptr_t, handle) + WAKE_ON_AT_;                                 \
        wake_on_ += WAKE_CAST_(uintptr_t, *WAKE_POINTER_(const wake_offset_ *, wake_on_));         \
        wake_on_ = __atomic_load_n(WAKE_POINTER_(const uint8_t *, wake_on_), __ATOMIC_RELAXED);    \
        if (__builtin_expect(wake_on_ == WAKE_SWITCH_OFF_, 1))                                     \
            handle = WAKE_NULL_;                                                                   \
        else if (wake_on_ != WAKE_SWITCH_RECORD_)                                                  \
            handle = wake_open(handle);                                                            \
    }

#define WAKE_NOTE_(...) WAKE_ROWS_("" :, 0, 1, __VA_ARGS__)

#ifndef WAKE_RUNTIME_
__asm__(WAKE_FENCES_);
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif

#define WAKE_HIDDEN_ __attribute__((__visibility__("hidden")))
extern WAKE_HIDDEN_ const struct wake_bounds wake_bounds_;

/* How many of the object's units have been constructed: active ones, then passive ones. */
extern WAKE_HIDDEN_ int wake_units_[2];
__attribute__((__weak__)) int wake_units_[2];

__attribute__((__constructor__(101), __no_instrument_function__)) static void wake_load_(void)
{
    __asm__(WAKE_SITE_FENCES_ "");
    if (!wake_units_[WAKE_IS_PASSIVE_]++)
        wake_load(&wake_bounds_, WAKE_IS_PASSIVE_);
}

__attribute__((__destructor__(101), __no_instrument_function__)) static void wake_unload_(void)
{
    if (!--wake_units_[WAKE_IS_PASSIVE_] && !wake_units_[!WAKE_IS_PASSIVE_])
        wake_unload(&wake_bounds_);
}

#ifdef __cplusplus
}
#endif
#endif

#endif
