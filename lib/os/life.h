/* What the system can tell about whether a trace's processes live. */
#ifndef WAKE_OS_LIFE_H
#define WAKE_OS_LIFE_H

#include <stdbool.h>
#include <stdint.h>

enum wake_life { WAKE_LIFE_UNKNOWN, WAKE_LIFE_RUNNING, WAKE_LIFE_ENDED };

/* Locks the file against others until wake_file_unlock. -EWOULDBLOCK if another has it. */
int wake_file_lock(int fd);
void wake_file_unlock(int fd);
/* WAKE_LIFE_RUNNING if another holds that lock, WAKE_LIFE_ENDED if none does. */
enum wake_life wake_file_lock_state(int fd);

/*
 * A trace of Windows has this pid namespace, which no Linux has, and locks this byte of its file.
 */
enum { WAKE_WINDOWS_NAMESPACE = 1 };
#define WAKE_WINDOWS_LOCK_OFFSET (INT64_C(1) << 62)
/* Whether that lock is seen to be held. Linux sees that of a program under Wine. */
bool wake_windows_lock_is_seen(int fd);

/* Whether, on this file system, a mapping keeps the lock once the file is closed. */
bool wake_mapping_keeps_lock(int fd);

/*
 * A token lasts as long as a mapping of it, which children inherit and exec drops. `mark` tells it
 * from a later one with the same number. Returns the mapping, of one page, or NULL.
 */
void *wake_token_make(uint64_t mark, uint32_t *number);
enum wake_life wake_token_state(uint64_t mark, uint32_t number);
/* Numbers of tokens mean the same only to processes that agree in this. */
uint32_t wake_token_namespace(void);

/* Makes no call that a mutex would not. A process that waits to be collected has ended. */
enum wake_life wake_process_life(uint32_t pid);

#endif
