#include "tool/system/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* /tmp is often held in memory. */
const char *scratch_folder(void)
{
    const char *named = getenv("TMPDIR");
    if (named && *named)
        return named;
    return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

/* For a file system without O_TMPFILE, or a system without /proc. */
static int open_and_unlink(int *reader)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/wakelog-XXXXXX", scratch_folder());
    int fd = mkostemp(name, O_CLOEXEC);
    if (fd < 0)
        return -1;
    if (reader)
        *reader = open(name, O_RDONLY | O_CLOEXEC);
    int error = errno;
    unlink(name);
    if (!reader || *reader >= 0)
        return fd;
    close(fd);
    errno = error;
    return -1;
}

int scratch_open(int *reader)
{
    int fd = open(scratch_folder(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0)
        return open_and_unlink(reader);
    if (!reader)
        return fd;
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", fd);
    *reader = open(self, O_RDONLY | O_CLOEXEC);
    if (*reader >= 0)
        return fd;
    close(fd);
    return open_and_unlink(reader);
}
