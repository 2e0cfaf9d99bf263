#include "tool/system/folder_visit.h"

#include "lib/format/folder.h"
#include "tool/base/allocate.h"
#include "tool/base/report.h"

struct folder_walk {
    bool reports_errors, is_whole;
    void (*visit)(void *, const char *, const struct stat *);
    void *context;
};

/* The folders that lead to an entry. A link may lead back to one. */
struct ancestor {
    const struct ancestor *parent;
    struct stat folder;
};

int folder_list(int fd, struct wake_buffer *names)
{
    wake_folder_list(fd, names);
    return names->failed ? ENOMEM : 0;
}

/* Numbers count by their value, so that app.9 comes before app.10. */
static int by_name(const void *left, const void *right)
{
    static const char digits[] = "0123456789";
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    while (*a && *a == *b && strspn(a, digits) == strspn(b, digits))
        a++, b++;
    size_t a_digits = strspn(a, digits), b_digits = strspn(b, digits);
    if (a_digits && b_digits && a_digits != b_digits)
        return a_digits < b_digits ? -1 : 1;
    return strcmp(a, b);
}

static void fail_at(struct folder_walk *walk, const char *path)
{
    if (errno == ENOENT)
        return;
    walk->is_whole = false;
    if (walk->reports_errors)
        report(STATUS_REFUSED, "%s: %s", path, strerror(errno));
}

/* Those that are not hidden. They point into `names`, and NULL ends them. */
static const char **sort_names(const struct wake_buffer *names)
{
    size_t count = 0, capacity = 0;
    const char **sorted = (const char **)must_grow(NULL, &capacity, 1, sizeof *sorted);
    for (size_t at = 0; at < names->length; at += strlen(names->data + at) + 1) {
        sorted = (const char **)must_grow((void *)sorted, &capacity, count + 2, sizeof *sorted);
        if (names->data[at] != '.')
            sorted[count++] = names->data + at;
    }
    qsort((void *)sorted, count, sizeof *sorted, by_name);
    return sorted;
}

static void walk_entry(struct folder_walk *walk, const char *path, const struct ancestor *parent);

/* NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds it. */
static void walk_folder(struct folder_walk *walk, const char *path, const struct ancestor *folder)
{
    WAKE_SCOPED_BUFFER names = {0};
    int fd = open(path, O_RDONLY | O_DIRECTORY);
    if (fd < 0 || (errno = folder_list(fd, &names)) != 0)
        fail_at(walk, path);
    close(fd);
    const char **sorted = sort_names(&names);
    for (const char **name = sorted; *name; name++) {
        WAKE_SCOPED_BUFFER entry = {0};
        wake_buffer_add_text(&entry, path);
        wake_buffer_add_text(&entry, strchr("/\\:", path[strlen(path) - 1]) ? "" : "/");
        wake_buffer_add_text(&entry, *name);
        walk_entry(walk, wake_buffer_text(&entry), folder);
    }
    free((void *)sorted);
}

/* NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds it. */
static void walk_entry(struct folder_walk *walk, const char *path, const struct ancestor *parent)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        fail_at(walk, path);
        return;
    }
    for (const struct ancestor *above = parent; above; above = above->parent)
        if (above->folder.st_ino == file.st_ino && above->folder.st_dev == file.st_dev)
            return;
    if (S_ISREG(file.st_mode))
        walk->visit(walk->context, path, &file);
    else if (S_ISDIR(file.st_mode))
        walk_folder(walk, path, &(struct ancestor){parent, file});
}

bool folder_visit(const char *path, bool reports_errors,
                  void (*visit)(void *, const char *, const struct stat *), void *context)
{
    struct folder_walk walk = {reports_errors, true, visit, context};
    walk_entry(&walk, path, NULL);
    return walk.is_whole;
}
