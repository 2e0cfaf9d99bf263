#include "lib/os/folder.h"

#include <wchar.h>

#include "lib/os/file.h"
#include "lib/os/process.h"
#include "lib/os/windows/win32.h"

void wake_folder_each(int folder, void (*visit)(void *context, const char *name), void *context)
{
    struct wake_wide_path pattern;
    WIN32_FIND_DATAW entry;
    char name[3 * MAX_PATH];
    if (wake_wide_path_in(&pattern, folder, "*") != 0)
        return;
    HANDLE search =
        FindFirstFileExW(pattern.text, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        if (wake_narrow_path(name, sizeof name, entry.cFileName) == 0)
            visit(context, name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

static DWORD attributes_of_handle(int fd)
{
    BY_HANDLE_FILE_INFORMATION found;
    return GetFileInformationByHandle(wake_win32_handle(fd), &found) ? found.dwFileAttributes
                                                                     : INVALID_FILE_ATTRIBUTES;
}

/* Passes `fd` on if it is an error or `is_fit`. Else closes it, and gives `error`. */
static int handle_if_fit(int fd, bool is_fit, int error)
{
    if (fd < 0 || is_fit)
        return fd;
    wake_file_close(fd);
    return error;
}

static int open_folder_entry(int folder, const char *name, DWORD access, DWORD disposition)
{
    struct wake_wide_path path;
    int fd = wake_wide_path_in(&path, folder, name);
    if (fd == 0)
        fd = wake_win32_open(&path, access, disposition, FILE_FLAG_OPEN_REPARSE_POINT);
    return handle_if_fit(fd, !(attributes_of_handle(fd) & FILE_ATTRIBUTE_REPARSE_POINT), -ELOOP);
}

int wake_folder_open_file(int folder, const char *name, bool writable)
{
    return open_folder_entry(folder, name, GENERIC_READ | (writable ? GENERIC_WRITE : 0),
                             OPEN_EXISTING);
}

int wake_folder_open_own_file(int folder, const char *name, uint64_t size, bool create)
{
    struct wake_file_status status;
    int fd = open_folder_entry(folder, name, GENERIC_READ | GENERIC_WRITE,
                               create ? OPEN_ALWAYS : OPEN_EXISTING);
    bool is_fit = wake_win32_is_own_file(fd) && wake_file_status(fd, &status) &&
                  status.names == 1 && (status.length >= size || wake_file_lengthen(fd, size));
    return handle_if_fit(fd, is_fit, -EACCES);
}

bool wake_file_status_in(int folder, const char *name, uint32_t user,
                         struct wake_file_status *status)
{
    int fd = open_folder_entry(folder, name, READ_CONTROL | FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    bool found =
        user == wake_own_user() && wake_win32_is_own_file(fd) && wake_file_status(fd, status);
    wake_file_close(fd);
    return found;
}

int wake_folder_remove(int folder, const char *name)
{
    struct wake_wide_path path;
    int error = wake_wide_path_in(&path, folder, name);
    return error || DeleteFileW(path.text) ? error : wake_win32_error();
}

int wake_working_folder(char *path, size_t size)
{
    struct wake_wide_path wide;
    int error = wake_wide_path_of(&wide, ".");
    return error ? error : wake_narrow_path(path, size, wide.text);
}

/* Only the last step counts: the first are a drive or a server, which cannot be made. */
static int make_private_folders(wchar_t *path)
{
    struct wake_private_access access;
    int error = wake_private_access_make(&access);
    for (wchar_t *slash = path; !error && (slash = wcschr(slash + 1, L'\\'));) {
        *slash = L'\0';
        if (GetFileAttributesW(path) == INVALID_FILE_ATTRIBUTES)
            CreateDirectoryW(path, &access.attributes);
        *slash = L'\\';
    }
    return error || CreateDirectoryW(path, &access.attributes) ? error : wake_win32_error();
}

int wake_folder_open_named(char path[WAKE_PATH_MAX], const char *named, bool create)
{
    struct wake_wide_path wide;
    size_t length = strnlen(named, WAKE_PATH_MAX - 1);
    memcpy(path, named, length);
    path[length] = '\0';
    int error = wake_wide_path_of(&wide, named);
    if (error || (error = wake_narrow_path(path, WAKE_PATH_MAX, wide.text)))
        return error;
    for (length = strlen(path); length > sizeof "C:" && path[length - 1] == '/';)
        path[--length] = '\0';
    int fd = wake_win32_open(&wide, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (fd == -ENOENT && create) {
        error = make_private_folders(wide.text);
        fd = error && error != -EEXIST
                 ? error
                 : wake_win32_open(&wide, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    }
    return handle_if_fit(fd, attributes_of_handle(fd) & FILE_ATTRIBUTE_DIRECTORY, -ENOTDIR);
}

/* Asking the shell for the folder would load libraries, perhaps under the loader's lock. */
static int spell_default_folder(char named[WAKE_PATH_MAX])
{
    static const char name[] = "/wakelog";
    wchar_t parent[WAKE_PATH_MAX];
    DWORD length = GetEnvironmentVariableW(L"LOCALAPPDATA", parent, WAKE_PATH_MAX);
    if (!length)
        length = GetTempPathW(WAKE_PATH_MAX, parent);
    if (!length || length >= WAKE_PATH_MAX)
        return -ENOENT;
    int error = wake_narrow_path(named, WAKE_PATH_MAX - sizeof name, parent);
    memcpy(named + strlen(named), name, sizeof name);
    return error;
}

int wake_folder_open(char path[WAKE_PATH_MAX], bool create)
{
    char usual[WAKE_PATH_MAX];
    const char *named = wake_environment("WAKELOG_DIR");
    if (named && *named)
        return wake_folder_open_named(path, named, create);
    *path = '\0';
    int fd = spell_default_folder(usual);
    if (fd == 0)
        fd = wake_folder_open_named(path, usual, create);
    return handle_if_fit(fd, wake_win32_is_own_file(fd), -EACCES);
}
