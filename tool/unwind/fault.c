#include "tool/unwind/fault.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct {
    int signal, code;
    const char *text;
} causes[] = {
    {SIGSEGV, SEGV_MAPERR, "address not mapped"},
    {SIGSEGV, SEGV_ACCERR, "access not permitted"},
    {SIGBUS, BUS_ADRALN, "misaligned address"},
    {SIGBUS, BUS_ADRERR, "no page behind the mapping"},
    {SIGFPE, FPE_INTDIV, "integer division by zero"},
    {SIGFPE, FPE_INTOVF, "integer overflow"},
    {SIGFPE, FPE_FLTDIV, "floating-point division by zero"},
    {SIGFPE, FPE_FLTOVF, "floating-point overflow"},
    {SIGFPE, FPE_FLTINV, "invalid floating-point operation"},
    {SIGILL, ILL_ILLOPC, "illegal instruction"},
    {SIGILL, ILL_ILLOPN, "illegal instruction"},
    {SIGTRAP, TRAP_BRKPT, "breakpoint"},
    {SIGSYS, 1, "system call refused by seccomp"},
};

static const char *cause_of(const struct fault *fault)
{
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
        if (causes[i].signal == fault->signal && causes[i].code == fault->code)
            return causes[i].text;
    return "fault";
}

bool fault_has_address(const struct fault *fault)
{
    int signal = fault->signal;
    return fault->has_code && fault->code > 0 && fault->code != SI_KERNEL &&
           (signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
            signal == SIGTRAP || signal == SIGSYS);
}

uint32_t fault_sender(const struct fault *fault)
{
    int code = fault->code;
    bool is_sent = code == SI_USER || code == SI_QUEUE || code == SI_TKILL || code == SI_MESGQ;
    return fault->has_code && is_sent ? (uint32_t)fault->address : 0;
}

const char *fault_text(const struct fault *fault, char text[FAULT_TEXT_SIZE])
{
    const char *name = sigabbrev_np(fault->signal);
    int used = name ? snprintf(text, FAULT_TEXT_SIZE, "SIG%s (signal %d)", name, fault->signal)
                    : snprintf(text, FAULT_TEXT_SIZE, "signal %d", fault->signal);
    size_t room = FAULT_TEXT_SIZE - (size_t)used;
    if (!fault->has_code)
        return text;
    if (fault->code == SI_KERNEL)
        snprintf(text + used, room, ", raised by the kernel with no address");
    else if (fault->code == SI_TIMER)
        snprintf(text + used, room, ", from a timer");
    else if (fault_has_address(fault))
        snprintf(text + used, room, ", %s at 0x%" PRIx64, cause_of(fault), fault->address);
    else if (fault_sender(fault))
        snprintf(text + used, room, ", sent by pid %" PRIu32, fault_sender(fault));
    return text;
}

bool signal_dumps_core(int signal)
{
    static const int dumping[] = {SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,
                                  SIGFPE,  SIGSEGV, SIGXCPU, SIGXFSZ, SIGSYS};
    for (size_t i = 0; i < sizeof dumping / sizeof *dumping; i++)
        if (dumping[i] == signal)
            return true;
    return false;
}
