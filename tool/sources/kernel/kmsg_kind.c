/* A saved kernel log: a copy of /dev/kmsg, or what dmesg or journalctl -k printed. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/os/clock.h"
#include "tool/base/time_words.h"
#include "tool/sources/kernel/kmsg_log.h"

extern const struct target_kind kmsg_kind;

struct log_file {
    struct kmsg_log log;
    char *path;
};

static struct saved_log *new_log(const char *path, int fd, struct target **target)
{
    struct log_file *file = must_allocate(1, sizeof *file);
    struct saved_log *copy = must_allocate(1, sizeof *copy);
    copy->lines.fd = fd;
    copy->style.saved_ns = wake_wall_ns();
    file->path = must_copy(path);
    file->log.source.copy = copy;
    file->log.target = (struct target){
        .kind = &kmsg_kind,
        .path = file->path,
        .program = {.name = "kernel", .host = "", .executable = "", .output = ""},
    };
    *target = &file->log.target;
    return copy;
}

static enum status open_file(const char *path, int fd, struct target **target)
{
    struct stat file;
    struct saved_log *copy = new_log(path, fd, target);
    if (fstat(fd, &file) == 0 && file.st_mtime > 0)
        copy->style.saved_ns = (uint64_t)file.st_mtime * WAKE_NS_PER_S;
    return STATUS_DONE;
}

static enum status open_pipe(const char *path, int fd, const unsigned char *head, size_t length,
                             struct target **target)
{
    struct line_reader *lines = &new_log(path, fd, target)->lines;
    lines->is_pipe = true;
    lines->end = length;
    memcpy(lines->bytes, head, length);
    return STATUS_DONE;
}

static void close_file(struct target *target)
{
    struct log_file *file = (struct log_file *)target;
    kmsg_log_free(&file->log);
    free(file->path);
    free(file);
}

const struct target_kind kmsg_kind = {
    .noun = "a saved kernel log",
    .recognise = saved_log_recognise,
    .size_max = SAVED_TEXT_MAX,
    .open = open_file,
    .open_pipe = open_pipe,
    .close = close_file,
    .start = kmsg_log_start,
    .next = kmsg_log_next,
};
