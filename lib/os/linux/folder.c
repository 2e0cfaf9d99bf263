#include "lib/format/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/hash.h"

#define FOLDER_PARENT "/dev/shm"

enum {
    FOLDER_FLAGS = O_RDONLY | O_DIRECTORY | O_CLOEXEC,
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

void wake_folder_list(int folder, struct wake_buffer *names)
{
    _Alignas(struct folder_entry) char entries[2048];
    long size;
    while ((size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0) {
        for (long at = 0; at < size;) {
            const struct folder_entry *entry = (const void *)(entries + at);
            wake_buffer_add(names, entry->name, strlen(entry->name) + 1);
            at += entry->size;
        }
    }
}

void wake_name_add_number(struct wake_buffer *name, uint64_t value, unsigned base, unsigned digits)
{
    char text[20];
    size_t first = sizeof text;
    do {
        text[--first] = "0123456789abcdef"[value % base];
        value /= base;
    } while (first && (value || sizeof text - first < digits));
    wake_buffer_add(name, text + first, sizeof text - first);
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
static int folder_open_named(char path[PATH_MAX], const char *named, bool create)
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
    char room[64];
    WAKE_SCOPED_BUFFER text = WAKE_BUFFER_IN(room);
    wake_buffer_add_text(&text, FOLDER_PARENT "/wakelog-");
    wake_name_add_number(&text, geteuid(), 10, 1);
    if (suffix) {
        wake_buffer_add_char(&text, '.');
        wake_name_add_number(&text, suffix, 10, 1);
    }
    memcpy(path, wake_buffer_text(&text), text.length + 1);
}

/* The suffix of `name` if it is the default name with one, else 0. */
static uint32_t folder_suffix_of(const char *name, const char *plain)
{
    size_t length = strlen(plain);
    if (strncmp(name, plain, length) != 0 || name[length] != '.')
        return 0;
    return (uint32_t)strtoul(name + length + 1, NULL, 10);
}

/* The user's own folder with the lowest suffix, which stays in use after a squatter has left. */
static int folder_open_suffixed(char path[PATH_MAX])
{
    WAKE_SCOPED_BUFFER names = {0};
    int parent = open(FOLDER_PARENT, FOLDER_FLAGS);
    if (parent < 0)
        return -errno;
    wake_folder_list(parent, &names);
    close(parent);

    uint32_t lowest = 0;
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
        folder_spell_default(path, 0);
        uint32_t suffix = folder_suffix_of(names.data + at, path + sizeof FOLDER_PARENT);
        if (!suffix || (lowest && suffix > lowest))
            continue;
        folder_spell_default(path, suffix);
        int fd = folder_open_own(path);
        if (fd >= 0) {
            lowest = suffix;
            close(fd);
        }
    }
    folder_spell_default(path, lowest);
    return lowest ? folder_open_own(path) : -ENOENT;
}

static uint32_t folder_suffix_for(uint32_t attempt)
{
    struct timespec now;
    if (attempt <= FOLDER_PLAIN_SUFFIXES || clock_gettime(CLOCK_MONOTONIC, &now) != 0)
        return attempt;
    return (uint32_t)wake_hash_word((uintptr_t)&now, (uint64_t)now.tv_nsec);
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

int wake_folder_open(char path[PATH_MAX], bool create)
{
    const char *named = secure_getenv("WAKELOG_DIR");
    if (named && *named)
        return folder_open_named(path, named, create);

    folder_spell_default(path, 0);
    int fd = folder_open_own(path);
    if (fd == -ENOENT || fd == -EEXIST)
        fd = folder_open_suffixed(path);
    return fd == -ENOENT && create ? folder_create_default(path) : fd;
}

bool wake_trace_is_running(int fd)
{
    /* Shared, so that two who ask at once do not take each other for the program. */
    if (flock(fd, LOCK_SH | LOCK_NB) != 0)
        return true;
    flock(fd, LOCK_UN);
    return false;
}
