#include "tool/system/proc.h"

#include "lib/os/clock.h"
#include "lib/os/life.h"
#include "lib/os/process.h"
#include "tool/shim/handles.h"

#include <tlhelp32.h>

bool proc_find(bool (*visit)(void *context, uint32_t pid), void *context)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    if (snapshot == INVALID_HANDLE_VALUE)
        return false;
    PROCESSENTRY32W entry = {.dwSize = sizeof entry};
    bool found = false;
    for (BOOL more = Process32FirstW(snapshot, &entry); more && !found;
         more = Process32NextW(snapshot, &entry))
        found = entry.th32ProcessID && visit(context, entry.th32ProcessID);
    CloseHandle(snapshot);
    return found;
}

/* Windows ignores the last two bits of a pid, and so would take a slip for a neighbour. */
bool proc_is_alive(uint32_t pid)
{
    return pid && pid % 4 == 0 && wake_process_life(pid) != WAKE_LIFE_ENDED;
}

bool proc_exists(uint32_t pid)
{
    return proc_is_alive(pid);
}

static HANDLE open_living(uint32_t pid)
{
    return proc_is_alive(pid) ? OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid) : NULL;
}

bool proc_is_younger(uint32_t pid, unsigned ms)
{
    FILETIME started, unused;
    uint64_t ns = wake_wall_ns() - ms * WAKE_NS_PER_MS;
    FILETIME earliest =
        file_time_of((struct timespec){(time_t)(ns / WAKE_NS_PER_S), (long)(ns % WAKE_NS_PER_S)});
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    HANDLE process = open_living(pid);
    if (!process)
        return false;
    bool is_younger = GetProcessTimes(process, &started, &unused, &unused, &unused) &&
                      CompareFileTime(&started, &earliest) > 0 &&
                      CompareFileTime(&started, &now) <= 0;
    CloseHandle(process);
    return is_younger;
}

bool proc_executable(uint32_t pid, char path[PATH_MAX])
{
    wchar_t wide[PATH_MAX];
    DWORD length = PATH_MAX;
    HANDLE process = open_living(pid);
    if (!process)
        return false;
    bool found = QueryFullProcessImageNameW(process, 0, wide, &length) &&
                 wake_narrow_path(path, PATH_MAX, wide) == 0;
    CloseHandle(process);
    return found;
}

bool proc_is_wakelog(uint32_t pid)
{
    char theirs[PATH_MAX], ours[PATH_MAX];
    return proc_executable(pid, theirs) && proc_executable(wake_own_pid(), ours) &&
           strcmp(theirs, ours) == 0;
}

bool proc_session(uint32_t pid, uint32_t *session)
{
    *session = wake_own_session();
    return proc_is_alive(pid);
}

bool proc_stream_file(uint32_t pid, int fd, char path[PATH_MAX])
{
    (void)pid, (void)fd;
    *path = '\0';
    return false;
}

bool proc_holds_file(int fd)
{
    (void)fd;
    return false;
}
