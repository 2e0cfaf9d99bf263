#include "lib/os/lock.h"

#include "lib/os/clock.h"
#include "lib/os/windows/win32.h"

/* At the exit its holder may have been ended. The last thread then takes the lock over. */
void wake_mutex_lock(struct wake_mutex *mutex)
{
    SRWLOCK *lock = (SRWLOCK *)&mutex->lock;
    if (TryAcquireSRWLockExclusive(lock))
        return;
    if (wake_win32_is_exiting())
        InitializeSRWLock(lock);
    AcquireSRWLockExclusive(lock);
}

void wake_mutex_unlock(struct wake_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)&mutex->lock);
}

void wake_interruptions_hold(struct wake_interruptions *before)
{
    (void)before;
}

void wake_interruptions_restore(const struct wake_interruptions *before)
{
    (void)before;
}

void wake_run_once(struct wake_once *once, void (*function)(void))
{
    BOOL is_first = FALSE;
    if (InitOnceBeginInitialize((INIT_ONCE *)&once->once, 0, &is_first, NULL) && is_first) {
        function();
        InitOnceComplete((INIT_ONCE *)&once->once, 0, NULL);
    }
}

/* WaitOnAddress does not reach across processes. A sleep may take 16 ms, so it yields at first. */
void wake_word_wait(_Atomic uint32_t *word, uint32_t value, unsigned milliseconds)
{
    uint64_t start = wake_monotonic_ns(), waited = 0;
    for (; *word == value && waited < milliseconds * WAKE_NS_PER_MS;
         waited = wake_monotonic_ns() - start)
        Sleep(waited > WAKE_NS_PER_MS / 8);
}

void wake_word_notify(_Atomic uint32_t *word)
{
    (void)word;
}

void wake_sleep_ms(unsigned milliseconds)
{
    Sleep(milliseconds);
}
