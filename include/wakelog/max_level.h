/*
 * Private to wakelog.h: what follows from WAKE_MAX_LEVEL. It has no guard, since a precompiled
 * header or a unity build includes wakelog.h once before the file that it is meant for.
 */
#undef WAKE_KEPT_LEVEL_
#undef WAKE_GUARD_
#undef WAKE_SCOPE_

#ifdef WAKE_NO_SITES_
#define WAKE_KEPT_LEVEL_ 0
#elif defined(WAKE_MAX_LEVEL)
#define WAKE_KEPT_LEVEL_ (WAKE_MAX_LEVEL)
#else
#define WAKE_KEPT_LEVEL_ WAKE_LEVEL_TRACE
#endif

#if WAKE_KEPT_LEVEL_ < 0 || WAKE_KEPT_LEVEL_ > WAKE_LEVEL_TRACE
#error "WAKE_MAX_LEVEL must be 0, or one of WAKE_LEVEL_ERROR to WAKE_LEVEL_TRACE"
#elif WAKE_KEPT_LEVEL_ == WAKE_LEVEL_TRACE
#define WAKE_GUARD_ WAKE_ASK_
#define WAKE_SCOPE_ WAKE_KEPT_SCOPE_
#else
#define WAKE_GUARD_ WAKE_ASK_IF_KEPT_
#define WAKE_SCOPE_(n) enum { WAKE_JOIN_(wake_scope_, n) }
#if !defined(WAKE_NO_SITES_) && !defined(WAKE_RUNTIME_)
WAKE_NOTE_REMOVED_(__COUNTER__)
#endif
#endif
