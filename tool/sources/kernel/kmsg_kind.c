/* A saved copy of /dev/kmsg. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "tool/sources/kernel/kmsg_log.h"

extern const struct target_kind kmsg_kind;

struct saved_log {
    struct kmsg_log log;
    char *path;
};

static bool recognise(const unsigned char *head, size_t length)
{
    char start[128] = "";
    memcpy(start, head, length < sizeof start ? length : sizeof start - 1);
    return kmsg_record_recognise(start);
}

static enum status open_saved_log(const char *path, int fd, struct target **target)
{
    FILE *copy = fdopen(fd, "r");
    if (!copy) {
        enum status status = report(STATUS_REFUSED, "%s: %s", path, strerror(errno));
        close(fd);
        return status;
    }
    struct saved_log *saved = must_allocate(1, sizeof *saved);
    saved->path = must_copy(path);
    saved->log.source.copy = copy;
    saved->log.target = (struct target){
        .kind = &kmsg_kind,
        .path = saved->path,
        .program = {.name = "kernel", .host = "", .executable = "", .output = ""},
    };
    *target = &saved->log.target;
    return STATUS_DONE;
}

static void close_saved_log(struct target *target)
{
    struct saved_log *saved = (struct saved_log *)target;
    kmsg_log_free(&saved->log);
    free(saved->path);
    free(saved);
}

const struct target_kind kmsg_kind = {
    .noun = "a saved kernel log",
    .recognise = recognise,
    .open = open_saved_log,
    .close = close_saved_log,
    .start = kmsg_log_start,
    .next = kmsg_log_next,
};
