/* The traces that a process maps, by a look into its address space. It is not stopped. */
#include "lib/format/folder.h"
#include "lib/format/life.h"
#include "lib/format/site.h"
#include "tool/base/allocate.h"
#include "tool/shim/handles.h"
#include "tool/system/proc.h"
#include "tool/system/process.h"

#include <psapi.h>

/* The system names a mapped file by its device, as \Device\HarddiskVolume3\Users. */
static bool find_mapped_path(HANDLE process, void *view, char path[PATH_MAX])
{
    static const wchar_t any_device[] = L"\\\\?\\GLOBALROOT";
    wchar_t whole[PATH_MAX], device[MAX_PATH];
    wchar_t *name = wmempcpy(whole, any_device, wcslen(any_device));
    if (!GetMappedFileNameW(process, view, name, (DWORD)(whole + PATH_MAX - name)))
        return false;
    if (wcsncmp(name, L"\\??\\", 4) == 0) { /* as Wine spells it */
        name[1] = L'\\';
        return wake_narrow_path(path, PATH_MAX, name) == 0;
    }
    for (wchar_t drive[] = L"A:"; *drive <= L'Z'; ++*drive) {
        size_t length = QueryDosDeviceW(drive, device, MAX_PATH) ? wcslen(device) : 0;
        if (length && _wcsnicmp(name, device, length) == 0 && name[length] == L'\\')
            return wake_narrow_path(path, PATH_MAX, wmemcpy(name + length - 2, drive, 2)) == 0;
    }
    return wake_narrow_path(path, PATH_MAX, whole) == 0;
}

/* The view may still bear the name that the file had before it was published. */
static void add_if_trace(struct mappings *mappings, HANDLE process, void *view)
{
    struct wake_file_head head;
    char path[PATH_MAX + WAKE_TRACE_NAME_MAX];
    if (!ReadProcessMemory(process, view, &head, sizeof head, NULL) ||
        !wake_is_trace_magic(head.header.identity.magic) || !find_mapped_path(process, view, path))
        return;
    wake_trace_name((char *)wake_base_name(path), &head.header.identity);
    mappings->items = must_grow(mappings->items, &mappings->capacity, mappings->count + 1,
                                sizeof *mappings->items);
    mappings->items[mappings->count++] = (struct mapping){.device = head.extra.life_sign.device,
                                                          .inode = head.extra.life_sign.inode,
                                                          .path = must_copy(path)};
}

int mappings_read(struct mappings *mappings, uint32_t pid)
{
    if (!proc_is_alive(pid))
        return ENOENT;
    HANDLE process = OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, pid);
    if (!process)
        return -wake_win32_error();
    MEMORY_BASIC_INFORMATION region;
    for (const char *at = NULL; VirtualQueryEx(process, at, &region, sizeof region);
         at = (char *)region.BaseAddress + region.RegionSize)
        if (region.Type == MEM_MAPPED && region.Protect == PAGE_READWRITE &&
            region.BaseAddress == region.AllocationBase)
            add_if_trace(mappings, process, region.BaseAddress);
    CloseHandle(process);
    return 0;
}

bool mapping_find_trace(const struct mapping *mapping, uint32_t pid, char path[PATH_MAX])
{
    struct stat file;
    (void)pid;
    return snprintf(path, PATH_MAX, "%s", mapping->path) < PATH_MAX && stat(path, &file) == 0 &&
           file.st_ino == mapping->inode;
}
