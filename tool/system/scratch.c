#include "tool/system/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* /tmp is often held in memory. */
const char *scratch_folder(void)
{
    const char *named = getenv("TMPDIR");
    if (named && *named)
        return named;
    return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

int scratch_open(int *reader)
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
