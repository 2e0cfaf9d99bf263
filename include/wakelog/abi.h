/* Private to wakelog.h: what the macros leave in a binary. A change to it raises the soname. */
#ifndef WAKELOG_ABI_H
#define WAKELOG_ABI_H

#define WAKE_LEVEL_ERROR 1
#define WAKE_LEVEL_WARN 2
#define WAKE_LEVEL_INFO 3
#define WAKE_LEVEL_DEBUG 4
#define WAKE_LEVEL_TRACE 5

enum wake_kind_ {
    WAKE_KIND_LOG_,
    WAKE_KIND_ENTER_,   /* its format is "[" */
    WAKE_KIND_EXIT_,    /* "]" */
    WAKE_KIND_SCOPE_,   /* "[]" */
    WAKE_KIND_HEX_,     /* the label */
    WAKE_KIND_GUARD_,   /* "(enabled)" */
    WAKE_KIND_REMOVED_, /* no site: the source file in `format` had WAKE_MAX_LEVEL at `level` */
    WAKE_KIND_TEXT_     /* the program's own formatter makes its message */
};

/*
 * A site acts on these two values of its switch by itself, and calls wake_open for any other.
 * Off is not 0, so that a site also calls while its object's constructor has not yet run.
 */
#define WAKE_SWITCH_RECORD_ 1
#define WAKE_SWITCH_OFF_ 4

#ifndef __KERNEL__
#include <stddef.h>
#include <stdint.h>

#define WAKE_CACHE_SIZE_ 32
#define WAKE_TYPED_MAX_ 6 /* arguments that have entry points of their own */

enum {
    WAKE_ROW_PASSIVE_ = 1,
    WAKE_ROW_COUNTED_ = 2, /* its site calls wake_count_call */
    WAKE_ROW_BRACES_ = 4   /* its format has braces, and `class_name` holds its values' letters */
};

/*
 * One row of the section "wake_rows". Each int32_t is an offset from itself, so rows need no
 * relocation. A statement leaves several equal rows, each with a switch of its own. An empty module
 * stands for the default, and the class is named only if `class_bit` is not 0.
 */
struct wake_site {
    int32_t cache;    /* WAKE_CACHE_SIZE_ zeroed bytes that belong to the runtime */
    int32_t no_cache; /* 0: see wake_open */
    int32_t on;       /* its switch: a byte in the section "wake_sw"; 0 from wake_register */
    int32_t object;   /* a struct wake_bounds */
    int32_t format, file, func, module, class_name;
    int32_t signature;  /* of its function in C++; else the same as `func` */
    int32_t wake_spare; /* 0 */
    uint32_t line;
    uint8_t level, detail, class_bit, kind;
    uint32_t options; /* WAKE_ROW_* */
};

/* A brace site passes a string of known length, or an enum, as the address of one of these. */
struct wake_view_ {
    const char *wake_text;
    size_t wake_length;
};

struct wake_named_view_ {
    struct wake_view_ wake_name;
    uint64_t wake_number;
};

/* Where a program or shared object has its sections, as offsets in the same way. */
struct wake_bounds {
    int32_t switches, switches_end, guard, rows, rows_end;
};

/* A site of listed.h, in the data of its object. Its slots follow, one for each level in turn. */
struct wake_listing_ {
    uint64_t wake_mark;
    const struct wake_listing_ *wake_self;
    const char *wake_format, *wake_file, *wake_func, *wake_module, *wake_class, *wake_signature;
    int wake_line, wake_bytes, wake_options; /* as for wake_register */
    uint32_t wake_count;
    uint32_t wake_place; /* the library's: that of its first slot in the object, from 1 */
    uint8_t wake_direct; /* the library's: WAKE_SWITCH_RECORD_ once there is room for records */
};
#define WAKE_LISTING_MARK_ UINT64_C(0x89f1a3c5574b4c31)
#endif

#endif
