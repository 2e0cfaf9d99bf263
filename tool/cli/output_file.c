#include "tool/cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/base/write_buffer.h"
#include "tool/targets/resolve.h"

static enum status refuse_output(const char *name, int error)
{
    return report(STATUS_REFUSED, "cannot write to %s: %s", name, private_file_error(error));
}

static int open_draft(struct output_file *output, bool exists)
{
    if ((exists && access(output->name, W_OK) != 0) ||
        private_draft_begin(&output->draft, output->name) != 0)
        return -1;
    output->is_draft = true;
    return output->draft.fd;
}

static enum status open_over(struct output_file *output, const char *path, bool in_place,
                             const struct target_kind *replaceable)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    *output = (struct output_file){.name = "standard output", .fd = STDOUT_FILENO};
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return STATUS_DONE;
    if (!*path)
        return report(STATUS_REFUSED, "-o needs the name of a file");

    struct wake_file_place place;
    if (file_place_find(&place, path) != 0)
        return refuse_output(path, errno);
    close(place.folder);
    struct stat file;
    bool exists = stat(path, &file) == 0, is_special = exists && !S_ISREG(file.st_mode);
    const struct target_kind *kind = exists && !is_special ? target_kind_of_file(path) : NULL;
    if (kind && kind != replaceable)
        return report(STATUS_REFUSED, "will not overwrite %s, which is %s", path, kind->noun);

    output->name = path;
    if (in_place || is_special || place.is_descriptor)
        output->fd = private_open(path, O_WRONLY | O_CREAT | O_TRUNC);
    else
        output->fd = open_draft(output, exists);
    return output->fd < 0 ? refuse_output(path, errno) : STATUS_DONE;
}

enum status output_open(struct output_file *output, const char *path, bool in_place)
{
    return open_over(output, path, in_place, NULL);
}

enum status output_replace(struct output_file *output, const char *path,
                           const struct target_kind *kind)
{
    return open_over(output, path, false, kind);
}

/* The journal's format keeps every byte, which a terminal would act on. */
static void escape_for_terminal(struct wake_buffer *pending)
{
    struct wake_buffer escaped = {.failed = pending->failed};
    escape_keeping_newlines(&escaped, wake_buffer_text(pending), pending->length);
    wake_buffer_free(pending);
    *pending = escaped;
}

void output_write(struct output_file *output, struct wake_buffer *pending)
{
    if (pending->length && isatty(output->fd))
        escape_for_terminal(pending);
    if (!pending->length && !output->error && reader_has_left(output->fd))
        output->error = EPIPE;
    write_buffer(output->fd, pending, &output->error);
}

enum status output_close(struct output_file *output, bool complete)
{
    if (output->is_draft) {
        if (complete && !output->error && private_draft_publish(&output->draft) != 0)
            output->error = errno;
        private_draft_end(&output->draft);
    } else if (output->fd != STDOUT_FILENO && close(output->fd) != 0 && !output->error) {
        output->error = errno;
    }
    if (!output->error || output->error == EPIPE)
        return STATUS_DONE;
    return refuse_output(output->name, output->error);
}
