/*
 * Private to wakelog.h: sets aside the program's macros that are named as members of our
 * structs, the only words in these headers without the prefix. WAKE_UNSHIELD_ brings them back.
 */
#ifndef WAKELOG_SHIELD_H
#define WAKELOG_SHIELD_H
#ifndef __KERNEL__

/* clang-format off */
#define WAKE_PRAGMA_(text) _Pragma(#text)
#define WAKE_EACH_WORD_(verb)                                                                      \
    WAKE_PRAGMA_(verb("on")) WAKE_PRAGMA_(verb("slot")) WAKE_PRAGMA_(verb("format"))               \
    WAKE_PRAGMA_(verb("file")) WAKE_PRAGMA_(verb("func")) WAKE_PRAGMA_(verb("module"))             \
    WAKE_PRAGMA_(verb("class_name")) WAKE_PRAGMA_(verb("line")) WAKE_PRAGMA_(verb("level"))        \
    WAKE_PRAGMA_(verb("ns")) WAKE_PRAGMA_(verb("message")) WAKE_PRAGMA_(verb("length"))            \
    WAKE_PRAGMA_(verb("pid")) WAKE_PRAGMA_(verb("tid")) WAKE_PRAGMA_(verb("size"))                 \
    WAKE_PRAGMA_(verb("detail")) WAKE_PRAGMA_(verb("class_bit")) WAKE_PRAGMA_(verb("kind"))
#define WAKE_UNSHIELD_ WAKE_EACH_WORD_(pop_macro)

WAKE_EACH_WORD_(push_macro)
/* clang-format on */
#undef on
#undef slot
#undef format
#undef file
#undef func
#undef module
#undef class_name
#undef line
#undef level
#undef ns
#undef message
#undef length
#undef pid
#undef tid
#undef size
#undef detail
#undef class_bit
#undef kind

#endif
#endif
