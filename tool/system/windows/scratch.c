#include "tool/system/scratch.h"

#include "lib/os/process.h"
#include "tool/shim/handles.h"

#include <winioctl.h>

const char *scratch_folder(void)
{
    static char usual[PATH_MAX];
    wchar_t wide[PATH_MAX];
    const char *named = getenv("TMPDIR");
    if (named && *named)
        return named;
    if (!*usual && GetTempPathW(PATH_MAX, wide))
        wake_narrow_path(usual, sizeof usual, wide);
    return usual;
}

/* It has a name, but the system deletes it with its last handle. */
int scratch_open(int *reader)
{
    struct wake_wide_path wide;
    char path[PATH_MAX + 32];
    uint64_t number = wake_own_pid();
    DWORD unused = 0;
    wake_random_word(&number);
    snprintf(path, sizeof path, "%s/wakelog-%016llx", scratch_folder(), number);
    int fd = wake_wide_path_of(&wide, path);
    if (fd == 0)
        fd = wake_win32_open(&wide, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                             FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
    if (fd < 0)
        return with_errno(fd);
    DeviceIoControl(handle_of(fd), FSCTL_SET_SPARSE, NULL, 0, NULL, 0, &unused, NULL);
    if (!reader || (*reader = wake_win32_open(&wide, GENERIC_READ, OPEN_EXISTING, 0)) >= 0)
        return fd;
    close(fd);
    return *reader = with_errno(*reader);
}
