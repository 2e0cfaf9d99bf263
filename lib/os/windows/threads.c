/* The numbers, names and ends of threads. */
#include "lib/os/lock.h"
#include "lib/os/process.h"
#include "lib/os/thread_end.h"
#include "lib/os/thread_name.h"
#include "lib/os/windows/win32.h"

uint32_t wake_own_tid(void)
{
    return GetCurrentThreadId();
}

static void make_serial_slot(void)
{
    wake_win32_shared()->serial_slot = TlsAlloc();
}

/* Every copy of the library gives the same answer. */
uint32_t wake_own_thread_serial(void)
{
    struct wake_win32_shared *shared = wake_win32_shared();
    wake_run_once(&shared->serial_once, make_serial_slot);
    if (!TlsGetValue(shared->serial_slot))
        TlsSetValue(shared->serial_slot, (void *)(uintptr_t)(shared->serials_given++ + 1));
    return (uint32_t)(uintptr_t)TlsGetValue(shared->serial_slot);
}

/* Its number may have gone to a thread of another process. */
bool wake_thread_is_gone(uint32_t pid, uint32_t tid)
{
    HANDLE thread = OpenThread(SYNCHRONIZE | THREAD_QUERY_LIMITED_INFORMATION, FALSE, tid);
    if (!thread)
        return tid && GetLastError() == ERROR_INVALID_PARAMETER;
    DWORD its_pid = GetProcessIdOfThread(thread);
    bool is_gone = (its_pid && its_pid != pid) || WaitForSingleObject(thread, 0) == WAIT_OBJECT_0;
    CloseHandle(thread);
    return is_gone;
}

typedef HRESULT description_query(HANDLE thread, wchar_t **description);

bool wake_program_can_name_threads(void)
{
    return wake_win32_find(WAKE_THREAD_DESCRIPTION) != NULL;
}

void wake_own_thread_name(char name[WAKE_OS_THREAD_NAME_SIZE])
{
    WAKE_KEEP_ERRNO;
    description_query *query = (description_query *)wake_win32_find(WAKE_THREAD_DESCRIPTION);
    wchar_t *description = NULL;
    if (query && SUCCEEDED(query(GetCurrentThread(), &description))) {
        wake_narrow_text(name, WAKE_OS_THREAD_NAME_SIZE, description);
        LocalFree(description);
    }
}
