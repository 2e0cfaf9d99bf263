#include "lib/os/signal_stack.h"

#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "lib/arch/arch.h"
#include "lib/os/memory.h"
#include "lib/os/sandbox.h"
#include "lib/os/snapshot.h"

enum {
    CRASH_GUARD_SIZE = 64 * 1024, /* the largest page */
    /* Room for the program's later handlers too. The odd size tells these stacks from its own. */
    CRASH_STACK_SIZE = 192 * 1024 - 48,
    CRASH_STACK_LOW = 16 * 1024, /* the largest signal frame takes 11 KiB */
};

/* After mlockall it would use up the program's limit. Only locked pages refuse to be dropped. */
static void signal_stack_unlock(void *pages, size_t size)
{
    if (madvise(pages, size, MADV_DONTNEED) == 0)
        return;
    munlock(pages, size);
    madvise(pages, size, MADV_DONTNEED);
}

void wake_give_signal_stack(void **stack)
{
    stack_t current;
    if (sigaltstack(NULL, &current) != 0 || !(current.ss_flags & SS_DISABLE))
        return;
    if (!*stack) {
        *stack = wake_map_sparse(CRASH_GUARD_SIZE + CRASH_STACK_SIZE);
        if (!*stack)
            return;
        signal_stack_unlock(*stack, CRASH_GUARD_SIZE + CRASH_STACK_SIZE);
        mprotect(*stack, CRASH_GUARD_SIZE, PROT_NONE);
    }
    stack_t ours = {.ss_sp = (char *)*stack + CRASH_GUARD_SIZE, .ss_size = CRASH_STACK_SIZE};
    sigaltstack(&ours, NULL);
}

bool wake_may_be_on_signal_stack(void)
{
    stack_t current;
    return wake_may_be_in_sandbox() || sigaltstack(NULL, &current) != 0 ||
           current.ss_flags & SS_ONSTACK;
}

bool wake_has_own_signal_stack(const void *context)
{
    size_t size = ((const ucontext_t *)context)->uc_stack.ss_size;
    return size && size != CRASH_STACK_SIZE;
}

static bool signal_stack_holds(const ucontext_t *context, uintptr_t address)
{
    return address - (uintptr_t)context->uc_stack.ss_sp < context->uc_stack.ss_size;
}

bool wake_handler_is_on_signal_stack(const void *context)
{
    return signal_stack_holds(context, wake_stack_pointer());
}

bool wake_fault_was_on_signal_stack(const void *context)
{
    return signal_stack_holds(context, wake_snapshot_register(context, WAKE_REGISTER_SP));
}

bool wake_signal_stack_is_low(const void *context)
{
    uintptr_t bottom = (uintptr_t)((const ucontext_t *)context)->uc_stack.ss_sp;
    return wake_handler_is_on_signal_stack(context) &&
           wake_stack_pointer() - bottom < CRASH_STACK_LOW;
}
