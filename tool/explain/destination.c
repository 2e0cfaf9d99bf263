#include "tool/explain/destination.h"

#include <stdio.h>

#include "tool/system/proc.h"

/* In another pid namespace its pid may be a stranger's here, hence the look at the executable. */
static bool find_stream(const struct program *program, const char *name, char file[PATH_MAX])
{
    return program->state == STATE_RUNNING && proc_read_link(program->pid, "exe", file) &&
           strcmp(file, program->executable) == 0 && proc_read_link(program->pid, name, file);
}

void destination_find(struct destination *destination, const struct program *program)
{
    const char *output = program->output;
    bool to_stderr = !*output || strcmp(output, "stderr") == 0;
    char *text = destination->description, file[PATH_MAX];
    const size_t size = sizeof destination->description;
    destination->is_configured = !to_stderr && !program->has_sink;
    destination->is_elsewhere = !to_stderr || program->has_sink;

    if (program->has_sink) {
        snprintf(text, size, "the sink that the program gave to wake_set_sink");
    } else if (to_stderr || strcmp(output, "stdout") == 0) {
        bool known = find_stream(program, to_stderr ? "fd/2" : "fd/1", file);
        snprintf(text, size, "its %s%s%s", to_stderr ? "stderr" : "stdout",
                 known ? ", which is " : "", known ? file : "");
        destination->is_elsewhere |= known && strcmp(file, "/dev/null") == 0;
    } else {
        bool is_service = strcmp(output, "syslog") == 0 || strcmp(output, "journal") == 0;
        snprintf(text, size, is_service ? "the %s" : "the file %s", output);
    }
}
