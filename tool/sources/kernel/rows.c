#include "tool/sources/kernel/rows.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/format/kernel_tag.h"
#include "tool/model/control_line.h"
#include "tool/sources/kernel/control_path.h"

void kernel_rows_free(struct kernel_rows *rows)
{
    for (size_t i = 0; i < rows->owned.count; i++) {
        free(rows->owned.items[i]->cache);
        free(rows->owned.items[i]);
    }
    free((void *)rows->owned.items);
    free((void *)rows->sites.items);
    free((void *)rows->removed.items);
    *rows = (struct kernel_rows){0};
}

static void append(struct site_array *array, struct site *site)
{
    array->items = (struct site **)must_grow((void *)array->items, &array->capacity,
                                             array->count + 1, sizeof(struct site *));
    array->items[array->count++] = site;
}

/* Decoding cuts up the format, so it works on a second copy. NULL for a line that is no site. */
static struct kernel_row *parse_row(const char *text)
{
    size_t size = strlen(text) + 1;
    struct kernel_row *row = must_allocate(1, sizeof *row + 2 * size);
    struct control_line line;
    if (!control_line_parse(memcpy(row->text, text, size), &line)) {
        free(row);
        return NULL;
    }
    row->listed = line.info;
    row->site = (struct site){.info = line.info, .object = line.info.module, .flags = line.flags};
    row->site.reached = true; /* the kernel does not tell, and nobody should say that it was not */
    wake_kernel_tag_decode(memcpy(row->text + size, line.format, strlen(line.format)),
                           &row->site.info);
    return row;
}

/* Past its count an array still holds the rows of the last reading, then NULL. */
static void add_row(struct kernel_rows *rows, struct kernel_row *row)
{
    bool is_marker = row->site.info.kind == WAKE_KIND_REMOVED_;
    struct site_array *array = is_marker ? &rows->removed : &rows->sites;
    struct kernel_row *old =
        array->count < array->capacity ? (struct kernel_row *)array->items[array->count] : NULL;
    if (old && wake_site_equal(&old->listed, &row->listed)) {
        old->site.flags = row->site.flags;
        memcpy(old->site.info.other_flags, row->listed.other_flags, sizeof row->listed.other_flags);
        array->count++;
        free(row);
    } else {
        append(array, &row->site);
        append(&rows->owned, &row->site);
    }
}

int kernel_rows_read(struct kernel_rows *rows)
{
    int fd = kernel_control_open(O_RDONLY);
    if (fd < 0)
        return -fd;
    FILE *control = fdopen(fd, "r");
    if (!control) {
        close(fd);
        return ENOMEM;
    }
    char *text = NULL;
    size_t capacity = 0;
    rows->sites.count = rows->removed.count = 0;
    while (getline(&text, &capacity, control) > 0) {
        text[strcspn(text, "\n")] = '\0';
        struct kernel_row *row = parse_row(text);
        if (row)
            add_row(rows, row);
    }
    int error = feof(control) ? 0 : EIO;
    free(text);
    fclose(control);
    return error;
}
