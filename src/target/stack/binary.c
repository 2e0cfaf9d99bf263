#include "target/stack/binary.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/site.h"
#include "target/report.h"

/* The path may come from a damaged file, and merely opening a device can have effects. */
static Elf *open_elf(const char *path, int *error)
{
    struct stat status;
    *error = stat(path, &status) != 0 ? errno : ENOEXEC;
    if (*error != ENOEXEC || !S_ISREG(status.st_mode))
        return NULL;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) {
        *error = errno;
        return NULL;
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0)) {
        elf_end(elf);
        elf = NULL;
    }
    close(fd);
    return elf;
}

static struct binary examine(const char *path, const struct build_id *wanted)
{
    struct binary binary = {.verdict = BINARY_MISSING};
    Elf *elf = open_elf(path, &binary.error);
    if (!elf)
        return binary;
    const void *bytes = NULL;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    binary.build_id = build_id_from(bytes, length > 0 ? (size_t)length : 0);
    if (wanted->length && (wanted->length != binary.build_id.length ||
                           memcmp(wanted->bytes, binary.build_id.bytes, wanted->length) != 0)) {
        elf_end(elf);
        binary.verdict = BINARY_MISMATCHED;
        return binary;
    }
    binary.verdict = wanted->length ? BINARY_MATCHES : BINARY_UNVERIFIED;
    binary.path = must_copy(path);
    binary.elf = elf;
    return binary;
}

static struct binary examine_elsewhere(const struct scene_object *object, const char *elsewhere)
{
    char path[PATH_MAX];
    struct binary binary = {0};
    if (object->build_id.length || object->is_executable)
        binary = examine(elsewhere, &object->build_id);
    const char *const tails[] = {object->path, wake_base_name(object->path)};
    for (size_t i = 0; i < 2 && !binary.elf; i++)
        if (snprintf(path, sizeof path, "%s/%s", elsewhere, tails[i]) < PATH_MAX)
            binary = examine(path, &object->build_id);
    return binary;
}

struct binary binary_find(const struct scene_object *object, const char *elsewhere)
{
    if (elsewhere) {
        struct binary binary = examine_elsewhere(object, elsewhere);
        if (binary.elf)
            return binary;
    }
    if (object->deleted && !object->build_id.length)
        return (struct binary){.verdict = BINARY_MISSING, .error = ENOENT};
    return examine(object->path, &object->build_id);
}

void binary_free(struct binary *binary)
{
    elf_end(binary->elf);
    free(binary->path);
    *binary = (struct binary){0};
}
