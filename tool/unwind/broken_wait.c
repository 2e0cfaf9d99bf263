#include "tool/unwind/broken_wait.h"

#include <elf.h>
#include <errno.h>
#include <sys/ptrace.h>

#include "lib/arch/arch.h"

/* All these are x86-64's. Registers go by their DWARF numbers. */
enum { RESULT = 0, THIRD = 1, FOURTH = 10, FIFTH = 8 };
enum {
    CALL_SEMOP = 65,
    CALL_SIGTIMEDWAIT = 128,
    CALL_IO_GETEVENTS = 208,
    CALL_SEMTIMEDOP = 220,
    CALL_EPOLL_WAIT = 232,
    CALL_EPOLL_PWAIT = 281,
    CALL_EPOLL_PWAIT2 = 441,
};
enum {
    RESULT_OFFSET = 80,           /* of rax in struct user */
    RESTART_UNLESS_HANDLED = 514, /* the kernel's ERESTARTNOHAND */
};

static bool is_endless_wait(const struct snapshot_thread *thread)
{
    switch (thread->system_call) {
    case CALL_SEMOP:
        return true;
    case CALL_SIGTIMEDWAIT:
        return thread->registers[THIRD] == 0;
    case CALL_SEMTIMEDOP:
    case CALL_EPOLL_PWAIT2:
        return thread->registers[FOURTH] == 0;
    case CALL_EPOLL_WAIT:
    case CALL_EPOLL_PWAIT:
        return (int32_t)thread->registers[FOURTH] < 0;
    case CALL_IO_GETEVENTS:
        return thread->registers[FIFTH] == 0;
    default:
        return false;
    }
}

void broken_wait_resume(uint32_t tid, const struct snapshot_thread *thread)
{
    if (WAKE_ELF_MACHINE == EM_X86_64 && (int64_t)thread->registers[RESULT] == -EINTR &&
        is_endless_wait(thread))
        ptrace(PTRACE_POKEUSER, tid, (long)RESULT_OFFSET, (long)-RESTART_UNLESS_HANDLED);
}
