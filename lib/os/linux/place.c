#include "lib/os/place.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/memory.h"

enum { PLACE_LINKS_MAX = 40 /* as in the kernel */, PLACE_FILE_SYSTEM_PROC = 0x9fa0 };

enum place_kind { PLACE_PLAIN, PLACE_LINK, PLACE_PROC_LINK };

/* Too large for the stack of a signal handler. */
struct place_texts {
    char rest[PATH_MAX], target[PATH_MAX];
};

/* In a user namespace root's files have another number, which / shows. */
bool wake_owner_is_trusted(uint32_t owner)
{
    struct stat root;
    return owner == 0 || owner == geteuid() || (stat("/", &root) == 0 && owner == root.st_uid);
}

static int place_open(int folder, const char *name, int flags)
{
    long fd = syscall(SYS_openat, folder, name, O_PATH | O_CLOEXEC | flags);
    return fd < 0 ? -errno : (int)fd;
}

static void place_close(int fd)
{
    if (fd >= 0)
        syscall(SYS_close, fd);
}

static int place_enter(struct wake_file_place *place, const char *name, int flags)
{
    int next = place_open(place->folder, name, O_DIRECTORY | flags);
    if (next < 0)
        return next;
    place_close(place->folder);
    place->folder = next;
    return 0;
}

/* Under qemu-user "/" is the folder of the guest's libraries. The true root is its own parent. */
static int place_enter_root(struct wake_file_place *place)
{
    int error = place_enter(place, "/", 0);
    return error ? error : place_enter(place, "../../../../../../../../../../../..", 0);
}

/* Moves the first name of `rest` to `place`. */
static int place_take_name(struct wake_file_place *place, char *rest)
{
    const char *name = rest + strspn(rest, "/");
    size_t length = strcspn(name, "/");
    if (length >= sizeof place->name)
        return -ENAMETOOLONG;
    *(char *)mempcpy(place->name, length ? name : ".", length ? length : 1) = '\0';
    memmove(rest, name + length, strlen(name + length) + 1);
    return 0;
}

static int place_put_target_first(int link, struct wake_file_place *place,
                                  struct place_texts *texts)
{
    ssize_t length = readlinkat(link, "", texts->target, sizeof texts->target);
    if (length <= 0)
        return length ? -errno : -ENOENT;
    if ((size_t)length + strlen(texts->rest) >= sizeof texts->rest)
        return -ENAMETOOLONG;
    memmove(texts->rest + length, texts->rest, strlen(texts->rest) + 1);
    memcpy(texts->rest, texts->target, (size_t)length);
    return *texts->rest == '/' ? place_enter_root(place) : 0;
}

/* The link is held open, so the one that is read is the one that was judged. */
static int place_examine(struct wake_file_place *place, struct place_texts *texts,
                         enum place_kind *kind)
{
    struct stat status;
    struct statfs system;
    int fd = place_open(place->folder, place->name, O_NOFOLLOW), error = 0;
    if (fd < 0)
        return fd == -ENOENT ? 0 : fd;
    if (fstat(fd, &status) == 0 && S_ISLNK(status.st_mode)) {
        /* Only the kernel can follow those of /proc. */
        bool in_proc = fstatfs(fd, &system) == 0 && system.f_type == PLACE_FILE_SYSTEM_PROC;
        *kind = in_proc ? PLACE_PROC_LINK : PLACE_LINK;
        if (!wake_owner_is_trusted(status.st_uid))
            error = WAKE_PLACE_FOREIGN_LINK;
        else if (!in_proc)
            error = place_put_target_first(fd, place, texts);
    }
    place_close(fd);
    return error;
}

static int place_walk(struct wake_file_place *place, struct place_texts *texts)
{
    int error = *texts->rest == '/' ? place_enter_root(place) : place_enter(place, ".", 0);
    for (int links = 0; !error;) {
        enum place_kind kind = PLACE_PLAIN;
        error = place_take_name(place, texts->rest);
        if (!error)
            error = place_examine(place, texts, &kind);
        place->is_descriptor = kind == PLACE_PROC_LINK;
        if (error || (kind != PLACE_LINK && !*texts->rest))
            break;
        if (kind == PLACE_LINK)
            error = ++links > PLACE_LINKS_MAX ? -ELOOP : 0;
        else
            error = place_enter(place, place->name, kind == PLACE_PLAIN ? O_NOFOLLOW : 0);
    }
    return error;
}

int wake_place_find(struct wake_file_place *place, const char *path)
{
    size_t length = strlen(path);
    *place = (struct wake_file_place){.folder = AT_FDCWD};
    if (!length || length >= PATH_MAX)
        return length ? -ENAMETOOLONG : -ENOENT;
    struct place_texts *texts = wake_map_pages(sizeof *texts);
    if (!texts)
        return -ENOMEM;
    memcpy(texts->rest, path, length + 1);
    int error = place_walk(place, texts);
    wake_unmap(texts, sizeof *texts);
    if (error) {
        place_close(place->folder);
        place->folder = AT_FDCWD;
    }
    return error;
}
