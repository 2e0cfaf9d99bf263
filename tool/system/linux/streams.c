#include "tool/system/streams.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/system/proc.h"

/* Or a file would take the number of a closed one, and get our messages. Writes still fail. */
void streams_prepare(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDONLY | O_CLOEXEC);
}

int streams_terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

ssize_t streams_peek_at_input(void *bytes, size_t size)
{
    int copy[2];
    if (pipe2(copy, O_CLOEXEC) != 0)
        return 0;
    ssize_t length = tee(STDIN_FILENO, copy[1], size, SPLICE_F_NONBLOCK);
    length = length > 0 ? read(copy[0], bytes, size) : length;
    close(copy[0]);
    close(copy[1]);
    return length;
}

static bool sibling_writes_to(void *input, uint32_t pid)
{
    const struct stat *pipe = input;
    struct stat output;
    char path[PATH_MAX];
    return stat(proc_path(pid, "fd/1", path), &output) == 0 && output.st_ino == pipe->st_ino &&
           output.st_dev == pipe->st_dev && proc_parent(pid) == (uint32_t)getppid();
}

bool streams_sibling_feeds_input(void)
{
    struct stat input;
    return fstat(STDIN_FILENO, &input) == 0 && proc_find(sibling_writes_to, &input);
}
