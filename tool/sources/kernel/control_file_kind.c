/* A saved copy of a kernel's control file, or of what `wakelog list` printed. */
#include <stdlib.h>
#include <unistd.h>

#include "lib/format/kernel_tag.h"
#include "tool/base/saved_text.h"
#include "tool/model/control_line.h"
#include "tool/model/site_table.h"

extern const struct target_kind control_file_kind;

/* Rows are not joined as a program's are: a kernel lists each copy of an inline function. */
struct control_file {
    struct target target;
    char *path;
    struct site_array sites, removed;
};

/* A site and the text that it points into. */
struct saved_row {
    struct site site;
    char text[];
};

/* The header may be missing, as after grep, or stand below other lines. */
static bool recognise(const unsigned char *head, size_t length)
{
    char text[TARGET_HEAD_SIZE + 1] = "";
    if (length > TARGET_HEAD_SIZE || memchr(head, '\0', length) || saved_text_flaw(head, length))
        return false;
    memcpy(text, head, length);
    bool is_first = true;
    for (char *rest = text; rest;) {
        char *line = saved_line_trim(strsep(&rest, "\n"));
        struct control_line parsed;
        if (strcmp(line, CONTROL_HEADER) == 0)
            return true;
        if (saved_line_is_aside(line))
            continue;
        if (is_first && control_line_parse(line, &parsed))
            return true;
        is_first = false;
    }
    return false;
}

static bool add_row(struct control_file *file, const char *text)
{
    size_t size = strlen(text) + 1;
    struct saved_row *row = must_allocate(1, sizeof *row + size);
    struct control_line line;
    if (!control_line_parse(memcpy(row->text, text, size), &line)) {
        free(row);
        return false;
    }
    wake_kernel_tag_decode(line.format, &line.info);
    row->site = (struct site){.info = line.info, .object = "", .flags = line.flags};

    struct site_array *array = line.info.kind == WAKE_KIND_REMOVED_ ? &file->removed : &file->sites;
    array->items = must_grow(array->items, &array->capacity, array->count + 1, sizeof(void *));
    array->items[array->count++] = &row->site;
    return true;
}

static void read_rows(struct control_file *file, int fd)
{
    struct line_reader *reader = must_allocate(1, sizeof *reader);
    char *text = must_allocate(SAVED_LINE_MAX + 1, 1);
    const char *next = NULL;
    for (reader->fd = fd; line_reader_peek(reader, &next);) {
        size_t number = reader->lines_taken + 1;
        const char *flaw = line_reader_copy(reader, text), *line = saved_line_trim(text);
        if (!flaw && (*line == '#' || add_row(file, line) || saved_line_is_aside(line)))
            continue;
        report_damage(&file->target, "line %zu %s", number,
                      flaw ? flaw : "is not FILE:LINE [MODULE]FUNC =FLAGS \"FORMAT\"");
    }
    if (reader->error)
        report_damage(&file->target, "cannot read to its end: %s", strerror(reader->error));
    free(text);
    free(reader);
}

/*
 * No kernel has the flag r. A rule reaches a program's classes unnamed, and its sites may have any
 * level, which a listing does not tell.
 */
static void tell_whose_it_is(struct control_file *file)
{
    unsigned flags = 0;
    for (size_t i = 0; i < file->sites.count; i++)
        flags |= file->sites.items[i]->flags;
    if (!(flags & WAKE_FLAG_RECORD))
        return;
    file->target.program.name = "";
    for (size_t i = 0; i < file->sites.count; i++) {
        struct wake_site_info *info = &file->sites.items[i]->info;
        info->traits &= (uint8_t)~WAKE_TRAIT_KERNEL;
        info->level = 0;
    }
}

static enum status open_control_file(const char *path, int fd, struct target **target)
{
    struct control_file *file = must_allocate(1, sizeof *file);
    file->path = must_copy(path);
    file->target = (struct target){
        .kind = &control_file_kind,
        .path = file->path,
        .program = {.name = "kernel", .host = "", .executable = "", .output = ""},
    };
    read_rows(file, fd);
    close(fd);
    tell_whose_it_is(file);
    *target = &file->target;
    return STATUS_DONE;
}

static void free_rows(struct site_array *array)
{
    for (size_t i = 0; i < array->count; i++) {
        free(array->items[i]->cache);
        free(array->items[i]);
    }
    free(array->items);
}

static void close_control_file(struct target *target)
{
    struct control_file *file = (struct control_file *)target;
    free_rows(&file->sites);
    free_rows(&file->removed);
    free(file->path);
    free(file);
}

static enum status list_sites(struct target *target, struct site_list *list)
{
    struct control_file *file = (struct control_file *)target;
    *list = (struct site_list){file->sites.items, file->removed.items, file->sites.count,
                               file->removed.count};
    return STATUS_DONE;
}

const struct target_kind control_file_kind = {
    .noun = "a saved control file",
    .recognise = recognise,
    .size_max = SAVED_TEXT_MAX,
    .open = open_control_file,
    .close = close_control_file,
    .sites = list_sites,
};
