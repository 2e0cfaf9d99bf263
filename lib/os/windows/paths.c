/* Between the library's UTF-8 and the system's UTF-16. */
#include <wchar.h>

#include "lib/os/windows/win32.h"

enum { SHORT_PATH_MAX = MAX_PATH - 13 /* the limit for a folder */ };

static int widen_path(wchar_t *wide, size_t room, const char *path)
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, (int)room)
               ? 0
               : wake_win32_error();
}

static void lift_path_limit(wchar_t *path, size_t length)
{
    bool is_remote = path[0] == L'\\';
    if (length <= SHORT_PATH_MAX || (is_remote && (path[2] == L'?' || path[2] == L'.')))
        return;
    const wchar_t *prefix = is_remote ? L"\\\\?\\UNC" : L"\\\\?\\";
    wmemmove(path + wcslen(prefix), path + is_remote, length + 1 - is_remote);
    wmemcpy(path, prefix, wcslen(prefix));
}

int wake_wide_path_of(struct wake_wide_path *wide, const char *path)
{
    wchar_t given[WAKE_PATH_MAX];
    int error = *path ? widen_path(given, WAKE_PATH_MAX, path) : -ENOENT;
    if (error)
        return error;
    DWORD length = GetFullPathNameW(given, WAKE_PATH_MAX, wide->text, NULL);
    if (!length || length >= WAKE_PATH_MAX)
        return length ? -ENAMETOOLONG : wake_win32_error();
    lift_path_limit(wide->text, length);
    return 0;
}

int wake_wide_path_in(struct wake_wide_path *wide, int folder, const char *name)
{
    DWORD length = GetFinalPathNameByHandleW(wake_win32_handle(folder), wide->text, WAKE_PATH_MAX,
                                             FILE_NAME_OPENED);
    if (!length || length >= WAKE_PATH_MAX - 2)
        return length ? -ENAMETOOLONG : wake_win32_error();
    if (wide->text[length - 1] != L'\\')
        wide->text[length++] = L'\\';
    return widen_path(wide->text + length, WAKE_PATH_MAX - length, name);
}

bool wake_wide_path_is_device(const struct wake_wide_path *wide)
{
    return wcsncmp(wide->text, L"\\\\.\\", 4) == 0;
}

int wake_narrow_path(char *path, size_t size, const wchar_t *wide)
{
    bool is_remote = wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0;
    if (is_remote || (wcsncmp(wide, L"\\\\?\\", 4) == 0 && wide[4] && wide[5] == L':'))
        wide += is_remote ? 6 : 4;
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, (int)size, NULL, NULL)) {
        *path = '\0';
        return wake_win32_error();
    }
    if (is_remote)
        *path = '/';
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    return 0;
}

void wake_narrow_text(char *text, size_t size, const wchar_t *wide)
{
    int length = 0;
    for (size_t count = wcsnlen(wide, size - 1); count && !length; count--)
        if (!IS_HIGH_SURROGATE(wide[count - 1]))
            length =
                WideCharToMultiByte(CP_UTF8, 0, wide, (int)count, text, (int)size - 1, NULL, NULL);
    memset(text + length, 0, size - (size_t)length);
}
