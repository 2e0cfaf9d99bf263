/* Whether a thread has ended, with no destructor, and with no call that a sandbox would refuse. */
#ifndef WAKE_OS_THREAD_END_H
#define WAKE_OS_THREAD_END_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For a thread of this pid namespace. True only if that is certain. */
bool wake_thread_is_gone(uint32_t pid, uint32_t tid);

/* Call it at start, before the next. */
void wake_end_marks_prepare(void);

/*
 * Has the system set WAKE_END_MARKED in `*mark` when this thread ends or execs, which any process
 * that shares the word can see. The mark lies in the `size` bytes at `memory`, and replaces an
 * earlier one there; NULL only takes that back. False if it cannot be done. A robust mutex of the
 * program's may cancel it.
 */
enum { WAKE_END_MARKED = 1 << 30 };
bool wake_end_mark_arm(_Atomic uint32_t *mark, const void *memory, size_t size);

#endif
