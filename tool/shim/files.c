/* Files by their names. */
#include "lib/base/hash.h"
#include "lib/os/file.h"
#include "lib/os/folder.h"
#include "tool/shim/handles.h"

static int widen(struct wake_wide_path *path, int folder, const char *name)
{
    return with_errno(folder == AT_FDCWD ? wake_wide_path_of(path, name)
                                         : wake_wide_path_in(path, folder, name));
}

static int open_existing(const struct wake_wide_path *path, DWORD rights)
{
    return with_errno(wake_win32_open(path, rights, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS));
}

int openat(int folder, const char *name, int flags, ...)
{
    struct wake_wide_path path;
    DWORD rights = (flags & O_WRONLY ? FILE_READ_ATTRIBUTES : GENERIC_READ) |
                   (flags & (O_WRONLY | O_RDWR) ? GENERIC_WRITE : 0);
    /* The long form of a path, which a folder's handle gives, takes no dots. */
    if (folder != AT_FDCWD && strcmp(name, ".") == 0)
        return dup(folder);
    if (widen(&path, folder, name) != 0)
        return -1;
    if (!(flags & O_CREAT))
        return open_existing(&path, rights);
    return with_errno(wake_win32_open(&path, rights, flags & O_EXCL ? CREATE_NEW : OPEN_ALWAYS, 0));
}

int open(const char *path, int flags, ...)
{
    return openat(AT_FDCWD, path, flags);
}

FILE *fopen(const char *path, const char *mode)
{
    int fd = open(path, O_RDONLY);
    return fd < 0 ? NULL : fdopen(fd, mode);
}

int fstat(int fd, struct stat *file)
{
    FILE_BASIC_INFO basic;
    FILE_STANDARD_INFO sizes;
    DWORD type = GetFileType(handle_of(fd));
    *file = (struct stat){.st_mode = type == FILE_TYPE_PIPE ? S_IFIFO : S_IFCHR};
    if (type != FILE_TYPE_DISK)
        return unless_failed(type != FILE_TYPE_UNKNOWN);
    if (!GetFileInformationByHandleEx(handle_of(fd), FileBasicInfo, &basic, sizeof basic) ||
        !GetFileInformationByHandleEx(handle_of(fd), FileStandardInfo, &sizes, sizeof sizes))
        return unless_failed(FALSE);
    /* Under Wine, a file that a Linux shell has opened has no identity. */
    struct wake_file_status identity = {0};
    wake_file_status(library_handle(fd), &identity);
    int64_t modified = basic.LastWriteTime.QuadPart;
    *file = (struct stat){
        .st_dev = identity.device,
        .st_ino = identity.inode,
        .st_mode = sizes.Directory ? S_IFDIR : S_IFREG,
        .st_size = sizes.EndOfFile.QuadPart,
        .st_blocks = sizes.AllocationSize.QuadPart / 512,
        .st_mtim = {modified / TICKS_PER_SECOND - SECONDS_BEFORE_1970,
                    (long)(modified % TICKS_PER_SECOND * 100)},
    };
    return 0;
}

/* To open one, even for a look, would use up its connection. */
static bool is_named_pipe(const struct wake_wide_path *path)
{
    static const wchar_t prefix[] = L"\\\\.\\pipe\\";
    return _wcsnicmp(path->text, prefix, wcslen(prefix)) == 0;
}

int fstatat(int folder, const char *name, struct stat *file, int flags)
{
    struct wake_wide_path path;
    (void)flags;
    if (widen(&path, folder, name) != 0)
        return -1;
    if (is_named_pipe(&path)) {
        *file = (struct stat){.st_mode = S_IFIFO, .st_ino = wake_hash_text(0, name)};
        return 0;
    }
    int fd = open_existing(&path, FILE_READ_ATTRIBUTES);
    if (fd < 0)
        return -1;
    int result = fstat(fd, file);
    close(fd);
    return result;
}

int stat(const char *path, struct stat *file)
{
    return fstatat(AT_FDCWD, path, file, 0);
}

int faccessat(int folder, const char *name, int mode, int flags)
{
    struct wake_wide_path path;
    (void)flags;
    if (widen(&path, folder, name) != 0)
        return -1;
    if (is_named_pipe(&path))
        return 0;
    int fd = open_existing(&path, (mode & R_OK ? GENERIC_READ : FILE_READ_ATTRIBUTES) |
                                      (mode & W_OK ? GENERIC_WRITE : 0));
    return fd < 0 ? -1 : close(fd);
}

int access(const char *path, int mode)
{
    return faccessat(AT_FDCWD, path, mode, 0);
}

int unlinkat(int folder, const char *name, int flags)
{
    (void)flags;
    return with_errno(wake_folder_remove(folder, name));
}

int renameat2(int folder, const char *name, int to_folder, const char *to_name, unsigned flags)
{
    struct wake_wide_path from, to;
    if (widen(&from, folder, name) != 0 || widen(&to, to_folder, to_name) != 0)
        return -1;
    return unless_failed(
        MoveFileExW(from.text, to.text, flags & RENAME_NOREPLACE ? 0 : MOVEFILE_REPLACE_EXISTING));
}
