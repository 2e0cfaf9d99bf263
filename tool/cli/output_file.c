#include "tool/cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tool/targets/resolve.h"

/* What a trace holds is private, so a new file is too. */
enum { NEW_FILE_MODE = 0600 };

/* Beside the file that a link leads to, so that the rename replaces that file and not the link. */
static int open_temporary(struct output_file *output, const struct stat *existing)
{
    if (!existing)
        snprintf(output->path, sizeof output->path, "%s", output->name);
    else if (!realpath(output->name, output->path) || access(output->path, W_OK) != 0)
        return -1;
    int folder = (int)(wake_base_name(output->path) - output->path);
    snprintf(output->temporary, sizeof output->temporary, "%.*s.wakelog-XXXXXX", folder,
             output->path);
    int fd = mkostemp(output->temporary, O_CLOEXEC);
    if (fd >= 0 && existing)
        fchmod(fd, existing->st_mode & ACCESSPERMS);
    return fd;
}

enum status output_open(struct output_file *output, const char *path, bool in_place)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    *output = (struct output_file){.name = "standard output", .fd = STDOUT_FILENO};
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return STATUS_DONE;
    if (!*path)
        return report(STATUS_REFUSED, "-o needs the name of a file");

    struct stat file;
    bool exists = stat(path, &file) == 0, is_special = exists && !S_ISREG(file.st_mode);
    if (!exists && errno != ENOENT)
        return report(STATUS_REFUSED, "cannot write to %s: %s", path, strerror(errno));
    const struct target_kind *kind = exists && !is_special ? target_kind_of_file(path) : NULL;
    if (kind)
        return report(STATUS_REFUSED, "will not overwrite %s, which is %s", path, kind->noun);

    output->name = path;
    if (in_place || is_special)
        output->fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, NEW_FILE_MODE);
    else
        output->fd = open_temporary(output, exists ? &file : NULL);
    if (output->fd < 0)
        return report(STATUS_REFUSED, "cannot write to %s: %s", path, strerror(errno));
    return STATUS_DONE;
}

static int poll_output(const struct output_file *output, int timeout_ms)
{
    struct pollfd state = {.fd = output->fd, .events = POLLOUT};
    return poll(&state, 1, timeout_ms) == 1 ? state.revents : 0;
}

void output_write(struct output_file *output, struct wake_buffer *pending)
{
    if (pending->failed)
        output->error = ENOMEM;
    for (size_t done = 0; done < pending->length && !output->error;) {
        ssize_t written = write(output->fd, pending->data + done, pending->length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll_output(output, -1);
        else if (errno != EINTR)
            output->error = errno;
    }
    if (!pending->length && !output->error && poll_output(output, 0) & (POLLERR | POLLHUP))
        output->error = EPIPE;
    pending->length = 0;
}

enum status output_close(struct output_file *output, bool complete)
{
    if (output->fd != STDOUT_FILENO && close(output->fd) != 0 && !output->error)
        output->error = errno;
    if (*output->temporary) {
        if (complete && !output->error && rename(output->temporary, output->path) != 0)
            output->error = errno;
        if (!complete || output->error)
            unlink(output->temporary);
    }
    if (!output->error || output->error == EPIPE)
        return STATUS_DONE;
    return report(STATUS_REFUSED, "cannot write to %s: %s", output->name, strerror(output->error));
}
