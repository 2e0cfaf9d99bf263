/* This process: its environment, its user and its end. */
#include "lib/os/process.h"

#include "tool/shim/handles.h"

char *getenv(const char *name)
{
    return (char *)wake_environment(name);
}

unsigned geteuid(void)
{
    return wake_own_user();
}

ssize_t getrandom(void *bytes, size_t size, unsigned flags)
{
    uint64_t word = 0;
    (void)flags;
    if (size > sizeof word || !wake_random_word(&word))
        return -1;
    memcpy(bytes, &word, size);
    return (ssize_t)size;
}

int raise(int number)
{
    (void)number;
    exit((int)STATUS_CONTROL_C_EXIT);
}

const char *sigabbrev_np(int number)
{
    static const char *const names[] = {
        NULL,   "HUP",  "INT",  "QUIT", "ILL",    "TRAP",   "ABRT",  "BUS",  "FPE",  "KILL", "USR1",
        "SEGV", "USR2", "PIPE", "ALRM", "TERM",   "STKFLT", "CHLD",  "CONT", "STOP", "TSTP", "TTIN",
        "TTOU", "URG",  "XCPU", "XFSZ", "VTALRM", "PROF",   "WINCH", "POLL", "PWR",  "SYS"};
    return number >= 0 && (size_t)number < sizeof names / sizeof *names ? names[number] : NULL;
}
