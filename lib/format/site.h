/* What a site is, wherever its description came from: a binary, a trace or a kernel. */
#ifndef WAKE_FORMAT_SITE_H
#define WAKE_FORMAT_SITE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/format/full_func.h"
#include "wakelog/abi.h"

enum wake_flag {
    WAKE_FLAG_RECORD = 1 << 0,   /* r */
    WAKE_FLAG_PRINT = 1 << 1,    /* p */
    WAKE_FLAG_THREAD = 1 << 2,   /* t */
    WAKE_FLAG_MODULE = 1 << 3,   /* m */
    WAKE_FLAG_FUNCTION = 1 << 4, /* f */
    WAKE_FLAG_SOURCE = 1 << 5,   /* s */
    WAKE_FLAG_LINE = 1 << 6,     /* l */
    WAKE_FLAG_ASK = 1 << 7,      /* the rules must be asked: call the gate first */
    WAKE_FLAGS_ON = WAKE_FLAG_RECORD | WAKE_FLAG_PRINT,
    WAKE_FLAGS_PREFIX = 0x7c,
    WAKE_FLAGS_ALL = WAKE_FLAGS_ON | WAKE_FLAGS_PREFIX,
};

enum wake_trait {
    /* Its libc is not glibc, so conversions whose text differs between them are stored as text. */
    WAKE_TRAIT_OTHER_LIBC = 1 << 0,
    /* A kernel's site: a rule that names no class skips it if it has one. */
    WAKE_TRAIT_KERNEL = 1 << 1,
    /* Two integers of up to 32 bits in a row share a word of the payload. */
    WAKE_TRAIT_PACKED = 1 << 2,
    /* A conversion that is not printf's is stored as text: the program may have registered it. */
    WAKE_TRAIT_CUSTOM_TEXT = 1 << 3,
    /* Its errors have other numbers than on Linux for x86-64, so %m is stored as text. */
    WAKE_TRAIT_OTHER_ERRNO = 1 << 4,
    WAKE_TRAIT_LONG_32 = 1 << 5, /* a long has 32 bits */
    WAKE_TRAIT_SIZE_32 = 1 << 6, /* size_t and ptrdiff_t have */
    /* A format of printk's: %p takes the letters after it and is stored as text; %#x has 0x0. */
    WAKE_TRAIT_PRINTK = 1 << 7,
};

/* No other system has a long that is narrower than size_t. Its formats may hold %I64x and %ws. */
static inline bool wake_traits_are_of_windows(unsigned traits)
{
    return (traits & (WAKE_TRAIT_LONG_32 | WAKE_TRAIT_SIZE_32)) == WAKE_TRAIT_LONG_32;
}

/* Only the last two strings may be NULL; `class_name` is "" for none. */
struct wake_site_info {
    const char *file, *func, *module, *format, *class_name;
    uint32_t line;
    uint8_t level, detail, class_bit;
    uint8_t kind;        /* enum wake_kind_ */
    uint8_t traits;      /* enum wake_trait */
    char other_flags[7]; /* letters in a kernel's control file that wakelog does not know */
    /* With its C++ class or namespace, as "Port::open"; NULL if it has none. */
    const char *full_func;
    /* If its format has braces, an enum wake_letter_ for each value; else NULL. */
    const char *letters;
};

enum { WAKE_MODULE_MAX = 256 };

/* The format that a site's payload follows. */
static inline const char *wake_payload_format(const struct wake_site_info *site)
{
    return site->kind == WAKE_KIND_TEXT_ ? "%s" : site->format;
}

/* Room for the names that a row leaves to be worked out. */
struct wake_site_names {
    char module[WAKE_MODULE_MAX], full_func[WAKE_FULL_FUNC_MAX];
};

/* Turns what a row gives into a site: the default module, and `full_func` from a signature. */
void wake_site_complete(struct wake_site_info *site, struct wake_site_names *names);

/* "error" to "trace"; "unknown" for anything else. */
const char *wake_level_name(unsigned level);
unsigned wake_default_flags(const struct wake_site_info *site);
const char *wake_base_name(const char *path);
/* The default module of a source file: its name without folder or suffix. Returns `module`. */
const char *wake_module_of_file(const char *file, char module[WAKE_MODULE_MAX]);
/* Statements that agree in every field are one site. */
bool wake_site_equal(const struct wake_site_info *a, const struct wake_site_info *b);
uint64_t wake_site_hash(const struct wake_site_info *site);

#endif
