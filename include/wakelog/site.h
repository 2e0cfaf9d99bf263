/* Private to wakelog.h: a site's switch and description, and the calls that a site makes. */
#ifndef WAKELOG_SITE_H
#define WAKELOG_SITE_H

#ifndef WAKE_MODULE
#define WAKE_MODULE ""
#endif

#ifdef WAKE_DISABLE
#define WAKE_KEPT_LEVEL_ 0
#elif defined(WAKE_MAX_LEVEL)
#define WAKE_KEPT_LEVEL_ (WAKE_MAX_LEVEL)
#else
#define WAKE_KEPT_LEVEL_ WAKE_LEVEL_TRACE
#endif
#if WAKE_KEPT_LEVEL_ < 0 || WAKE_KEPT_LEVEL_ > WAKE_LEVEL_TRACE
#error "WAKE_MAX_LEVEL must be 0, or one of WAKE_LEVEL_ERROR to WAKE_LEVEL_TRACE"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define WAKE_API_ __attribute__((__visibility__("default")))

/* Saves a jump on every record. */
#if __has_attribute(__noplt__)
#define WAKE_DIRECT_ __attribute__((__noplt__))
#else
#define WAKE_DIRECT_
#endif

/* Variadic, so that the compiler promotes bit-fields, arrays and floats exactly as for printf. */
WAKE_API_ WAKE_DIRECT_ void wake_emit(const struct wake_site *, const char *, ...)
    __attribute__((__format__(__printf__, 2, 3)));
WAKE_API_ void wake_emit_bytes(const struct wake_site *, const void *, size_t);
WAKE_API_ WAKE_DIRECT_ void wake_emit_mark(const struct wake_site *, int /* leaving a scope */);
/* Returns the site, or NULL if a deadline has switched it off or a limit holds it back. */
WAKE_API_ const struct wake_site *wake_gate(const struct wake_site *);
/* Returns the text, and remembers its number for the record that the site is about to make. */
WAKE_API_ const char *wake_note_name(const struct wake_site *, const char *, uint64_t,
                                     int /* signed */);

#ifdef __cplusplus
}
#endif

/* clang-format off */
#ifdef WAKE_DISABLE
#define WAKE_ROWS_(type, instruction, rows, level, detail, class_name, class_bit, kind, format)    \
    ((void)("" format), (void)((detail) + (class_bit)), instruction)
#define WAKE_TEST_ 0
#define WAKE_ADDRESS_ WAKE_NULL_
#else
#if !defined(__linux__) || !defined(__LP64__) || !(defined(__x86_64__) || defined(__aarch64__))
#error "wakelog needs Linux on x86-64 or arm64; elsewhere build with -DWAKE_DISABLE"
#elif defined(__x86_64__)
#define WAKE_PAGE_ "4096"
#define WAKE_SYMBOL_ "i"
#define WAKE_TEST_ "cmpb $0,2b(%%rip)" : "=@ccne"
#define WAKE_ADDRESS_ "lea 4b(%%rip),%0" : "=r"
#else
#define WAKE_PAGE_ "65536" /* the largest page of an arm64 kernel */
#define WAKE_SYMBOL_ "S"
#define WAKE_TEST_ "adrp %x0,2b\nldrb %w0,[%x0,:lo12:2b]" : "=r"
#define WAKE_ADDRESS_ "adrp %0,4b\nadd %0,%0,:lo12:4b" : "=r"
#endif

/*
 * Emits `rows` switches and descriptions, for the levels from `level` up, then one instruction.
 *
 * The runtime joins equal descriptions into one site. So no asm names another, and the compiler may
 * copy, split or drop them as it likes. No asm goto: clang rejects it beside cleanups. No static:
 * C99 inline and -fPIC C++ inline reject it. Strings are operands, so the assembler never parses
 * them. "?" drops the rows with a discarded comdat; "R" keeps them from --gc-sections; `inline`
 * hides their length from the inliner.
 */
#define WAKE_ROWS_(type, instruction, rows, level, detail, class_name, class_bit, kind, format)    \
    __extension__({                                                                                \
        type wake_out_;                                                                            \
        __asm__ __volatile__ __inline__(                                                           \
            ".pushsection wake_sw,\"aw?R\",@nobits\n2: .zero %c1\n.popsection\n"                   \
            ".pushsection .bss.wake,\"aw?\",@nobits\n.balign 16\n3: .zero 16*%c1\n.popsection\n"   \
            ".pushsection wake_sites,\"a?R\",@progbits\n.balign 4\n4: .set .Lwake_i,0\n"           \
            ".rept %c1\n"                                                                          \
            ".long 2b+.Lwake_i-.,3b+16*.Lwake_i-.,%c2-.,%c3-.,%c4-.,%c5-.,%c6-.,%c7\n"             \
            ".long %c8+.Lwake_i\n"                                                                 \
            ".set .Lwake_i,.Lwake_i+1\n"                                                           \
            ".endr\n.popsection\n" instruction(wake_out_)                                          \
            : "i"(rows), WAKE_SYMBOL_("" format), WAKE_SYMBOL_(__FILE__), WAKE_SYMBOL_(__func__),  \
              WAKE_SYMBOL_(WAKE_MODULE), WAKE_SYMBOL_(class_name), "i"(__LINE__),                  \
              "i"((level) + (detail) * 0x100 + (class_bit) * 0x10000 + (kind) * 0x1000000));       \
        wake_out_;                                                                                 \
    })
#endif
/* clang-format on */

/* So rare, to the compiler, that it spends no padding on the code of a site that is on. */
#define WAKE_RARELY_(condition) __builtin_expect_with_probability(condition, 0, 0.9999)

/* Not static, which a C99 inline function may not call. */
#define WAKE_INLINE_ \
    extern __inline__ __attribute__((__gnu_inline__, __always_inline__, __no_instrument_function__))

/* It holds 0 for off, and is negative for "ask first". */
WAKE_INLINE_ const signed char *wake_switch_(const struct wake_site *wake_at_)
{
    uintptr_t wake_on_ = WAKE_POINTER_(uintptr_t, wake_at_) + WAKE_CAST_(uintptr_t, wake_at_->on);
    return WAKE_POINTER_(const signed char *, wake_on_);
}

WAKE_INLINE_ const struct wake_site *wake_open_(const struct wake_site *wake_at_)
{
    int wake_asks_;
#if defined(__x86_64__) && !defined(WAKE_DISABLE)
    /* gcc never folds an atomic load into its compare. */
    __asm__ __volatile__("cmpb $0,%1" : "=@ccs"(wake_asks_) : "m"(*wake_switch_(wake_at_)));
#else
    wake_asks_ = __atomic_load_n(wake_switch_(wake_at_), __ATOMIC_RELAXED) < 0;
#endif
    /* Asking is rare, but a call kept in line is 20 bytes shorter than one that is moved away. */
    return __builtin_expect(wake_asks_, 1) ? wake_gate(wake_at_) : wake_at_;
}

/* Of the rows for the levels from 1 to `wake_rows_`, the one for `wake_level_` if it is on. */
WAKE_INLINE_ const struct wake_site *wake_pick_(const struct wake_site *wake_at_, int wake_rows_,
                                                int wake_level_)
{
    int wake_row_ = wake_level_ < 1 ? 0 : wake_level_ > 5 ? 4 : wake_level_ - 1;
    if (wake_row_ < wake_rows_ &&
        __builtin_expect(__atomic_load_n(wake_switch_(wake_at_ + wake_row_), __ATOMIC_RELAXED), 0))
        return wake_open_(wake_at_ + wake_row_);
    return WAKE_NULL_;
}

#ifndef WAKE_DISABLE
#include "object.h"
#endif

#endif
