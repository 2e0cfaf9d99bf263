#include "lib/os/process.h"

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
    process_query *query = (process_query *)wake_win32_find(WAKE_QUERY_PROCESS);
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
    const char *path = wake_win32_program_path(), *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path, *suffix = strrchr(name, '.');
    size_t length = strnlen(name, sizeof windows_program_name - 1);
    bool is_exe = suffix && strlen(suffix) == 4 && (suffix[1] | 0x20) == 'e' &&
                  (suffix[2] | 0x20) == 'x' && (suffix[3] | 0x20) == 'e';
    memcpy(windows_program_name, name, is_exe ? length - 4 : length);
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
    const char *known = wake_win32_program_path();
    if (strlen(known) < size)
        memcpy(path, known, strlen(known) + 1);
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
