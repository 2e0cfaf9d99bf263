#include "lib/os/linux/filter_code.h"

#include <stdbool.h>
#include <sys/syscall.h>

/* A sanitizer would object to the gaps between the program's variables. */
#define FILTER_READS_ALL __attribute__((no_sanitize("address", "thread")))

enum {
    FILTER_BPF_RETURN = 6,
    FILTER_BPF_IF_EQUAL = 0x15,
    FILTER_BPF_BYTES = 8,
    FILTER_LONGEST = 4096 * FILTER_BPF_BYTES,
    FILTER_ALLOW = 0xff, /* the third byte of SECCOMP_RET_ALLOW, 0x7fff0000 */
    FILTER_LOG = 0xfc,
    FILTER_X86_LONGEST = 7, /* bytes of a `mov` before its constant */
    FILTER_X86_REACH = 192, /* between two constants that belong together */
};

/* Whether `at` is the constant of a `mov`. */
FILTER_READS_ALL static bool filter_x86_moves(const uint8_t *at)
{
    enum { TO_REGISTER = 0xb8, TO_MEMORY = 0xc7 };
    if ((at[-1] & ~7) == TO_REGISTER)
        return true;
    for (int length = 2; length <= FILTER_X86_LONGEST; length++) {
        int mode = at[1 - length] >> 3, base = at[1 - length] & 7;
        int offset_size = mode == 8 ? 1 : mode == 16 || base == 5 ? 4 : 0;
        if (at[-length] == TO_MEMORY && (mode == 0 || mode == 8 || mode == 16) &&
            length == 2 + (base == 4) + offset_size)
            return true;
    }
    return false;
}

/* Whether `at` is the constant of a `cmp` with a register. */
FILTER_READS_ALL static bool filter_x86_compares(const uint8_t *at)
{
    return at[-1] == 0x3d || (at[-2] == 0x81 && at[-1] >= 0xf8);
}

/* Read byte by byte, or the compiler might put the very number into this code. */
FILTER_READS_ALL static bool filter_is_action(const volatile uint8_t *at, uint8_t action)
{
    return at[3] == 0x7f && at[2] == action && !at[1] && !at[0];
}

/*
 * SECCOMP_RET_ALLOW is also a common mask. So it counts only beside BPF's `return`, or where x86
 * code compares with it and with SECCOMP_RET_LOG, as a static libseccomp does.
 */
FILTER_READS_ALL static bool filter_returns_allow(const uint8_t *start, size_t size, size_t at)
{
    const uint8_t *number = start + at;
    if (!filter_is_action(number, FILTER_ALLOW))
        return false;
    if (number[-4] == FILTER_BPF_RETURN && !number[-3] && !number[-2] && !number[-1])
        return true;
    if (at < FILTER_X86_LONGEST)
        return false;
    bool is_moved = filter_x86_moves(number), is_compared = filter_x86_compares(number);
    size_t before = at - FILTER_X86_LONGEST, after = size - at - 3;
    const uint8_t *end = number + (after < FILTER_X86_REACH ? after : FILTER_X86_REACH);
    const uint8_t *near = number - (before < FILTER_X86_REACH ? before : FILTER_X86_REACH);
    for (; near < end; near++)
        if ((is_moved && near[0] == FILTER_BPF_RETURN && !near[1] && filter_x86_moves(near)) ||
            (is_compared && filter_is_action(near, FILTER_LOG) && filter_x86_compares(near)))
            return true;
    return false;
}

static bool filter_call_forks(unsigned call)
{
#ifdef SYS_fork
    if (call == SYS_fork)
        return true;
#endif
    return call == SYS_clone;
}

/* Every table of allowed calls names exit_group. Where none is seen, anything may be allowed. */
FILTER_READS_ALL static enum wake_filter filter_judge(const uint8_t *start, size_t size, size_t at)
{
    enum wake_filter verdict = WAKE_FILTER_MAY_ALLOW_FORK;
    size_t end = size - at > FILTER_LONGEST ? at + FILTER_LONGEST : size;
    for (at = at > FILTER_LONGEST ? at - FILTER_LONGEST : 0; at + FILTER_BPF_BYTES <= end; at++) {
        const uint8_t *code = start + at;
        if (code[0] != FILTER_BPF_IF_EQUAL || code[1] || code[6] || code[7])
            continue;
        unsigned call = code[4] | (unsigned)code[5] << 8;
        if (filter_call_forks(call))
            return WAKE_FILTER_MAY_ALLOW_FORK;
        if (call == SYS_exit_group)
            verdict = WAKE_FILTER_FORBIDS_FORK;
    }
    return verdict;
}

FILTER_READS_ALL enum wake_filter wake_filter_find(const uint8_t *start, size_t size)
{
    enum { LAST_BYTE = 7, BLOCK = 64 };
    for (size_t block = LAST_BYTE; block < size; block += BLOCK) {
        /* The compiler makes a few vector instructions of this. */
        uint8_t may_hold = size - block < BLOCK;
        if (!may_hold)
            for (size_t i = 0; i < BLOCK; i++)
                may_hold |= (start[block + i] == 0x7f) & (start[block + i - 1] == 0xff);
        for (size_t at = block; may_hold && at < block + BLOCK && at < size; at++)
            if (start[at] == 0x7f && filter_returns_allow(start, size, at - 3))
                return filter_judge(start, size, at);
    }
    return WAKE_FILTER_NONE;
}
