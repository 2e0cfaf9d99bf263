/* Locks and waits. None is a cancellation point. */
#ifndef WAKE_OS_LOCK_H
#define WAKE_OS_LOCK_H

#include <stdatomic.h>
#include <stdint.h>

#include "lib/os/system.h"

/* A mutex that is all zero is free. */
void wake_mutex_lock(struct wake_mutex *mutex);
void wake_mutex_unlock(struct wake_mutex *mutex);

/* Makes this thread's signals and its cancellation wait. */
void wake_interruptions_hold(struct wake_interruptions *before);
void wake_interruptions_restore(const struct wake_interruptions *before);

/* `once` starts as WAKE_ONCE_INIT. Returns when `function` has run, in this thread or another. */
void wake_run_once(struct wake_once *once, void (*function)(void));

/* Sleeps while `*word`, which other processes may share, is `value`. May return early. */
void wake_word_wait(_Atomic uint32_t *word, uint32_t value, unsigned milliseconds);
/* Ends every such sleep. */
void wake_word_notify(_Atomic uint32_t *word);

void wake_sleep_ms(unsigned milliseconds);

#endif
