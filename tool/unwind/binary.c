#include "tool/unwind/binary.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/format/site.h"
#include "tool/base/allocate.h"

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
    binary.path = must_copy(path);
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
    binary.elf = elf;
    return binary;
}

/* Takes the file at `path` if it serves. Otherwise the first mismatch is the one to report. */
static void consider(struct binary *best, const char *path, const struct snapshot_object *object,
                     bool meant_for_it)
{
    if (best->elf)
        return;
    struct binary binary = examine(path, &object->build_id);
    if (binary.elf || (meant_for_it && best->verdict != BINARY_MISMATCHED)) {
        binary_free(best);
        *best = binary;
    } else {
        binary_free(&binary);
    }
}

struct binary binary_find(const struct snapshot_object *object, const char *elsewhere)
{
    struct binary best = {.verdict = BINARY_MISSING, .error = ENOENT};
    const char *const tails[] = {object->path, wake_base_name(object->path)};
    char path[PATH_MAX];
    if (elsewhere && (object->build_id.length || object->is_executable))
        consider(&best, elsewhere, object, object->is_executable);
    for (size_t i = 0; elsewhere && i < sizeof tails / sizeof *tails; i++)
        if (snprintf(path, sizeof path, "%s/%s", elsewhere, tails[i]) < PATH_MAX)
            consider(&best, path, object, true);
    if (!object->deleted || object->build_id.length)
        consider(&best, object->path, object, true);
    return best;
}

void binary_free(struct binary *binary)
{
    elf_end(binary->elf);
    free(binary->path);
    *binary = (struct binary){0};
}
