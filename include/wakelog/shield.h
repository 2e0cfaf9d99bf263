/*
 * Private to wakelog.h: sets aside the program's macros that are named as members of our structs,
 * the only words in these headers without the prefix. WAKE_UNSHIELD_ brings them back.
 */
#ifndef WAKELOG_SHIELD_H
#define WAKELOG_SHIELD_H
#ifndef __KERNEL__

/* clang-format off */
#ifdef __TINYC__ /* it lacks _Pragma */
#define WAKE_UNSHIELD_
#else
#define WAKE_PRAGMA_(text) _Pragma(#text)
#define WAKE_EACH_WORD_(verb)                                                                      \
    WAKE_PRAGMA_(verb("cache")) WAKE_PRAGMA_(verb("no_cache"))                                     \
    WAKE_PRAGMA_(verb("on")) WAKE_PRAGMA_(verb("object"))                                          \
    WAKE_PRAGMA_(verb("format")) WAKE_PRAGMA_(verb("file"))                                        \
    WAKE_PRAGMA_(verb("func")) WAKE_PRAGMA_(verb("module"))                                        \
    WAKE_PRAGMA_(verb("class_name")) WAKE_PRAGMA_(verb("signature"))                               \
    WAKE_PRAGMA_(verb("line"))                                                                     \
    WAKE_PRAGMA_(verb("level")) WAKE_PRAGMA_(verb("detail"))                                       \
    WAKE_PRAGMA_(verb("class_bit")) WAKE_PRAGMA_(verb("kind"))                                     \
    WAKE_PRAGMA_(verb("options")) WAKE_PRAGMA_(verb("switches"))                                   \
    WAKE_PRAGMA_(verb("switches_end")) WAKE_PRAGMA_(verb("guard"))                                 \
    WAKE_PRAGMA_(verb("rows")) WAKE_PRAGMA_(verb("rows_end"))                                      \
    WAKE_PRAGMA_(verb("ns")) WAKE_PRAGMA_(verb("message"))                                         \
    WAKE_PRAGMA_(verb("length")) WAKE_PRAGMA_(verb("pid"))                                         \
    WAKE_PRAGMA_(verb("thread")) WAKE_PRAGMA_(verb("tags"))                                        \
    WAKE_PRAGMA_(verb("data"))                                                                     \
    WAKE_PRAGMA_(verb("tid")) WAKE_PRAGMA_(verb("size"))
#define WAKE_UNSHIELD_ WAKE_EACH_WORD_(pop_macro)

WAKE_EACH_WORD_(push_macro)
/* clang-format on */
#undef cache
#undef no_cache
#undef on
#undef object
#undef format
#undef file
#undef func
#undef module
#undef class_name
#undef signature
#undef line
#undef level
#undef detail
#undef class_bit
#undef kind
#undef options
#undef switches
#undef switches_end
#undef guard
#undef rows
#undef rows_end
#undef ns
#undef message
#undef length
#undef pid
#undef tid
#undef size
#undef thread
#undef tags
#undef data
#endif

#endif
#endif
