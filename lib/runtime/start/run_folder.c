#include "lib/runtime/start/run_folder.h"

#include "lib/os/file.h"
#include "lib/os/folder.h"

void wake_run_folder_remember(struct wake_trace_folder *folder, const struct wake_new_file *file,
                              bool may_lose_path)
{
    struct wake_file_status status = {0};
    wake_file_status(file->folder, &status);
    folder->device = status.device;
    folder->inode = status.inode;
    memcpy(folder->path, file->path, strlen(file->path) + 1);
    if (may_lose_path && folder->handle <= 0)
        folder->handle = wake_folder_keep(file->folder);
}

static bool is_same_folder(const struct wake_trace_folder *folder, const struct wake_new_file *file)
{
    struct wake_file_status status;
    return wake_file_status(file->folder, &status) && status.device == folder->device &&
           status.inode == folder->inode;
}

/* After chroot the path may name another folder, and the program may have reused the handle. */
int wake_run_folder_open(const struct wake_trace_folder *folder, struct wake_new_file *file)
{
    if (wake_new_file_begin(file, folder->path, false) == 0 && is_same_folder(folder, file))
        return 0;
    wake_new_file_close(file);
    bool is_kept = folder->handle > 0 &&
                   wake_new_file_begin_in(file, folder->handle, folder->path) == 0 &&
                   is_same_folder(folder, file);
    return is_kept ? 0 : -ESTALE;
}
