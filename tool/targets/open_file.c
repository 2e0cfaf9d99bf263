/* Tells files apart by content, and hands each to its kind. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "tool/system/scratch.h"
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

enum { HEAD_SIZE = 4096, WRITER_WAIT_MS = 2000 };

struct head {
    unsigned char bytes[HEAD_SIZE];
    size_t length;
};

static void close_descriptor(const int *fd)
{
    if (*fd >= 0)
        close(*fd);
}

static enum status unreadable(const char *path)
{
    return report(errno == ENOENT ? STATUS_NO_MATCH : STATUS_REFUSED, "%s: %s", path,
                  strerror(errno));
}

static bool read_head(int fd, struct head *head)
{
    for (head->length = 0; head->length < HEAD_SIZE;) {
        ssize_t got = read(fd, head->bytes + head->length, HEAD_SIZE - head->length);
        if (got <= 0)
            return got == 0;
        head->length += (size_t)got;
    }
    return true;
}

static const struct target_kind *kind_of(const struct head *head)
{
    for (const struct target_kind *const *kind = kinds; *kind; kind++)
        if ((*kind)->recognise && (*kind)->recognise(head->bytes, head->length))
            return *kind;
    return NULL;
}

const struct target_kind *target_kind_of_file(const char *path)
{
    __attribute__((cleanup(close_descriptor))) int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct head head;
    return fd >= 0 && read_head(fd, &head) ? kind_of(&head) : NULL;
}

static bool copy_stream(FILE *copy, const struct head *head, int fd)
{
    char block[1 << 16];
    ssize_t got = 0;
    fwrite(head->bytes, 1, head->length, copy);
    while (!ferror(copy) && (got = read(fd, block, sizeof block)) > 0)
        fwrite(block, 1, (size_t)got, copy);
    return got == 0 && fflush(copy) == 0 && !ferror(copy);
}

/* Kinds seek and map, which a pipe cannot do. Returns an unnamed copy, or -1. */
static int spool(const struct head *head, int fd)
{
    int reader = -1, writer = scratch_open(&reader);
    if (writer < 0)
        return -1;

    FILE *copy = fdopen(writer, "w");
    bool whole = copy && copy_stream(copy, head, fd);
    int error = errno;
    if (copy)
        fclose(copy);
    else
        close(writer);
    if (!whole)
        close_descriptor(&reader);
    errno = error;
    return whole ? reader : -1;
}

static int open_input(const char *path)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0)
        return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);

    /* A named pipe gets a moment to find its writer; with none it reads as empty. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    struct stat file;
    if (fd >= 0 && fstat(fd, &file) == 0 && S_ISFIFO(file.st_mode))
        poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, WRITER_WAIT_MS);
    if (fd >= 0)
        fcntl(fd, F_SETFL, 0);
    return fd;
}

static int rewound_copy(int fd)
{
    return lseek(fd, 0, SEEK_SET) < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

enum status target_open_file(const char *path, struct target **target)
{
    __attribute__((cleanup(close_descriptor))) int fd = open_input(path);
    struct stat file;
    struct head head;
    if (fd < 0 || fstat(fd, &file) != 0)
        return unreadable(path);
    if (S_ISCHR(file.st_mode) || S_ISBLK(file.st_mode))
        return report(STATUS_REFUSED, "%s: is a device, not a file%s", path,
                      strcmp(path, "/dev/kmsg") == 0 ? "; the target `kernel` reads it" : "");
    if (!read_head(fd, &head))
        return unreadable(path);

    const struct target_kind *kind = kind_of(&head);
    if (!kind)
        return report(STATUS_REFUSED,
                      "%s: %snot a trace, an archive, a core file, an executable, a control file "
                      "or a kernel log",
                      path, head.length ? "" : "is empty, so ");

    bool is_stream = !S_ISREG(file.st_mode);
    int owned = is_stream ? spool(&head, fd) : rewound_copy(fd);
    if (owned < 0)
        return report(STATUS_REFUSED, "%s: %s%s", path,
                      is_stream ? "cannot copy it to a temporary file: " : "", strerror(errno));
    return kind->open(path, owned, target);
}
