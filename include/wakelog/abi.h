/* Private to wakelog.h: what the macros leave in a binary. Every later release must read it. */
#ifndef WAKELOG_ABI_H
#define WAKELOG_ABI_H

#define WAKE_LEVEL_ERROR 1
#define WAKE_LEVEL_WARN 2
#define WAKE_LEVEL_INFO 3
#define WAKE_LEVEL_DEBUG 4
#define WAKE_LEVEL_TRACE 5

#ifndef __KERNEL__
#include <stdint.h>

enum wake_kind_ {
    WAKE_KIND_LOG_,
    WAKE_KIND_ENTER_,  /* its format is "[" */
    WAKE_KIND_EXIT_,   /* "]" */
    WAKE_KIND_SCOPE_,  /* "[]" */
    WAKE_KIND_HEX_,    /* the label */
    WAKE_KIND_GUARD_,  /* "(enabled)" */
    WAKE_KIND_REMOVED_ /* no site: the source file in `format` had WAKE_MAX_LEVEL at `level` */
};

/*
 * One row of the section "wake_sites". Each int32_t is an offset from itself, so rows need no
 * relocation. A statement leaves several equal rows, each with a switch of its own. An empty module
 * stands for the default, and the class is named only if `class_bit` is not 0.
 */
struct wake_site {
    int32_t on;   /* its switch: a byte in the section "wake_sw" */
    int32_t slot; /* 16 zeroed bytes that belong to the runtime */
    int32_t format, file, func, module, class_name;
    uint32_t line;
    uint8_t level, detail, class_bit, kind;
};
#endif

#endif
