/* A cursor's file: a first line that names the format, a line for each mark, and a last line. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tool/cli/stream/cursor.h"
#include "tool/system/private_file.h"

static const char first_line[] = "wakelog cursor 1", last_line[] = "end";

static bool is_line(const char *line, const char *text)
{
    return strcspn(line, "\r\n") == strlen(text) && strncmp(line, text, strlen(text)) == 0;
}

static bool read_mark(struct cursor *cursor, char *line)
{
    uint64_t numbers[5];
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        const char *start = line;
        numbers[i] = strtoull(start, &line, 16);
        if (line == start)
            return false;
    }
    struct mark *mark = cursor_mark(cursor, numbers[0], numbers[1]);
    mark->start = mark->reached = (struct place){numbers[2], numbers[3], numbers[4]};
    return is_line(line, "");
}

static bool read_marks(struct cursor *cursor, FILE *file)
{
    char line[128];
    if (!fgets(line, sizeof line, file))
        return !ferror(file); /* as mktemp leaves it */
    if (!is_line(line, first_line))
        return false;
    while (fgets(line, sizeof line, file))
        if (is_line(line, last_line) || !read_mark(cursor, line))
            return is_line(line, last_line);
    return false;
}

enum status cursor_load(struct cursor *cursor, const char *path)
{
    cursor->path = path;
    FILE *file = fopen(path, "re");
    if (!file && errno != ENOENT)
        return report(STATUS_REFUSED, "--cursor %s: %s", path, strerror(errno));
    bool is_whole = !file || read_marks(cursor, file);
    if (file)
        fclose(file);
    if (!is_whole)
        return report(STATUS_REFUSED,
                      "--cursor %s: it is not a whole cursor file; name a new file to read from "
                      "the beginning",
                      path);
    /* Nothing is read if the place could not be kept. */
    cursor->has_moved = true;
    return cursor_save(cursor);
}

static bool write_marks(struct cursor *cursor, int fd)
{
    FILE *file = fdopen(dup(fd), "w");
    if (!file)
        return false;
    size_t count = 0;
    struct mark **marks = cursor_list(cursor, &count);
    fprintf(file, "%s\n", first_line);
    for (size_t i = 0; i < count; i++) {
        const struct place *place = &marks[i]->reached;
        if (place->count)
            fprintf(file, "%" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 "\n",
                    marks[i]->target_id, marks[i]->stream, place->counter, place->ns, place->count);
    }
    fprintf(file, "%s\n", last_line);
    free((void *)marks);
    bool failed = ferror(file);
    return fclose(file) == 0 && !failed && fdatasync(fd) == 0;
}

enum status cursor_save(struct cursor *cursor)
{
    if (!cursor->path || !cursor->has_moved)
        return STATUS_DONE;
    cursor->has_moved = false;
    struct private_draft draft;
    if (private_draft_begin(&draft, cursor->path) != 0)
        return report(STATUS_REFUSED, "--cursor %s: %s", cursor->path, private_file_error(errno));
    bool is_saved = write_marks(cursor, draft.fd) && private_draft_publish(&draft) == 0;
    int error = errno;
    private_draft_end(&draft);
    return is_saved
               ? STATUS_DONE
               : report(STATUS_REFUSED, "--cursor %s: %s", cursor->path, private_file_error(error));
}
