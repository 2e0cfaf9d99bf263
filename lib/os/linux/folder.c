#include "lib/os/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/clock.h"
#include "lib/os/file.h"
#include "lib/os/sandbox.h"

#define FOLDER_PARENT "/dev/shm"
#define FOLDER_KEPT_PREFIX ".wakelog-kept-"

enum {
    FOLDER_FLAGS = O_RDONLY | O_DIRECTORY | O_CLOEXEC,
    FOLDER_KEPT_NUMBER_MIN = 200,
    FOLDER_NOBODY = 65534,
    FOLDER_PLAIN_SUFFIXES = 8, /* programs that start together agree on these */
    FOLDER_ATTEMPTS = 16,      /* the rest are hard to squat on */
};

/* What getdents64 gives. readdir would allocate. */
struct folder_entry {
    uint64_t inode, next;
    uint16_t size;
    uint8_t type;
    char name[];
};

void wake_folder_each(int folder, void (*visit)(void *context, const char *name), void *context)
{
    _Alignas(struct folder_entry) char entries[2048];
    long size;
    lseek(folder, 0, SEEK_SET);
    while ((size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0) {
        for (long at = 0; at < size;) {
            const struct folder_entry *entry = (const void *)(entries + at);
            visit(context, entry->name);
            at += entry->size;
        }
    }
}

int wake_folder_open_file(int folder, const char *name, bool writable)
{
    int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 || !writable)
        return fd < 0 ? -errno : fd;
    int opened = wake_linux_open_to_write(fd, folder, name, O_NOFOLLOW);
    close(fd);
    return opened;
}

int wake_folder_open_own_file(int folder, const char *name, uint64_t size, bool create)
{
    struct stat status;
    int flags = O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | (create ? O_CREAT : 0);
    int fd = openat(folder, name, flags, S_IRUSR | S_IWUSR);
    if (fd < 0)
        return -errno;
    bool is_own = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
                  status.st_uid == geteuid() && status.st_nlink == 1;
    if (is_own && ((uint64_t)status.st_size >= size ||
                   (size <= wake_file_size_limit() && fchmod(fd, S_IRUSR | S_IWUSR) == 0 &&
                    ftruncate(fd, (off_t)size) == 0)))
        return fd;
    close(fd);
    return -EACCES;
}

/* Else its owner could make it searchable. A seccomp filter may kill a program for chown. */
static bool folder_give_away(int fd)
{
    uid_t other = geteuid() == FOLDER_NOBODY ? 0 : FOLDER_NOBODY;
    return syscall(SYS_prctl, PR_GET_SECCOMP, 0, 0, 0, 0) == 0 &&
           syscall(SYS_fchownat, fd, "", other, -1, AT_EMPTY_PATH) == 0;
}

/*
 * A handle of the folder itself would lead out of a chroot. This is one of an empty folder inside
 * it, which is deleted and has mode 0: its ".." is only for a process that overrides permissions.
 */
int wake_folder_keep(int folder)
{
    char name[sizeof FOLDER_KEPT_PREFIX + 20];
    struct stat status;
    if (fstat(folder, &status) != 0 || status.st_uid != geteuid() ||
        status.st_mode & (S_IXGRP | S_IXOTH))
        return -EPERM;
    wake_name_add_number(stpcpy(name, FOLDER_KEPT_PREFIX), wake_monotonic_ns(), 16, 1);
    if (mkdirat(folder, name, 0) != 0)
        return -errno;
    int fd = openat(folder, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    unlinkat(folder, name, AT_REMOVEDIR);
    if (fd < 0)
        return -EPERM;
    /* Only a process that stays the owner, and loses its capabilities, could gain by it. */
    bool is_safe = folder_give_away(fd) || !wake_program_may_drop_capabilities();
    int kept = is_safe ? fcntl(fd, F_DUPFD_CLOEXEC, FOLDER_KEPT_NUMBER_MIN) : -1;
    close(fd);
    return kept < 0 ? -EPERM : kept;
}

int wake_folder_remove(int folder, const char *name)
{
    return unlinkat(folder, name, 0) == 0 ? 0 : -errno;
}

/* The umask may have taken away even the owner's rights. */
static int folder_make(const char *path)
{
    return mkdir(path, S_IRWXU) == 0 && chmod(path, S_IRWXU) == 0 ? 0 : -errno;
}

static int folder_make_with_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int error = access(path, F_OK) == 0 ? 0 : folder_make(path);
        *slash = '/';
        if (error && error != -EEXIST)
            return error;
    }
    return folder_make(path);
}

static int folder_make_absolute(char path[PATH_MAX], const char *named)
{
    size_t used = 0;
    size_t length = strlen(named);
    int error = 0;
    if (named[0] != '/') {
        if (getcwd(path, PATH_MAX - 1))
            used = strlen(path);
        else
            error = -errno;
        if (used > 1)
            path[used++] = '/';
    }
    while (length > 1 && named[length - 1] == '/')
        length--;
    if (length >= PATH_MAX - used) {
        length = PATH_MAX - used - 1;
        error = -ENAMETOOLONG;
    }
    memcpy(path + used, named, length);
    path[used + length] = '\0';
    return error;
}

/* The user chose this one, so it may be a link, or be shared. */
int wake_folder_open_named(char path[WAKE_PATH_MAX], const char *named, bool create)
{
    int error = folder_make_absolute(path, named);
    if (error)
        return error;
    int fd = open(path, FOLDER_FLAGS);
    if (fd < 0 && errno == ENOENT && create) {
        error = folder_make_with_parents(path);
        if (error && error != -EEXIST)
            return error;
        fd = open(path, FOLDER_FLAGS);
    }
    return fd < 0 ? -errno : fd;
}

/* -EEXIST if the name is taken by anything but a folder that this user alone can have filled. */
static int folder_open_own(const char *path)
{
    int fd = open(path, FOLDER_FLAGS | O_NOFOLLOW);
    if (fd < 0)
        return errno == EACCES || errno == ENOTDIR || errno == ELOOP ? -EEXIST : -errno;
    struct stat status;
    if (fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
        !(status.st_mode & (S_IWGRP | S_IWOTH)) &&
        (!(status.st_mode & (S_IRWXG | S_IRWXO)) || fchmod(fd, S_IRWXU) == 0))
        return fd;
    close(fd);
    return -EEXIST;
}

/* A suffix of 0 is none. */
static void folder_spell_default(char path[PATH_MAX], uint32_t suffix)
{
    char *end = wake_name_add_number(stpcpy(path, FOLDER_PARENT "/wakelog-"), geteuid(), 10, 1);
    if (suffix)
        wake_name_add_number(stpcpy(end, "."), suffix, 10, 1);
}

/* The suffix of `name` if it is the default name with one, else 0. */
static uint32_t folder_suffix_of(const char *name, const char *plain)
{
    size_t length = strlen(plain);
    if (strncmp(name, plain, length) != 0 || name[length] != '.')
        return 0;
    return (uint32_t)strtoul(name + length + 1, NULL, 10);
}

struct folder_search {
    char *path; /* room to work in */
    uint32_t lowest;
};

static void folder_consider(void *context, const char *name)
{
    struct folder_search *search = context;
    folder_spell_default(search->path, 0);
    uint32_t suffix = folder_suffix_of(name, search->path + sizeof FOLDER_PARENT);
    if (!suffix || (search->lowest && suffix > search->lowest))
        return;
    folder_spell_default(search->path, suffix);
    int fd = folder_open_own(search->path);
    if (fd >= 0) {
        search->lowest = suffix;
        close(fd);
    }
}

/* The user's own folder with the lowest suffix, which stays in use after a squatter has left. */
static int folder_open_suffixed(char path[PATH_MAX])
{
    struct folder_search search = {path, 0};
    int parent = open(FOLDER_PARENT, FOLDER_FLAGS);
    if (parent < 0)
        return -errno;
    wake_folder_each(parent, folder_consider, &search);
    close(parent);
    folder_spell_default(path, search.lowest);
    return search.lowest ? folder_open_own(path) : -ENOENT;
}

static uint32_t folder_suffix_for(uint32_t attempt)
{
    if (attempt <= FOLDER_PLAIN_SUFFIXES)
        return attempt;
    /* Both the time and the address of the stack are hard to guess. */
    return (uint32_t)(wake_monotonic_ns() ^ (uintptr_t)&attempt >> 4);
}

static int folder_create_default(char path[PATH_MAX])
{
    int fd = -EEXIST;
    for (uint32_t attempt = 0; fd == -EEXIST && attempt < FOLDER_ATTEMPTS; attempt++) {
        folder_spell_default(path, folder_suffix_for(attempt));
        int error = folder_make(path);
        fd = error && error != -EEXIST ? error : folder_open_own(path);
    }
    return fd;
}

int wake_folder_open(char path[WAKE_PATH_MAX], bool create)
{
    const char *named = secure_getenv("WAKELOG_DIR");
    if (named && *named)
        return wake_folder_open_named(path, named, create);

    folder_spell_default(path, 0);
    int fd = folder_open_own(path);
    if (fd == -ENOENT || fd == -EEXIST)
        fd = folder_open_suffixed(path);
    return fd == -ENOENT && create ? folder_create_default(path) : fd;
}
