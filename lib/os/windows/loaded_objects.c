#include "lib/os/loaded_objects.h"

#include "lib/os/windows/win32.h"

static HMODULE module_at(const void *address, DWORD flags)
{
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, address, &module);
    return module;
}

static const IMAGE_NT_HEADERS *headers_of_module(HMODULE module)
{
    return (const void *)((const char *)module + ((const IMAGE_DOS_HEADER *)module)->e_lfanew);
}

static const char *path_of_module(HMODULE module)
{
    wchar_t wide[WAKE_PATH_MAX] = L"";
    char path[WAKE_PATH_MAX];
    GetModuleFileNameW(module, wide, WAKE_PATH_MAX - 1);
    const char *kept = wake_narrow_path(path, sizeof path, wide) ? NULL : wake_win32_keep(path);
    return kept ? kept : "";
}

const char *wake_win32_program_path(void)
{
    static const char *_Atomic path;
    if (!path)
        path = path_of_module(NULL);
    return path;
}

/* Beyond what the file holds of the section lie only variables that start as zero. */
static void find_module_data(struct wake_loaded_objects *loaded, HMODULE module)
{
    const IMAGE_NT_HEADERS *headers = headers_of_module(module);
    const IMAGE_SECTION_HEADER *section = IMAGE_FIRST_SECTION(headers);
    for (unsigned left = headers->FileHeader.NumberOfSections; left--; section++) {
        if (memcmp(section->Name, ".data", sizeof ".data") == 0) {
            loaded->data = (char *)module + section->VirtualAddress;
            loaded->data_end = loaded->data + section->SizeOfRawData;
        }
    }
}

/* The library's own DLL stays loaded, as its shared object does on Linux. */
static bool library_may_unload(void)
{
    static const char inside = 0;
    HMODULE own = module_at(&inside, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
    if (own == GetModuleHandleW(L"libwakelog.dll") || own == GetModuleHandleW(L"wakelog.dll"))
        return !module_at(&inside, GET_MODULE_HANDLE_EX_FLAG_PIN);
    return own != GetModuleHandleW(NULL);
}

/* Not GetModuleHandleEx, which may no longer know a DLL that is being unloaded. */
void wake_list_loaded_objects(struct wake_loaded_objects *loaded, const void *address)
{
    MEMORY_BASIC_INFORMATION region;
    HMODULE program = GetModuleHandleW(NULL);
    wake_win32_program_path();
    *loaded = (struct wake_loaded_objects){
        .object = "",
        .read_only_size = headers_of_module(program)->OptionalHeader.SizeOfImage,
        .may_have_other_copy = true,
        .may_unload = library_may_unload(),
        .is_exiting = wake_win32_is_exiting(),
    };
    if (!address || !VirtualQuery(address, &region, sizeof region) || region.Type != MEM_IMAGE)
        return;
    find_module_data(loaded, region.AllocationBase);
    if (region.AllocationBase == program)
        return;
    const char *path = path_of_module(region.AllocationBase);
    loaded->object = *path ? path : "a DLL";
}
