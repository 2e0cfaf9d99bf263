#include "tool/system/private_file.h"

#include "lib/format/site.h"
#include "lib/os/process.h"
#include "tool/shim/handles.h"

/* Numbers that no call on a file gives. */
enum { FOREIGN_LINK = EOWNERDEAD, FOREIGN_FILE = ENOTRECOVERABLE };

const char *private_file_error(int error)
{
    if (error == FOREIGN_LINK)
        return "the path goes through another user's symbolic link or junction";
    return error == FOREIGN_FILE ? "it belongs to another user" : strerror(error);
}

/* So that the file behind a link is replaced, and not the link. */
static void follow_links(struct wake_wide_path *path)
{
    struct wake_wide_path final;
    int fd = wake_win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    DWORD length = GetFinalPathNameByHandleW(handle_of(fd), final.text, WAKE_PATH_MAX, 0);
    if (length && length < WAKE_PATH_MAX)
        *path = final;
    close(fd);
}

int file_place_find(struct wake_file_place *place, const char *path)
{
    struct wake_wide_path wide;
    char whole[PATH_MAX];
    if (with_errno(wake_wide_path_of(&wide, path)) != 0)
        return -1;
    *place =
        (struct wake_file_place){.folder = -1, .is_descriptor = wake_wide_path_is_device(&wide)};
    if (place->is_descriptor)
        return 0;
    if (wake_win32_has_foreign_link(&wide))
        return with_errno(-FOREIGN_LINK);
    follow_links(&wide);
    if (with_errno(wake_narrow_path(whole, sizeof whole, wide.text)) != 0)
        return -1;
    char *name = (char *)wake_base_name(whole);
    if ((size_t)snprintf(place->name, sizeof place->name, "%s", name) >= sizeof place->name)
        return with_errno(-ENAMETOOLONG);
    *name = '\0';
    place->folder = open(whole, O_RDONLY | O_DIRECTORY);
    return place->folder < 0 ? -1 : 0;
}

static int make_private(int fd)
{
    struct wake_private_access rights;
    if (!wake_win32_has_owners(fd))
        return 0;
    if (!wake_win32_is_own_file(fd))
        return -FOREIGN_FILE;
    int error = wake_private_access_make(&rights);
    if (error)
        return error;
    SECURITY_INFORMATION parts = DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION;
    return SetKernelObjectSecurity(handle_of(fd), parts, &rights.descriptor) ? 0
                                                                             : wake_win32_error();
}

static int open_over(const struct wake_wide_path *path, DWORD rights, int flags)
{
    int fd = wake_win32_open(path, rights | WRITE_DAC, OPEN_EXISTING, 0);
    int error = fd < 0 ? fd : make_private(fd);
    if (!error && flags & O_TRUNC && ftruncate(fd, 0) != 0)
        error = -errno;
    if (error)
        close(fd);
    return error ? error : fd;
}

int private_open(const char *path, int flags)
{
    struct wake_wide_path wide;
    DWORD rights = GENERIC_WRITE | (flags & O_RDWR ? GENERIC_READ : FILE_READ_ATTRIBUTES);
    if (with_errno(wake_wide_path_of(&wide, path)) != 0)
        return -1;
    if (wake_wide_path_is_device(&wide))
        return with_errno(wake_win32_open(&wide, rights, OPEN_EXISTING, 0));
    if (wake_win32_has_foreign_link(&wide))
        return with_errno(-FOREIGN_LINK);
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY)
        return with_errno(-EISDIR);
    int fd = flags & O_CREAT ? wake_win32_open(&wide, rights, CREATE_NEW, 0) : -EEXIST;
    return with_errno(fd == -EEXIST && !(flags & O_EXCL) ? open_over(&wide, rights, flags) : fd);
}

/* The system then deletes it as it is closed, also by a kill. */
static BOOL set_doomed(const struct private_draft *draft, bool is_doomed)
{
    FILE_DISPOSITION_INFO fate = {is_doomed};
    return SetFileInformationByHandle(handle_of(draft->fd), FileDispositionInfo, &fate,
                                      sizeof fate);
}

int private_draft_begin(struct private_draft *draft, const char *path)
{
    struct wake_wide_path wide;
    uint64_t number = wake_own_pid();
    *draft = (struct private_draft){.fd = -1};
    if (file_place_find(&draft->place, path) != 0)
        return -1;
    wake_random_word(&number);
    snprintf(draft->temporary, sizeof draft->temporary, ".wakelog-%016llx", number);
    int fd = wake_wide_path_in(&wide, draft->place.folder, draft->temporary);
    if (fd == 0)
        fd = wake_win32_open(&wide, GENERIC_READ | GENERIC_WRITE | DELETE, CREATE_NEW, 0);
    if (fd < 0) {
        close(draft->place.folder);
        return with_errno(fd);
    }
    draft->fd = fd;
    draft->is_named = !set_doomed(draft, true);
    return 0;
}

int private_draft_publish(struct private_draft *draft)
{
    const struct wake_file_place *place = &draft->place;
    if (!draft->is_named && unless_failed(set_doomed(draft, false)) != 0)
        return -1;
    draft->is_named = renameat(place->folder, draft->temporary, place->folder, place->name) != 0;
    return draft->is_named ? -1 : 0;
}

void private_draft_end(struct private_draft *draft)
{
    close(draft->fd);
    if (draft->is_named)
        unlinkat(draft->place.folder, draft->temporary, 0);
    close(draft->place.folder);
}
