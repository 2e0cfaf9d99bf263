/* Sizes as users type them. */
#ifndef WAKE_BASE_SIZE_H
#define WAKE_BASE_SIZE_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Digits; then perhaps K, M, G or T, with or without an i; then perhaps B. Letter case does not
 * matter, and each unit is a power of 1024. False for anything else, or for more than `most`.
 */
bool wake_parse_size(const char *text, uint64_t most, uint64_t *size);

#endif
