#include "tool/targets/ignored_input.h"

#include <fcntl.h>
#include <unistd.h>

#include "tool/system/proc.h"
#include "tool/targets/targets.h"

static ssize_t peek_at_pipe(unsigned char *head)
{
    int copy[2];
    if (pipe2(copy, O_CLOEXEC) != 0)
        return 0;
    ssize_t length = tee(STDIN_FILENO, copy[1], TARGET_HEAD_SIZE, SPLICE_F_NONBLOCK);
    length = length > 0 ? read(copy[0], head, TARGET_HEAD_SIZE) : length;
    close(copy[0]);
    close(copy[1]);
    return length;
}

/* As ssh does in `ssh host cat x | wakelog show`, long before it has anything to write. */
static bool sibling_writes_to(void *input, uint32_t pid)
{
    const struct stat *pipe = input;
    struct stat output;
    char path[PATH_MAX];
    return stat(proc_path(pid, "fd/1", path), &output) == 0 && output.st_ino == pipe->st_ino &&
           output.st_dev == pipe->st_dev && proc_parent(pid) == (uint32_t)getppid();
}

/* Other text is likely a script's own input. Every packed file has zero bytes early on. */
static bool input_seems_meant(void)
{
    struct stat input;
    unsigned char head[TARGET_HEAD_SIZE];
    if (fstat(STDIN_FILENO, &input) != 0 || !(S_ISFIFO(input.st_mode) || S_ISREG(input.st_mode)))
        return false;
    ssize_t length =
        S_ISREG(input.st_mode) ? pread(STDIN_FILENO, head, sizeof head, 0) : peek_at_pipe(head);
    if (length < 0 && S_ISFIFO(input.st_mode)) {
        if (proc_find(sibling_writes_to, &input))
            return true;
        length = peek_at_pipe(head);
    }
    return length > 0 &&
           (target_kind_of_head(head, (size_t)length) || memchr(head, '\0', (size_t)length));
}

void say_if_input_is_ignored(void)
{
    if (input_seems_meant())
        report(STATUS_DONE,
               "reading the newest trace, not standard input; the target `-` reads that");
}
