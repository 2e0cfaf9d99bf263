/*
 * The cleanup attribute misses longjmp, and would tie the library to libgcc_s. So two hooks do its
 * work. glibc runs a thread's cleanup buffers when longjmp or cancellation passes them. For an
 * exception, the unwinder calls the personality routine of each frame, and ours needs no library.
 */
#include "lib/os/callback.h"

#include <pthread.h>
#include <stdint.h>

#if defined(__GLIBC__) && defined(_GNU_SOURCE) && defined(__GCC_HAVE_DWARF2_CFI_ASM) && \
    !defined(__arm__) && !defined(__mips__)

/* glibc exports these, and declares only their struct. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*routine)(void *),
                           void *argument);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int execute);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* From the Itanium C++ ABI. */
enum { UNWIND_CLEANUP_PHASE = 2, UNWIND_FORCED = 8, UNWIND_CONTINUE = 8 };

__attribute__((used, visibility("hidden"))) int
wake_callback_personality(int version, int actions, uint64_t kind, void *exception, void *context);

int wake_callback_personality(int version, int actions, uint64_t kind, void *exception,
                              void *context)
{
    (void)version, (void)kind, (void)exception, (void)context;
    /* Cancellation is forced, and glibc runs the buffer itself then. */
    if ((actions & (UNWIND_CLEANUP_PHASE | UNWIND_FORCED)) != UNWIND_CLEANUP_PHASE)
        return UNWIND_CONTINUE;
    /* The frames below ours are gone, so ours is the newest buffer. A probe finds it. */
    struct _pthread_cleanup_buffer probe;
    _pthread_cleanup_push(&probe, NULL, NULL);
    _pthread_cleanup_pop(&probe, 0);
    if (probe.__prev)
        _pthread_cleanup_pop(probe.__prev, 1);
    return UNWIND_CONTINUE;
}

/* ASan would move the buffer off the stack, where glibc compares its address. */
__attribute__((noinline, no_sanitize_address)) void
wake_run_callback(void (*function)(void *), void (*on_escape)(void *), void *argument)
{
    struct _pthread_cleanup_buffer buffer;
    _pthread_cleanup_push(&buffer, on_escape, argument);
    __asm__ volatile(".cfi_personality 0x1b, wake_callback_personality"); /* 4 bytes, relative */
    function(argument);
    _pthread_cleanup_pop(&buffer, 0);
}

bool wake_sees_callbacks_leave(void)
{
    return true;
}

#else

void wake_run_callback(void (*function)(void *), void (*on_escape)(void *), void *argument)
{
    (void)on_escape;
    function(argument);
}

bool wake_sees_callbacks_leave(void)
{
    return false;
}

#endif
