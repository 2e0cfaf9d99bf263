/* An ELF program or library, which is recognised only to be refused by name. */
#include "tool/sources/core/core.h"

extern const struct target_kind binary_kind;

static bool recognise(const unsigned char *head, size_t length)
{
    static const char magic[] = "\177ELF";
    return length >= strlen(magic) && memcmp(head, magic, strlen(magic)) == 0 &&
           !core_kind.recognise(head, length);
}

static enum status refuse(const char *path, int fd, struct target **target)
{
    (void)target;
    close(fd);
    return report(STATUS_REFUSED, "%s: reading the sites of an ELF file needs Linux", path);
}

const struct target_kind binary_kind = {
    .noun = "an executable or library",
    .recognise = recognise,
    .open = refuse,
};
