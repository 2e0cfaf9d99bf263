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

/* Its pieces, which a date has too. Saturates. */
bool wake_take_whole(const char **at, uint64_t *number);
/* In billionths; 0 if there is none. */
uint64_t wake_take_fraction(const char **at);
/* In nanoseconds; 0 for a word that is no unit. */
uint64_t wake_take_unit(const char **at);
/* count * unit + rest. Saturates. */
uint64_t wake_scaled_sum(uint64_t count, uint64_t unit, uint64_t rest);

#endif
