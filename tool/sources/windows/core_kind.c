/* A core or a vmcore, which is recognised only to be refused by name. */
#include "tool/sources/core/core.h"

static bool starts_with(const unsigned char *head, size_t length, const char *prefix)
{
    return length >= strlen(prefix) && memcmp(head, prefix, strlen(prefix)) == 0;
}

static bool recognise(const unsigned char *head, size_t length)
{
    enum { ELF_TYPE_OFFSET = 16, ELF_TYPE_CORE = 4 };
    return starts_with(head, length, "KDUMP   ") || starts_with(head, length, "makedumpfile") ||
           (starts_with(head, length, "\177ELF") && length > ELF_TYPE_OFFSET &&
            head[ELF_TYPE_OFFSET] == ELF_TYPE_CORE);
}

static enum status refuse(const char *path, int fd, struct target **target)
{
    (void)target;
    close(fd);
    return report(
        STATUS_REFUSED,
        "%s: reading a core file needs Linux; there `wakelog save` makes an archive of it, "
        "which reads here",
        path);
}

const struct target_kind core_kind = {
    .noun = "a core file", .recognise = recognise, .open = refuse};

/* No core is ever open, so nothing calls these. */

const struct dump *core_dump(const struct target *target)
{
    (void)target;
    abort();
}

bool core_has_trace(const struct target *target)
{
    (void)target;
    abort();
}
