#include "tool/unwind/broken_wait.h"

#include <elf.h>
#include <errno.h>
#include <sys/ptrace.h>

#include "lib/arch/arch.h"

enum { RESULT = 0, RESTART_UNLESS_HANDLED = 514 /* the kernel's ERESTARTNOHAND */ };

/* A call that fails with EINTR after a stop. Other CPUs overwrite its first argument by then. */
struct breakable_wait {
    uint16_t machine, call;
    enum { NO_LIMIT, LIMIT_POINTER, LIMIT_MS } limit;
    uint8_t limit_register; /* by its DWARF number */
};

static const struct breakable_wait waits[] = {
    {EM_X86_64, 65, NO_LIMIT, 0},        /* semop */
    {EM_X86_64, 128, LIMIT_POINTER, 1},  /* rt_sigtimedwait */
    {EM_X86_64, 208, LIMIT_POINTER, 8},  /* io_getevents */
    {EM_X86_64, 220, LIMIT_POINTER, 10}, /* semtimedop */
    {EM_X86_64, 232, LIMIT_MS, 10},      /* epoll_wait */
    {EM_X86_64, 281, LIMIT_MS, 10},      /* epoll_pwait */
    {EM_X86_64, 441, LIMIT_POINTER, 10}, /* epoll_pwait2 */
    {EM_386, 177, LIMIT_POINTER, 2},     /* rt_sigtimedwait */
    {EM_386, 247, LIMIT_POINTER, 7},     /* io_getevents */
    {EM_386, 256, LIMIT_MS, 6},          /* epoll_wait */
    {EM_386, 319, LIMIT_MS, 6},          /* epoll_pwait */
    {EM_386, 420, LIMIT_POINTER, 6},     /* semtimedop_time64 */
    {EM_386, 421, LIMIT_POINTER, 2},     /* rt_sigtimedwait_time64 */
    {EM_386, 441, LIMIT_POINTER, 6},     /* epoll_pwait2 */
};

static bool is_endless_wait(uint32_t machine, const struct snapshot_thread *thread)
{
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++) {
        const struct breakable_wait *wait = &waits[i];
        uint64_t limit = thread->registers[wait->limit_register];
        if (wait->machine == machine && wait->call == thread->system_call)
            return wait->limit == LIMIT_MS ? (int32_t)limit < 0 : wait->limit == NO_LIMIT || !limit;
    }
    return false;
}

void broken_wait_resume(uint32_t tid, uint32_t machine, const struct snapshot_thread *thread)
{
    long result_offset = WAKE_ELF_MACHINE == EM_386 ? 24 : 80; /* in the command's struct user */
    if ((int32_t)thread->registers[RESULT] == -EINTR && is_endless_wait(machine, thread))
        ptrace(PTRACE_POKEUSER, tid, result_offset, (long)-RESTART_UNLESS_HANDLED);
}
