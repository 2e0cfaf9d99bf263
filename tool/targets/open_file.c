/* Opens files, and tells them apart by content. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "tool/base/saved_text.h"
#include "tool/targets/targets.h"

#define ENTRY(name) extern const struct target_kind name;
#include "kinds.inc"
#undef ENTRY

static const struct target_kind *const kinds[] = {
#define ENTRY(name) &(name),
#include "kinds.inc"
#undef ENTRY
    NULL,
};

enum { WRITER_WAIT_MS = 2000 };

const struct target_kind *target_kind_of_head(const unsigned char *head, size_t length)
{
    for (const struct target_kind *const *kind = kinds; *kind && length; kind++)
        if ((*kind)->recognise && (*kind)->recognise(head, length))
            return *kind;
    return NULL;
}

const struct target_kind *target_kind_of_file(const char *path)
{
    unsigned char head[TARGET_HEAD_SIZE];
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    ssize_t length = pread(fd, head, sizeof head, 0);
    close(fd);
    return target_kind_of_head(head, length > 0 ? (size_t)length : 0);
}

enum status target_refuse_head(const char *path, const unsigned char *head, size_t length)
{
    const char *flaw = saved_text_flaw(head, length);
    if (flaw)
        return report(STATUS_REFUSED, "%s: %s", path, flaw);
    return report(STATUS_REFUSED,
                  "%s: %snot a trace, an archive, a core file, an executable, a control file "
                  "or a kernel log",
                  path, length ? "" : "is empty, so ");
}

static int open_path(const char *path, bool waits)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0)
        return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);

    /* A named pipe that finds no writer in time reads as empty. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    struct stat file;
    if (fd >= 0 && fstat(fd, &file) == 0 && S_ISFIFO(file.st_mode))
        poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, waits ? -1 : WRITER_WAIT_MS);
    if (fd >= 0)
        fcntl(fd, F_SETFL, 0);
    return fd;
}

enum status target_open_input(const char *path, bool waits, int *fd, struct stat *file)
{
    enum status status = STATUS_DONE;
    *fd = open_path(path, waits);
    if (*fd < 0 || fstat(*fd, file) != 0)
        status = report(errno == ENOENT ? STATUS_NO_MATCH : STATUS_REFUSED, "%s: %s", path,
                        strerror(errno));
    else if (S_ISCHR(file->st_mode) || S_ISBLK(file->st_mode))
        status = report(STATUS_REFUSED, "%s: is a device, not a file%s", path,
                        strcmp(path, "/dev/kmsg") == 0 ? "; the target `kernel` reads it" : "");
    else if (S_ISDIR(file->st_mode))
        status = report(STATUS_REFUSED, "%s: %s", path, strerror(EISDIR));
    if (status != STATUS_DONE && *fd >= 0)
        close(*fd);
    return status;
}
