/* Finding a seccomp filter among a program's code and data. */
#ifndef WAKE_OS_LINUX_FILTER_CODE_H
#define WAKE_OS_LINUX_FILTER_CODE_H

#include <stddef.h>
#include <stdint.h>

enum wake_filter { WAKE_FILTER_NONE, WAKE_FILTER_FORBIDS_FORK, WAKE_FILTER_MAY_ALLOW_FORK };

/* Looks for `return SECCOMP_RET_ALLOW` in BPF, or x86 code that puts it together. */
enum wake_filter wake_filter_find(const uint8_t *start, size_t size);

#endif
