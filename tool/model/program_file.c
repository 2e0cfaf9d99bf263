#include "tool/model/program_file.h"

#include <stdlib.h>
#include <unistd.h>

enum status program_file_open(const struct target_kind *kind, read_sites_fn *read_sites,
                              const char *path, int fd, struct target **target)
{
    struct program_file *binary = must_allocate(1, sizeof *binary);
    binary->path = must_copy(path);
    binary->target = (struct target){
        .kind = kind,
        .path = binary->path,
        .program = {.name = wake_base_name(binary->path),
                    .host = "",
                    .executable = binary->path,
                    .output = ""},
    };
    const char *problem = read_sites(binary, fd);
    close(fd);
    if (problem) {
        program_file_close(&binary->target);
        return report(STATUS_REFUSED, "%s: %s", path, problem);
    }
    *target = &binary->target;
    return STATUS_DONE;
}

void program_file_close(struct target *target)
{
    struct program_file *binary = (struct program_file *)target;
    site_table_free(&binary->sites);
    free(binary->path);
    free(binary);
}

enum status program_file_sites(struct target *target, struct site_list *list)
{
    site_table_list(&((struct program_file *)target)->sites, list);
    return STATUS_DONE;
}
