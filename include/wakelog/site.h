/*
 * Private to wakelog.h: the one place that chooses how a site is laid down. Each way defines these
 * statements. `handle` is a variable that holds NULL, and is set if the site is on. SITE stands for
 * detail, class name, class bit, kind and format. Above its low byte, the kind has WAKE_ROW_* bits.
 *
 *   WAKE_OPEN_ONE_(handle, level, SITE)        one site
 *   WAKE_OPEN_NTH_(handle, index, rows, SITE)  a site for each level from 1 to `rows`
 *   WAKE_NOTE_(level, SITE)                    a description alone
 *
 * elf.h and cpu.h do it with assembly, so that every site is known at start. plain.h needs only the
 * compiler, and a site is known from its first call. listed.h is for Windows, and knows every
 * site at start. The library takes all three kinds.
 */
#ifndef WAKELOG_SITE_H
#define WAKELOG_SITE_H

#include "tier.h"

#include "entry.h"

/* Where WAKE_MODULE is no macro it is this null constant. So a file may define it at any time. */
#ifdef WAKE_MODULE /* for -Wunused-macros */
#endif
#pragma push_macro("WAKE_MODULE")
#undef WAKE_MODULE
#ifdef __cplusplus
constexpr decltype(nullptr) WAKE_MODULE __attribute__((__unused__)) = nullptr;
#define WAKE_MODULE_ (__is_same(decltype(WAKE_MODULE), const decltype(nullptr)) ? "" : WAKE_MODULE)
#define WAKE_SIGNATURE_ __PRETTY_FUNCTION__
#else
enum { WAKE_MODULE };
#define WAKE_MODULE_ _Generic(WAKE_MODULE, int : "", default : WAKE_MODULE)
#define WAKE_SIGNATURE_ __func__
#endif
#pragma pop_macro("WAKE_MODULE")

#ifdef WAKE_NO_SITES_
#define WAKE_NOTE_(level, detail, class_name, class_bit, kind, format) \
    ((void)("" format), (void)((detail) + (class_bit)))
#define WAKE_OPEN_ONE_(handle, ...) WAKE_NOTE_(__VA_ARGS__);
#define WAKE_OPEN_NTH_(handle, index, ...) WAKE_NOTE_(__VA_ARGS__);
#elif defined(WAKE_TIER_LINUX_)
#include "elf.h"
#else
#include "slot.h"
#ifdef WAKE_TIER_WINDOWS_
#include "listed.h"
#else
#include "plain.h"
#endif
#endif

#endif
