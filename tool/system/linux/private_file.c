#include "tool/system/private_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/hash.h"

enum {
    PRIVATE_MODE = S_IRUSR | S_IWUSR,
    /* Numbers that no call on a file gives. */
    FOREIGN_LINK = EKEYREJECTED,
    FOREIGN_FILE = EKEYREVOKED,
};

const char *private_file_error(int error)
{
    if (error == FOREIGN_LINK)
        return "the path goes through another user's symbolic link";
    return error == FOREIGN_FILE ? "it belongs to another user" : strerror(error);
}

static int fail_closing(int fd, int error)
{
    if (fd >= 0)
        close(fd);
    errno = error;
    return -1;
}

int file_place_find(struct wake_file_place *place, const char *path)
{
    int error = wake_place_find(place, path);
    return error ? fail_closing(-1, error == WAKE_PLACE_FOREIGN_LINK ? FOREIGN_LINK : -error) : 0;
}

/* Anyone can leave a pipe in a folder such as /tmp, and read from it. */
static bool is_planted_pipe(const struct wake_file_place *place)
{
    struct stat folder, file;
    return fstatat(place->folder, place->name, &file, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISFIFO(file.st_mode) && !wake_owner_is_trusted(file.st_uid) &&
           fstat(place->folder, &folder) == 0 && folder.st_mode & S_IWOTH;
}

static int make_private(int fd, const struct wake_file_place *place, int flags)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode))
        return 0;
    if (!place->is_descriptor) {
        if (!(flags & O_EXCL) && status.st_uid != geteuid())
            return FOREIGN_FILE;
        /* A file system without modes, such as FAT, refuses this. */
        fchmod(fd, PRIVATE_MODE);
    }
    return flags & O_TRUNC && ftruncate(fd, 0) != 0 ? errno : 0;
}

int private_open(const char *path, int flags)
{
    struct wake_file_place place;
    if (file_place_find(&place, path) != 0)
        return -1;
    if (is_planted_pipe(&place))
        return fail_closing(place.folder, FOREIGN_FILE);
    int always = O_CLOEXEC | O_NOCTTY | (place.is_descriptor ? 0 : O_NOFOLLOW);
    /* A file that this call made is the user's, whatever owner NFS or FAT gives it. */
    if (flags & O_CREAT && faccessat(place.folder, place.name, F_OK, 0) != 0)
        flags |= O_EXCL;
    int fd = openat(place.folder, place.name, (flags & ~O_TRUNC) | always, PRIVATE_MODE);
    int error = fd < 0 ? errno : make_private(fd, &place, flags);
    close(place.folder);
    return error ? fail_closing(fd, error) : fd;
}

/* Its writer holds a lock, so one without a lock was left by a killed command. */
static void remove_stale_draft(const struct private_draft *draft)
{
    int fd =
        openat(draft->place.folder, draft->temporary, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        unlinkat(draft->place.folder, draft->temporary, 0);
    close(fd);
}

int private_draft_begin(struct private_draft *draft, const char *path)
{
    *draft = (struct private_draft){.fd = -1};
    struct wake_file_place *place = &draft->place;
    if (file_place_find(place, path) != 0)
        return -1;
    snprintf(draft->temporary, sizeof draft->temporary, ".wakelog-%016llx",
             (unsigned long long)wake_hash_bytes(0, place->name, strlen(place->name)));
    remove_stale_draft(draft);
    if (access("/proc/self/fd", X_OK) == 0) /* through which it will get its name */
        draft->fd = openat(place->folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, PRIVATE_MODE);
    draft->is_named = draft->fd < 0;
    if (draft->is_named)
        draft->fd = openat(place->folder, draft->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                           PRIVATE_MODE);
    if (draft->fd < 0)
        return fail_closing(place->folder, errno == EEXIST ? EBUSY : errno);
    flock(draft->fd, LOCK_EX);
    return 0;
}

static int link_draft(const struct private_draft *draft, const char *name)
{
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", draft->fd);
    return linkat(AT_FDCWD, self, draft->place.folder, name, AT_SYMLINK_FOLLOW);
}

int private_draft_publish(struct private_draft *draft)
{
    const struct wake_file_place *place = &draft->place;
    /* NFS reports a failed write when a descriptor is closed. */
    if (close(dup(draft->fd)) != 0)
        return -1;
    if (!draft->is_named) {
        if (link_draft(draft, place->name) == 0)
            return 0;
        if (errno != EEXIST || link_draft(draft, draft->temporary) != 0)
            return -1;
        draft->is_named = true;
    }
    if (renameat(place->folder, draft->temporary, place->folder, place->name) != 0)
        return -1;
    draft->is_named = false;
    return 0;
}

void private_draft_end(struct private_draft *draft)
{
    if (draft->is_named)
        unlinkat(draft->place.folder, draft->temporary, 0);
    close(draft->fd);
    close(draft->place.folder);
}
