#include "tool/system/users.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "tool/system/trace_folder.h"

/* Anyone can make a folder with another user's number in its name. */
static bool is_default_folder(const char *name, const struct stat *file)
{
    char plain[32];
    size_t length = (size_t)snprintf(plain, sizeof plain, "wakelog-%u", file->st_uid);
    return S_ISDIR(file->st_mode) && strncmp(name, plain, length) == 0 &&
           (!name[length] || name[length] == '.');
}

void trace_owners_each(void (*visit)(void *, const char *, const struct stat *), void *context)
{
    const char *named = named_trace_folder();
    DIR *folder = opendir(named ? named : DEFAULT_FOLDERS_PARENT);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        struct stat file;
        if ((named ? has_trace_suffix(name) : strncmp(name, "wakelog-", strlen("wakelog-")) == 0) &&
            fstatat(dirfd(folder), name, &file, AT_SYMLINK_NOFOLLOW) == 0 &&
            (named ? S_ISREG(file.st_mode) : is_default_folder(name, &file)))
            visit(context, name, &file);
    }
    closedir(folder);
}

/* The user must not trace it, since it holds a folder that is otherwise out of their reach. */
bool become_user(uid_t user, gid_t group, pid_t parent)
{
    if (user != geteuid() && (setgroups(0, NULL) != 0 || setresgid(group, group, group) != 0 ||
                              setresuid(user, user, user) != 0 || prctl(PR_SET_DUMPABLE, 0) != 0))
        return false;
    return prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent;
}

int owned_folder_open(int parent, const char *name, uid_t owner, mode_t mode)
{
    if (mkdirat(parent, name, mode) != 0 && errno != EEXIST)
        return -1;
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat folder;
    if (fd < 0 || fstat(fd, &folder) != 0)
        return -1;
    errno = EPERM;
    if ((folder.st_uid == owner ||
         (folder.st_uid == geteuid() && fchown(fd, owner, (gid_t)-1) == 0)) &&
        fchmod(fd, mode) == 0)
        return fd;
    int error = errno;
    close(fd);
    errno = error;
    return -1;
}
