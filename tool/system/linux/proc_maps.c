#include "tool/system/proc_maps.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "tool/system/proc.h"

/* A line is "START-END ACCESS OFFSET MAJOR:MINOR INODE PATH". */
static bool parse_line(char *line, struct maps_line *parsed)
{
    unsigned major_number, minor_number;
    int path_at = 0;
    line[strcspn(line, "\n")] = '\0';
    /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers. */
    if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %x:%x %" SCNu64 " %n", &parsed->start,
               &parsed->end, parsed->access, &parsed->offset, &major_number, &minor_number,
               &parsed->inode, &path_at) != 7)
        return false;
    snprintf(parsed->range, sizeof parsed->range, "%" PRIx64 "-%" PRIx64, parsed->start,
             parsed->end);
    parsed->device = makedev(major_number, minor_number);
    parsed->path = line + path_at;
    return true;
}

int proc_maps_each(uint32_t pid, void (*visit)(void *context, const struct maps_line *line),
                   void *context)
{
    char path[PATH_MAX], *line = NULL;
    size_t capacity = 0;
    FILE *file = fopen(proc_path(pid, "maps", path), "re");
    if (!file)
        return errno;
    for (struct maps_line parsed; getline(&line, &capacity, file) > 0;)
        if (parse_line(line, &parsed))
            visit(context, &parsed);
    free(line);
    fclose(file);
    return 0;
}
