/* Finding a seccomp filter among a program's code and data. */
#ifndef WAKE_OS_LINUX_FILTER_CODE_H
#define WAKE_OS_LINUX_FILTER_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the bytes hold `return SECCOMP_RET_ALLOW` in BPF, or x86 code that puts it together. */
bool wake_filter_lies_in(const uint8_t *start, size_t size);

#endif
