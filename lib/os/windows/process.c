#include "lib/os/process.h"

#include <wchar.h>

#include "lib/os/life.h"
#include "lib/os/lock.h"
#include "lib/os/windows/win32.h"

uint32_t wake_own_pid(void)
{
    return GetCurrentProcessId();
}

typedef LONG process_query(HANDLE process, int question, void *answer, ULONG size, ULONG *used);

uint32_t wake_parent_pid(void)
{
    uintptr_t basic[6] = {0}; /* PROCESS_BASIC_INFORMATION, which ends with it */
    process_query *query =
        (process_query *)wake_win32_find(L"ntdll.dll", "NtQueryInformationProcess");
    return query && query(GetCurrentProcess(), 0, basic, sizeof basic, NULL) == 0
               ? (uint32_t)basic[5]
               : 0;
}

bool wake_own_pid_namespace(uint32_t *number)
{
    *number = WAKE_WINDOWS_NAMESPACE;
    return true;
}

static char windows_program_name[3 * MAX_PATH];

static void find_program_name(void)
{
    wchar_t path[WAKE_PATH_MAX] = L"";
    GetModuleFileNameW(NULL, path, WAKE_PATH_MAX - 1);
    wchar_t *slash = wcsrchr(path, L'\\'), *name = slash ? slash + 1 : path;
    wchar_t *suffix = wcsrchr(name, L'.');
    if (suffix && CompareStringOrdinal(suffix, -1, L".exe", -1, TRUE) == CSTR_EQUAL)
        *suffix = L'\0';
    wake_narrow_text(windows_program_name, sizeof windows_program_name, name);
}

/* Without ".exe", so that a program has one name on every system. */
const char *wake_program_name(void)
{
    static struct wake_once once = WAKE_ONCE_INIT;
    wake_run_once(&once, find_program_name);
    return windows_program_name;
}

void wake_executable_path(char *path, size_t size)
{
    wchar_t wide[WAKE_PATH_MAX] = L"";
    GetModuleFileNameW(NULL, wide, WAKE_PATH_MAX - 1);
    if (wake_narrow_path(path, size, wide) != 0)
        memset(path, 0, size);
}

void wake_host_name(char *name, size_t size)
{
    wchar_t wide[256];
    DWORD length = sizeof wide / sizeof *wide;
    if (GetComputerNameExW(ComputerNameDnsHostname, wide, &length))
        wake_narrow_text(name, size, wide);
}

/* Only unique: the system's generator may load a library, perhaps under the loader's lock. */
bool wake_random_word(uint64_t *word)
{
    LUID unique;
    if (!AllocateLocallyUniqueId(&unique))
        return false;
    uint64_t count = (uint64_t)unique.HighPart << 32 | unique.LowPart;
    *word = (count * UINT64_C(0x9e3779b97f4a7c15) ^ wake_wall_ns()) * UINT64_C(0xd6e8feb86659fd93);
    return true;
}
