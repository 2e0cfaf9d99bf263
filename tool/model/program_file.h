/* A program or library that is not running: its sites, with the flags they start with. */
#ifndef WAKE_TOOL_MODEL_PROGRAM_FILE_H
#define WAKE_TOOL_MODEL_PROGRAM_FILE_H

#include "tool/model/site_table.h"

struct program_file {
    struct target target;
    char *path;
    struct site_table sites;
};

/* Fills `sites`. Returns why the file cannot be used, or NULL. */
typedef const char *read_sites_fn(struct program_file *binary, int fd);

/* These three serve the members of a struct target_kind. */
enum status program_file_open(const struct target_kind *kind, read_sites_fn *read_sites,
                              const char *path, int fd, struct target **target);
void program_file_close(struct target *target);
enum status program_file_sites(struct target *target, struct site_list *list);

#endif
