#include "tool/explain/destination.h"

#include <stdio.h>
#include <unistd.h>

#include "lib/format/layout.h"
#include "lib/printf/output_list.h"
#include "tool/system/proc.h"

/* In another pid namespace its pid may be a stranger's here, hence the look at the executable. */
static bool find_stream(const struct program *program, int fd, char file[PATH_MAX])
{
    return program->state == STATE_RUNNING && proc_executable(program->pid, file) &&
           strcmp(file, program->executable) == 0 && proc_stream_file(program->pid, fd, file);
}

/* Returns whether it is a standard error that somebody can see. */
static bool add_output(struct wake_buffer *out, const struct program *program,
                       const struct wake_output_item *item)
{
    char file[PATH_MAX];
    bool is_stream = item->kind == WAKE_TO_STDERR || item->kind == WAKE_TO_STDOUT;
    wake_buffer_add_text(out, is_stream                    ? "its "
                              : item->kind == WAKE_TO_FILE ? "the file "
                                                           : "the ");
    wake_buffer_add(out, item->name, item->length);
    bool known =
        is_stream &&
        find_stream(program, item->kind == WAKE_TO_STDERR ? STDERR_FILENO : STDOUT_FILENO, file);
    if (known) {
        wake_buffer_add_text(out, ", which is ");
        wake_buffer_add_text(out, file);
    }
    return item->kind == WAKE_TO_STDERR && !(known && strcmp(file, "/dev/null") == 0);
}

static void add_level(struct wake_buffer *out, unsigned level)
{
    if (level >= WAKE_LEVEL_TRACE)
        return;
    wake_buffer_add_text(out, level ? " (" : " (off");
    wake_buffer_add_text(out, level ? wake_level_name(level) : "");
    wake_buffer_add_text(out, level > WAKE_LEVEL_ERROR ? " and more severe)"
                              : level                  ? " only)"
                                                       : ")");
}

static struct wake_output_list outputs_in_use(const struct program *program)
{
    struct wake_output_list list = {0};
    if (!(program->has_sink & WAKE_HAS_LINE_SINK) && wake_output_list_parse(&list, program->output))
        wake_output_list_of_one(&list, program->output);
    return list;
}

unsigned destination_level(const struct program *program)
{
    if (program->has_sink & WAKE_HAS_LINE_SINK)
        return WAKE_LEVEL_TRACE;
    struct wake_output_list list = outputs_in_use(program);
    unsigned level = program->has_sink >> WAKE_SINK_LEVEL_SHIFT;
    for (size_t i = 0; i < list.count; i++)
        level = list.items[i].level > level ? list.items[i].level : level;
    return level;
}

void destination_find(struct destination *destination, const struct program *program,
                      unsigned level)
{
    WAKE_SCOPED_BUFFER text = {0};
    struct wake_output_list list = outputs_in_use(program);
    unsigned sink_level = program->has_sink >> WAKE_SINK_LEVEL_SHIFT;
    destination->is_configured =
        list.count && *program->output && strcmp(program->output, "stderr") != 0;
    destination->is_elsewhere = true;
    if (program->has_sink & WAKE_HAS_LINE_SINK)
        wake_buffer_add_text(&text, "the sink that the program gave to wake_set_sink");
    for (const struct wake_output_item *item = list.items; item < list.items + list.count; item++) {
        wake_buffer_add_text(&text, text.length ? "; " : "");
        if (add_output(&text, program, item) && level <= item->level)
            destination->is_elsewhere = false;
        add_level(&text, item->level);
    }
    if (sink_level) {
        wake_buffer_add_text(&text, "; a sink that the program gave to wake_add_sink");
        add_level(&text, sink_level);
    }
    snprintf(destination->description, sizeof destination->description, "%s",
             wake_buffer_text(&text));
}
