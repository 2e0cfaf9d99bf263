/* Private to wakelog.h: each program or shared object hands its sites to the runtime as it loads.
 */
#ifndef WAKELOG_OBJECT_H
#define WAKELOG_OBJECT_H

#ifdef __cplusplus
extern "C" {
#endif

WAKE_API_ void wake_attach(char * /* switches */, const char * /* their end */,
                           const char * /* the guard */, const struct wake_site *,
                           const struct wake_site *, int /* passive */);
WAKE_API_ void wake_release(const char * /* switches */);

#ifndef WAKE_RUNTIME_
/*
 * Fences the switches into pages of their own, and makes the sections exist even with no sites.
 * wake_sw itself is not aligned: lld with thin LTO keeps every unit's copy of this group, and each
 * would pad it by a page. @nobits keeps the fences out of the file. LTO joins units, hence .ifndef.
 */
/* clang-format off */
#define WAKE_FENCE_(name, align, size)                                                             \
    ".pushsection " name ",\"awGR\",@nobits,wake_fence,comdat\n"                                   \
    ".balign " align "\n.zero " size "\n.popsection\n"
__asm__(".ifndef .Lwake_fence\n.set .Lwake_fence,1\n"
        WAKE_FENCE_("wake_head", WAKE_PAGE_, WAKE_PAGE_)
        WAKE_FENCE_("wake_sw", "1", "1")
        WAKE_FENCE_("wake_guard", WAKE_PAGE_, "1")
        ".pushsection wake_sites,\"aR\",@progbits\n.balign 4\n.popsection\n.endif");
/* clang-format on */

/* Hidden, or a library would bind to the program's. The linker defines the bounds. */
#define WAKE_HIDDEN_ __attribute__((__visibility__("hidden")))
extern WAKE_HIDDEN_ char wake_switches_[] __asm__("__start_wake_sw");
extern WAKE_HIDDEN_ char wake_switches_end_[] __asm__("__stop_wake_sw");
extern WAKE_HIDDEN_ char wake_guard_[] __asm__("__start_wake_guard");
extern WAKE_HIDDEN_ const struct wake_site wake_sites_[] __asm__("__start_wake_sites");
extern WAKE_HIDDEN_ const struct wake_site wake_sites_end_[] __asm__("__stop_wake_sites");

/* How many of the object's units have been constructed: active ones, then passive ones. */
extern WAKE_HIDDEN_ int wake_units_[2];
__attribute__((__weak__)) int wake_units_[2];

#ifdef WAKE_PASSIVE
#define WAKE_IS_PASSIVE_ 1
#else
#define WAKE_IS_PASSIVE_ 0
#endif

__attribute__((__constructor__(101), __no_instrument_function__)) static void wake_load_(void)
{
#if WAKE_KEPT_LEVEL_ < WAKE_LEVEL_TRACE
    /* The note for `wakelog why`. */
    (void)WAKE_ROWS_(const struct wake_site *, WAKE_ADDRESS_, 1, WAKE_KEPT_LEVEL_, 1, "", 0,
                     WAKE_KIND_REMOVED_, __BASE_FILE__);
#endif
    if (!wake_units_[WAKE_IS_PASSIVE_]++)
        wake_attach(wake_switches_, wake_switches_end_, wake_guard_, wake_sites_, wake_sites_end_,
                    WAKE_IS_PASSIVE_);
}

__attribute__((__destructor__(101), __no_instrument_function__)) static void wake_unload_(void)
{
    if (!--wake_units_[WAKE_IS_PASSIVE_] && !wake_units_[!WAKE_IS_PASSIVE_])
        wake_release(wake_switches_);
}
#endif

#ifdef __cplusplus
}
#endif

#endif
