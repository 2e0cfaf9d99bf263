/* A trace is made under a temporary name, and then renamed. */
#include "lib/os/new_file.h"

#include "lib/os/file.h"
#include "lib/os/folder.h"
#include "lib/os/process.h"
#include "lib/os/windows/win32.h"

#include <winioctl.h>

/* FILE_FS_FULL_SIZE_INFORMATION, which follows the user's quota. */
struct volume_size {
    uint64_t units, units_for_user, units_free;
    uint32_t sectors_per_unit, bytes_per_sector;
};

typedef LONG volume_query(HANDLE file, void *status, void *answer, ULONG size, int question);

bool wake_file_system_of(int fd, struct wake_file_system *system)
{
    enum { FULL_SIZE_INFORMATION = 7 };
    volume_query *query = (volume_query *)wake_win32_find(WAKE_QUERY_VOLUME);
    struct volume_size size;
    void *status[2];
    if (!query ||
        query(wake_win32_handle(fd), status, &size, sizeof size, FULL_SIZE_INFORMATION) != 0 ||
        !size.units)
        return false;
    uint64_t unit = (uint64_t)size.sectors_per_unit * size.bytes_per_sector;
    *system = (struct wake_file_system){size.units * unit, size.units_for_user * unit};
    return true;
}

int wake_new_file_begin(struct wake_new_file *file, const char *named, bool make_folder)
{
    file->fd = -1;
    file->temporary[0] = '\0';
    file->folder = named ? wake_folder_open_named(file->path, named, make_folder)
                         : wake_folder_open(file->path, make_folder);
    return file->folder < 0 ? file->folder : 0;
}

/* A temporary file stays in the cache for as long as there is memory. */
static int open_unpublished_file(struct wake_new_file *file)
{
    struct wake_wide_path path;
    uint64_t number = wake_monotonic_ns();
    wake_random_word(&number);
    memcpy(file->temporary, WAKE_UNPUBLISHED_PREFIX, sizeof WAKE_UNPUBLISHED_PREFIX);
    wake_name_add_number(file->temporary + strlen(file->temporary), number, 16, 16);
    int error = wake_wide_path_in(&path, file->folder, file->temporary);
    return error ? error
                 : wake_win32_open(&path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                   FILE_ATTRIBUTE_TEMPORARY | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED);
}

int wake_new_file_create(struct wake_new_file *file, uint64_t size, uint64_t first_bytes)
{
    struct wake_file_system system;
    DWORD unused = 0;
    if (wake_file_system_of(file->folder, &system) && system.available < first_bytes)
        return -ENOSPC;
    file->fd = open_unpublished_file(file);
    if (file->fd < 0) {
        file->temporary[0] = '\0';
        return file->fd;
    }
    DeviceIoControl(wake_win32_handle(file->fd), FSCTL_SET_SPARSE, NULL, 0, NULL, 0, &unused, NULL);
    return wake_file_lengthen(file->fd, size) ? 0 : wake_win32_error();
}

int wake_new_file_publish(struct wake_new_file *file, const char *name)
{
    struct wake_wide_path from, to;
    size_t used = strlen(file->path), size = strlen(name) + 1;
    if (1 + size > sizeof file->path - used)
        return -ENAMETOOLONG;
    int error = wake_wide_path_in(&from, file->folder, file->temporary);
    if (error || (error = wake_wide_path_in(&to, file->folder, name)))
        return error;
    if (!MoveFileExW(from.text, to.text, 0))
        return wake_win32_error();
    file->temporary[0] = '\0';
    used -= file->path[used - 1] == '/';
    file->path[used] = '/';
    memcpy(file->path + used + 1, name, size);
    return 0;
}

void wake_new_file_close(struct wake_new_file *file)
{
    wake_file_close(file->fd);
    if (file->temporary[0])
        wake_folder_remove(file->folder, file->temporary);
    wake_file_close(file->folder);
    file->fd = file->folder = -1;
    file->temporary[0] = '\0';
}
