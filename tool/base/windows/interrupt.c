/* Windows tells of Ctrl-C, Ctrl-Break and a closing console in a thread of their own. */
#include "tool/base/interrupt.h"

#include <stdatomic.h>

#include "tool/shim/handles.h"

enum { GRACE_MS = 5000 };

static atomic_bool is_catching;
static atomic_int caught;
static SRWLOCK holding = SRWLOCK_INIT;
static void (*end_at_lost_page)(int);

/* Its return ends the command. */
static BOOL WINAPI on_console_event(DWORD event)
{
    (void)event;
    if (is_catching && !atomic_exchange(&caught, SIGINT))
        Sleep(GRACE_MS);
    AcquireSRWLockShared(&holding);
    return FALSE;
}

static void listen_to_console(void)
{
    static bool is_listening;
    if (!is_listening)
        is_listening = SetConsoleCtrlHandler(on_console_event, TRUE);
}

void interrupt_catch(void)
{
    is_catching = true;
    listen_to_console();
}

int interrupt_caught(void)
{
    return caught;
}

void interrupt_hold(void)
{
    listen_to_console();
    AcquireSRWLockExclusive(&holding);
}

void interrupt_release(void)
{
    ReleaseSRWLockExclusive(&holding);
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception)
{
    if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_IN_PAGE_ERROR)
        end_at_lost_page(0);
    return EXCEPTION_CONTINUE_SEARCH;
}

void interrupt_on_lost_page(void (*end)(int signal))
{
    bool is_first = !end_at_lost_page;
    end_at_lost_page = end;
    if (is_first)
        AddVectoredExceptionHandler(0, on_exception);
}
