/* From a path to the targets that its file or folder holds. */
#include <unistd.h>

#include "tool/system/shell.h"
#include "tool/targets/runs.h"

static bool has_file(const struct targets *targets, const struct stat *file)
{
    for (size_t i = 0; i < targets->file_count; i++)
        if (targets->files[i].st_ino == file->st_ino && targets->files[i].st_dev == file->st_dev)
            return true;
    return false;
}

enum status targets_add_ranked(struct targets *targets, const char *path, enum kind_rank least)
{
    struct stat file;
    bool known = (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file)) == 0;
    if (known && S_ISDIR(file.st_mode))
        return targets_add_files_in(targets, path);
    if (known && has_file(targets, &file)) {
        targets->repeated++;
        return STATUS_DONE;
    }
    size_t before = targets->appended;
    char room[PATH_MAX];
    WAKE_SCOPED_BUFFER plain = WAKE_BUFFER_IN(room);
    add_typed_path(&plain, path);
    enum status status = targets_unpack(targets, wake_buffer_text(&plain), least);
    if (status == STATUS_DONE && known && targets->appended > before) {
        targets->files = must_grow(targets->files, &targets->file_capacity, targets->file_count + 1,
                                   sizeof file);
        targets->files[targets->file_count++] = file;
    }
    return status;
}

enum status targets_add_file(struct targets *targets, const char *path)
{
    return targets_add_ranked(targets, path, RANK_NONE);
}
