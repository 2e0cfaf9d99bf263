/* POSIX has no wait for a word to change, so waits are short sleeps. */
#include "lib/os/lock.h"

#include "lib/os/clock.h"

enum { POSIX_NAP_NS = 50 * 1000 };

static void sleep_uncancelled(uint64_t ns)
{
    WAKE_HOLD_CANCELLATION;
    struct timespec time = {.tv_sec = (time_t)(ns / WAKE_NS_PER_S),
                            .tv_nsec = (long)(ns % WAKE_NS_PER_S)};
    nanosleep(&time, NULL);
}

void wake_mutex_lock(struct wake_mutex *mutex)
{
    while (atomic_exchange(&mutex->is_held, 1))
        sleep_uncancelled(POSIX_NAP_NS);
}

void wake_mutex_unlock(struct wake_mutex *mutex)
{
    mutex->is_held = 0;
}

void wake_word_wait(_Atomic uint32_t *word, uint32_t value, unsigned milliseconds)
{
    uint64_t start = wake_monotonic_ns(), waited = 0;
    for (; *word == value && waited < milliseconds * WAKE_NS_PER_MS;
         waited = wake_monotonic_ns() - start)
        sleep_uncancelled(POSIX_NAP_NS + waited / 4);
}

void wake_word_notify(_Atomic uint32_t *word)
{
    (void)word;
}

void wake_sleep_ms(unsigned milliseconds)
{
    sleep_uncancelled(milliseconds * WAKE_NS_PER_MS);
}
