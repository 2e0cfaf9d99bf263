/* Counts as users type them. */
#ifndef WAKE_TOOL_BASE_COUNT_H
#define WAKE_TOOL_BASE_COUNT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A decimal number with nothing around it, from 0 to `most`. */
bool parse_count(const char *text, size_t length, uint64_t most, uint64_t *count);

#endif
