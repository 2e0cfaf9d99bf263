/* A length of time as people type it. */
#ifndef WAKE_BASE_DURATION_H
#define WAKE_BASE_DURATION_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Takes one such as "1h30m" or "1.5 hours" off the front of the terminated text at `*at`. One that
 * is too long gives UINT64_MAX.
 */
bool wake_take_duration(const char **at, uint64_t *ns);

#endif
