#include "tool/system/private_file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "lib/base/hash.h"

enum {
    PRIVATE_MODE = S_IRUSR | S_IWUSR,
    LINKS_MAX = 40, /* as in the kernel */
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

/* In a user namespace root's files have another number, which / shows. */
static bool is_trusted(uid_t owner)
{
    struct stat root;
    return owner == geteuid() || owner == 0 || (stat("/", &root) == 0 && owner == root.st_uid);
}

static int enter_folder(struct file_place *place, const char *name, int flags)
{
    int next = openat(place->folder, name, O_PATH | O_DIRECTORY | O_CLOEXEC | flags);
    if (next < 0)
        return errno;
    if (place->folder >= 0)
        close(place->folder);
    place->folder = next;
    return 0;
}

/* Moves the first name of `rest` to `place`. */
static int take_name(struct file_place *place, char *rest)
{
    const char *name = rest + strspn(rest, "/");
    size_t length = strcspn(name, "/");
    if (length > NAME_MAX)
        return ENAMETOOLONG;
    snprintf(place->name, sizeof place->name, "%.*s", length ? (int)length : 1,
             length ? name : ".");
    memmove(rest, name + length, strlen(name + length) + 1);
    return 0;
}

static int put_target_first(int link, struct file_place *place, char rest[PATH_MAX])
{
    char target[PATH_MAX];
    ssize_t length = readlinkat(link, "", target, sizeof target);
    if (length <= 0)
        return length ? errno : ENOENT;
    if ((size_t)length + strlen(rest) >= PATH_MAX)
        return ENAMETOOLONG;
    memmove(rest + length, rest, strlen(rest) + 1);
    memcpy(rest, target, (size_t)length);
    return *rest == '/' ? enter_folder(place, "/", 0) : 0;
}

enum name_kind { NAME_PLAIN, NAME_LINK, NAME_PROC_LINK };

/* The link is held open, so the one that is read is the one that was judged. */
static int examine_name(struct file_place *place, char rest[PATH_MAX], enum name_kind *kind)
{
    struct stat status;
    struct statfs system;
    int fd = openat(place->folder, place->name, O_PATH | O_NOFOLLOW | O_CLOEXEC), error = 0;
    *kind = NAME_PLAIN;
    if (fd < 0)
        return errno == ENOENT ? 0 : errno;
    if (fstat(fd, &status) == 0 && S_ISLNK(status.st_mode)) {
        /* Only the kernel can follow those of /proc. */
        bool in_proc = fstatfs(fd, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
        *kind = in_proc ? NAME_PROC_LINK : NAME_LINK;
        if (!is_trusted(status.st_uid))
            error = FOREIGN_LINK;
        else if (!in_proc)
            error = put_target_first(fd, place, rest);
    }
    close(fd);
    return error;
}

static int walk_path(struct file_place *place, char rest[PATH_MAX])
{
    int error = enter_folder(place, *rest == '/' ? "/" : ".", 0);
    for (int links = 0; !error;) {
        enum name_kind kind = NAME_PLAIN;
        error = take_name(place, rest);
        if (!error)
            error = examine_name(place, rest, &kind);
        place->is_descriptor = kind == NAME_PROC_LINK;
        if (error || (kind != NAME_LINK && !*rest))
            break;
        if (kind == NAME_LINK)
            error = ++links > LINKS_MAX ? ELOOP : 0;
        else
            error = enter_folder(place, place->name, kind == NAME_PLAIN ? O_NOFOLLOW : 0);
    }
    return error;
}

int file_place_find(struct file_place *place, const char *path)
{
    char rest[PATH_MAX];
    *place = (struct file_place){.folder = AT_FDCWD};
    if (!*path || snprintf(rest, sizeof rest, "%s", path) >= PATH_MAX)
        return fail_closing(-1, *path ? ENAMETOOLONG : ENOENT);
    int error = walk_path(place, rest);
    return error ? fail_closing(place->folder, error) : 0;
}

/* Anyone can leave a pipe in a folder such as /tmp, and read from it. */
static bool is_planted_pipe(const struct file_place *place)
{
    struct stat folder, file;
    return fstatat(place->folder, place->name, &file, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISFIFO(file.st_mode) && !is_trusted(file.st_uid) &&
           fstat(place->folder, &folder) == 0 && folder.st_mode & S_IWOTH;
}

static int make_private(int fd, const struct file_place *place, int flags)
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
    struct file_place place;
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
    struct file_place *place = &draft->place;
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
    const struct file_place *place = &draft->place;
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
