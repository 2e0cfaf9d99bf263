#include "tool/unwind/binary.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <gelf.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/format/site.h"
#include "tool/base/allocate.h"

/* A folder is searched for a build id only so far, since it may be the root of a whole system. */
enum { SCAN_DEPTH_MAX = 4, SCAN_ENTRIES_MAX = 5000 };

static void read_sections(Elf *elf, struct binary *binary)
{
    size_t names = 0;
    GElf_Shdr head;
    binary->has_code = true;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name =
            gelf_getshdr(section, &head) ? elf_strptr(elf, names, head.sh_name) : NULL;
        if (name && strcmp(name, ".text") == 0)
            binary->has_code = head.sh_type != SHT_NOBITS;
        if (name && (strcmp(name, ".debug_info") == 0 || strcmp(name, ".zdebug_info") == 0))
            binary->has_dwarf = true;
    }
}

static bool is_cut_short(Elf *elf, uint64_t size)
{
    GElf_Ehdr head;
    return !gelf_getehdr(elf, &head) ||
           head.e_shoff + (uint64_t)head.e_shnum * head.e_shentsize > size;
}

static enum binary_verdict judge(Elf *elf, uint64_t size, struct binary *binary,
                                 const struct build_id *wanted)
{
    const void *bytes = NULL;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    binary->build_id = build_id_from(bytes, length > 0 ? (size_t)length : 0);
    bool differs = wanted->length && !build_ids_equal(wanted, &binary->build_id);
    if (is_cut_short(elf, size) && !(differs && length > 0))
        return BINARY_DAMAGED;
    if (differs)
        return BINARY_MISMATCHED;
    read_sections(elf, binary);
    return wanted->length ? BINARY_MATCHES : BINARY_UNVERIFIED;
}

/* The path may come from a damaged file, and merely opening a device can have effects. */
struct binary binary_examine(const char *path, const struct build_id *wanted)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (struct binary){.error = errno == ENOENT || errno == ENOTDIR ? 0 : errno};
    if (!S_ISREG(status.st_mode))
        return (struct binary){0};
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return (struct binary){.error = errno};
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    struct binary binary = {.error = ENOEXEC};
    if (elf_kind(elf) == ELF_K_ELF) {
        binary.path = must_copy(path);
        binary.verdict = judge(elf, (uint64_t)status.st_size, &binary, wanted);
    }
    elf_end(elf);
    close(fd);
    return binary;
}

struct file_search {
    const struct snapshot_object *object;
    bool wants_dwarf;
    struct binary best;
};

enum { RANK_ENOUGH = 4 };

/* Short of a file that serves, the best is the one that explains most. */
static int rank_of(const struct file_search *search, const struct binary *binary)
{
    if (!binary_is_usable(binary))
        return binary->verdict == BINARY_MISSING ? binary->error != 0 : 2;
    if (search->wants_dwarf)
        return binary->has_dwarf ? RANK_ENOUGH : 0;
    return binary->has_code ? RANK_ENOUGH : 3;
}

/* A file that was not `meant` for this object counts only if its build id fits. */
__attribute__((format(printf, 3, 4))) static void consider(struct file_search *search, bool meant,
                                                           const char *format, ...)
{
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    if (length >= PATH_MAX || rank_of(search, &search->best) == RANK_ENOUGH)
        return;
    struct binary binary = binary_examine(path, &search->object->build_id);
    bool fits =
        binary.build_id.length && build_ids_equal(&binary.build_id, &search->object->build_id);
    if ((meant || fits) && rank_of(search, &binary) > rank_of(search, &search->best)) {
        binary_free(&search->best);
        search->best = binary;
    } else {
        binary_free(&binary);
    }
}

static void consider_by_build_id(struct file_search *search, const char *folder, const char *suffix)
{
    char id[2 * BUILD_ID_MAX + 1];
    if (!*build_id_text(&search->object->build_id, id))
        return;
    consider(search, true, "%s/.build-id/%.2s/%s%s", folder, id, id + 2, suffix);
    consider(search, true, "%s/usr/lib/debug/.build-id/%.2s/%s%s", folder, id, id + 2, suffix);
}

void binary_scan_folder(const char *folder, bool (*visit)(void *context, const char *path),
                        void *context)
{
    char *const roots[] = {(char *)folder, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_XDEV, NULL);
    FTSENT *entry = NULL;
    bool is_done = false;
    for (int left = SCAN_ENTRIES_MAX; walk && left && !is_done && (entry = fts_read(walk));
         left--) {
        if (entry->fts_info == FTS_D && entry->fts_level >= SCAN_DEPTH_MAX)
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
            is_done = visit(context, entry->fts_path);
    }
    if (walk)
        fts_close(walk);
}

static bool consider_found(void *context, const char *path)
{
    struct file_search *search = context;
    consider(search, false, "%s", path);
    return rank_of(search, &search->best) == RANK_ENOUGH;
}

static void scan_folder(struct file_search *search, const char *folder)
{
    if (search->object->build_id.length && rank_of(search, &search->best) < RANK_ENOUGH)
        binary_scan_folder(folder, consider_found, search);
}

struct binary binary_find(const struct snapshot_object *object, const char *elsewhere)
{
    struct file_search search = {.object = object};
    if (elsewhere) {
        consider(&search, object->is_executable, "%s", elsewhere);
        consider(&search, true, "%s/%s", elsewhere, object->path);
        consider(&search, true, "%s/%s", elsewhere, wake_base_name(object->path));
    }
    if (object->live_path)
        consider(&search, !object->deleted, "%s", object->live_path);
    if (!object->deleted || object->build_id.length)
        consider(&search, true, "%s", object->path);
    if (elsewhere) {
        consider_by_build_id(&search, elsewhere, "");
        consider_by_build_id(&search, elsewhere, ".debug");
        scan_folder(&search, elsewhere);
    }
    return search.best;
}

struct binary binary_find_debug(const struct snapshot_object *object, const char *link,
                                const char *elsewhere)
{
    struct file_search search = {.object = object, .wants_dwarf = true};
    const char *path = object->path;
    int folder = (int)(wake_base_name(path) - path);
    consider(&search, object->is_executable && !object->build_id.length, "%s", elsewhere);
    consider_by_build_id(&search, elsewhere, ".debug");
    consider(&search, true, "%s/%s.debug", elsewhere, path + folder);
    consider(&search, true, "%s/usr/lib/debug/%s.debug", elsewhere, path);
    consider(&search, true, "%s/usr/lib/debug/%s", elsewhere, path);
    if (link) {
        consider(&search, true, "%s/%s", elsewhere, link);
        consider(&search, true, "%s/%.*s%s", elsewhere, folder, path, link);
        consider(&search, true, "%s/%.*s.debug/%s", elsewhere, folder, path, link);
        consider(&search, true, "%s/usr/lib/debug/%.*s%s", elsewhere, folder, path, link);
    }
    scan_folder(&search, elsewhere);
    return search.best;
}

void binary_free(struct binary *binary)
{
    free(binary->path);
    *binary = (struct binary){0};
}

void binary_add_note(struct stacks *stacks, const struct snapshot_object *object,
                     const struct binary *binary)
{
    char wanted[2 * BUILD_ID_MAX + 1];
    char found[2 * BUILD_ID_MAX + 1];
    if (binary->verdict == BINARY_MISMATCHED)
        stacks_add_note(
            stacks, "%s does not match and is not used: its build id is %s, but what ran had %s",
            binary->path,
            binary->build_id.length ? build_id_text(&binary->build_id, found) : "missing",
            build_id_text(&object->build_id, wanted));
    else if (binary->verdict == BINARY_DAMAGED)
        stacks_add_note(stacks, "%s is damaged and is not used: it is cut short", binary->path);
    else if (binary->verdict == BINARY_UNVERIFIED)
        stacks_add_note(stacks, "%s is used unchecked: the build id of what ran is not known",
                        binary->path);
    else if (binary->verdict == BINARY_MISSING && binary->error)
        stacks_add_note(stacks, "%s cannot be read: %s", object->path, strerror(binary->error));
    else if (binary->verdict == BINARY_MISSING)
        stacks_add_note(stacks, "%s is gone", object->path);
    else if (!binary->has_code)
        stacks_add_note(stacks, "%s is gone; %s has its names, but not its unwind tables",
                        object->path, binary->path);
}
